import numpy as np
import pytest
from sklearn.exceptions import ConvergenceWarning

from tests.models.density import naive
from tests.models.density.samples import CENTERS, clusters, fit_sets
from tests.support import assert_close, load_reference
from uncertainty import InputError, Mixture
from uncertainty.models.density.mixture.covariance import MODELS
from uncertainty.models.density.mixture.em import PSEUDO_POINTS
from uncertainty.models.density.mixture.moments import without_unused
from uncertainty.models.density.mixture.selection import Candidate, best_index


def soft_start(n, n_components):
    return np.random.default_rng(5).dirichlet(np.ones(n_components), n)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(("name", "tol"), [("mixture", 1e-6), ("mixture_overlap", 1e-4)])
def test_matches_the_reference(name, tol, model):
    reference = load_reference(name)
    (case,) = (case for case in reference["cases"] if case["model"] == model)
    expected = case | case.get("optimum", {})
    mixture = Mixture(
        case["n_components"],
        covariance=model,
        regularize=False,
        init=reference["initial_responsibilities"],
        tol=1e-14,
        max_iter=5000,
    ).fit(reference["train"])
    assert mixture.n_parameters_ == expected["n_parameters"]
    for quantity in ("log_likelihood", "bic", "icl", "weights", "means", "covariances"):
        assert_close(getattr(mixture, f"{quantity}_"), expected[quantity], tol)
    assert_close(mixture.score_samples(reference["query"]), expected["log_density"], tol)


@pytest.mark.parametrize("model", MODELS)
def test_its_own_start_finds_the_reference_maximum(model):
    reference = load_reference("mixture")
    (case,) = (case for case in reference["cases"] if case["model"] == model)
    mixture = Mixture(3, covariance=model, regularize=False, tol=1e-12).fit(reference["train"])
    assert_close(mixture.log_likelihood_, case.get("optimum", case)["log_likelihood"], 1e-6)


@pytest.mark.parametrize("d", [1, 2, 3, 9])
@pytest.mark.parametrize("regularize", [False, True])
def test_batched_steps_match_textbook_em(regularize, d):
    sets, start = [clusters(120, seed, d) for seed in range(3)], soft_start(120, 3)
    sets[-1][:, -1] += 10 * sets[-1][:, 0]  # One set is thin.
    mixture = Mixture(3, regularize=regularize, init=start, tol=0, max_iter=12)
    for train, fitted in zip(sets, fit_sets(mixture, sets), strict=True):
        gaps = np.diff(np.sort(train, axis=0), axis=0)
        shrinkage = {
            "pseudo_points": PSEUDO_POINTS,
            "target": naive.shrinkage_target(train, 3),
            "rounding": gaps.min(axis=0) ** 2 / 12,
        }
        weights, means, covariances = naive.em(train, start, 12, **shrinkage if regularize else {})
        assert_close(fitted.weights, weights, 1e-9)
        assert_close(fitted.means, means, 1e-9)
        assert_close(fitted.covariances, covariances, 1e-9)
        expected = naive.gaussians(train, weights, means, covariances).sum()
        assert_close(fitted.chosen.log_likelihood, expected, 1e-9)


@pytest.mark.parametrize("model", MODELS)
def test_the_likelihood_never_falls(model):
    train = clusters(90, d=3)
    settings = {"covariance": model, "regularize": False, "init": soft_start(90, 3), "tol": 1e-9}
    path = [
        fit_sets(Mixture(3, max_iter=steps, **settings), [train])[0].chosen.log_likelihood
        for steps in range(1, 9)
    ]
    assert np.diff(path).min() >= -1e-9
    assert path[-1] > path[0]


@pytest.mark.parametrize("criterion", ["bic", "icl"])
def test_auto_finds_separate_clusters(criterion):
    mixture = Mixture("auto", criterion=criterion).fit(clusters(600))
    assert_close(mixture.means_[np.argsort(mixture.means_[:, 0])], CENTERS[:, :2], 0.2)
    assert [candidate.n_components for candidate in mixture.candidates_] == [1, 2, 3, 4, 5]
    scores = [getattr(candidate, criterion) for candidate in mixture.candidates_]
    assert getattr(mixture, f"{criterion}_") == max(scores)


def test_icl_merges_overlapping_clusters_that_bic_splits():
    train = np.random.default_rng(0).standard_normal((3000, 2))
    train[::2, 0] += 2.5
    assert Mixture("auto", criterion="bic").fit(train).n_components_ == 2
    assert Mixture("auto", criterion="icl").fit(train).n_components_ == 1


def test_auto_finds_the_covariance_model():
    mixture = Mixture(3, covariance="auto").fit(clusters(900))
    assert mixture.covariance_ == "VEE"  # One shear, three sizes.
    assert tuple(candidate.covariance for candidate in mixture.candidates_) == MODELS


def test_a_model_that_converged_beats_one_that_did_not():
    outcomes = [(np.nan, "singular"), (-1.0, "not converged"), (-9.0, "converged")]
    candidates = [Candidate("VVV", 1, 5, 0.0, score, score, status) for score, status in outcomes]
    assert best_index(candidates, "bic") == 2
    assert best_index(candidates[:2], "bic") == 1


def test_non_convergence_is_reported():
    with pytest.warns(ConvergenceWarning, match="2 steps"):
        mixture = Mixture(3, init=soft_start(90, 3), tol=1e-12, max_iter=2).fit(clusters(90))
    assert (mixture.converged_, mixture.n_iter_) == (False, 2)
    assert "did not converge" in mixture.notes_[0]


def test_components_are_capped_by_distinct_points():
    mixture = Mixture(6).fit(np.tile(clusters(11), (10, 1)))
    assert mixture.n_components_ == 2
    assert "too few distinct points" in mixture.notes_[0]


def test_shrinkage_vanishes_as_one_over_n():
    def effect(n):
        plain, shrunk = (Mixture(3, regularize=r, tol=1e-8).fit(clusters(n)) for r in (False, True))
        return np.abs(shrunk.covariances_ - plain.covariances_).sum()

    assert 7 < effect(300) / effect(3000) < 14


@pytest.mark.parametrize("model", ["VVV", "EEE", "EVV", "VEE", "VVE"])
def test_plain_likelihood_refuses_a_line(model):
    line = np.outer(np.arange(20.0), [1, 2])
    with pytest.raises(InputError, match="regularize=True"):
        Mixture(covariance=model, regularize=False).fit(line)


@pytest.mark.parametrize(
    ("settings", "word"),
    [
        ({"n_components": 0}, "n_components"),
        ({"n_components": "many"}, "auto"),
        ({"n_components": 30, "regularize": False}, "fewer"),
        ({"covariance": "full"}, "VVV"),
        ({"criterion": "aic"}, "icl"),
        ({"tol": -1}, "tol"),
        ({"tol": [1, 2]}, "tol"),
        ({"max_iter": 0}, "max_iter"),
        ({"init": np.ones((3, 1))}, "init"),
        ({"n_components": 2, "init": np.eye(2)[[0] * 20]}, "init"),
        ({"n_components": "auto", "init": np.ones((20, 1))}, "init"),
    ],
)
def test_a_bad_setting_is_named(settings, word):
    with pytest.raises(InputError, match=word):
        Mixture(**settings).fit(clusters(20))


@pytest.mark.parametrize("degrees", [0, 6, 40, 80, 135])
@pytest.mark.parametrize("length", [12, 100])
@pytest.mark.parametrize("n_lanes", [1, 3])
def test_long_parallel_clusters_are_counted_at_any_angle(n_lanes, length, degrees):
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    for seed in range(3):
        points = np.random.default_rng(seed).normal(size=(450, 2)) * [length, 0.3]
        points[:, 1] += 2.5 * (np.arange(450) * n_lanes // 450)
        turned = points @ [[cosine, sine], [-sine, cosine]]
        assert Mixture("auto").fit(turned).n_components_ == n_lanes


def test_only_unused_rows_are_dropped_however_sets_are_batched():
    rng = np.random.default_rng(0)
    points, weights = rng.normal(size=(3, 400, 2)), rng.poisson(1.0, (3, 400)).astype(float)
    weights[1] += 1
    (short, rows, shares), (whole, _, all_shares) = without_unused(points, weights)
    assert (short.tolist(), whole.tolist()) == ([0, 2], [1])
    assert np.array_equal(all_shares[0], weights[1])
    assert np.array_equal(rows[1][shares[1] > 0], points[2][weights[2] > 0])
    ((_, _, alone),) = without_unused(points[2:], weights[2:])
    assert np.array_equal(alone[0], shares[1])
    assert len(alone[0]) < 300
