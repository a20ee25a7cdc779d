import numpy as np
import pytest
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from tests.support import assert_close, logistic_regression, opened
from uncertainty import (
    KDE,
    GaussianClassifier,
    GenerativeClassifier,
    Grid,
    InputError,
    KNNDensity,
    Mixture,
    fit_ensemble,
    load_dataset,
    load_scenario,
    measures,
)
from uncertainty.data.regions import REGION_POINTS
from uncertainty.figures.views.explore.settings import ExploreSettings

BLOBS = load_scenario("two-blobs")
FIXED = GenerativeClassifier(KDE(0.3))
ABOVE, BELOW = (-1, 1, 3, 4.5), (-2, 0, -4, -3)


def sets(regions, n=30, **options):
    return fit_ensemble(BLOBS, FIXED, n_train=n, regions=regions, **options).training_sets


@pytest.mark.parametrize("resampling", ["fresh", "bootstrap", "same"])
def test_a_region_appends_points(resampling):
    none, one, two = (sets([ABOVE, BELOW][:n], resampling=resampling) for n in range(3))
    for before, after in [(none, one), (one, two)]:
        for (X, y), (more_X, more_y) in zip(before, after, strict=True):
            assert np.array_equal(more_X[:-REGION_POINTS], X)
            assert np.array_equal(more_y[:-REGION_POINTS], y)
    added = np.concatenate([X[-REGION_POINTS:] for X, _ in two])
    assert ((added >= [-2, -4]) & (added <= [0, -3])).all()
    assert len(np.unique(added, axis=0)) == REGION_POINTS * (25 if resampling == "fresh" else 1)


def test_collected_points_join_the_one_sample():
    ensemble = fit_ensemble(BLOBS, FIXED, n_train=30, regions=[ABOVE])
    drawn = {tuple(point) for X, _ in ensemble.training_sets for point in X}
    assert drawn == set(map(tuple, ensemble.sample[0]))
    assert len(drawn) == 30 + REGION_POINTS


def test_a_regions_points_do_not_depend_on_the_size():
    for small, large in zip(sets([ABOVE], 30), sets([ABOVE], 100), strict=True):
        assert np.array_equal(small[0][30:], large[0][100:])
        assert np.array_equal(small[1][30:], large[1][100:])


@pytest.mark.parametrize("classifier", [FIXED, logistic_regression(C=100)])
def test_epistemic_uncertainty_falls_and_aleatoric_settles_on_the_truth(classifier):
    inside = Grid((-0.5, 0.5), (3.4, 4.1), (5, 5)).points
    truth = measures.expected_entropy(BLOBS.predict_proba(inside)[None])
    jsd, error = [], []
    for count in (0, 1, 10):
        options = {"n_train": 30, "regions": [ABOVE] * count, "resampling": "fresh"}
        scores = fit_ensemble(BLOBS, classifier, **options).scores(inside)
        jsd.append(scores["jsd"].mean())
        error.append(np.abs(scores["expected_entropy"] - truth).mean())
    assert jsd[0] > 3 * jsd[1] > 9 * jsd[2]
    assert error[0] > 0.3
    assert error[2] < 0.06


DENSITIES = [
    GenerativeClassifier(Mixture(2)),
    GenerativeClassifier(KNNDensity()),
    GenerativeClassifier(KDE()),
    GenerativeClassifier(KDE(0.5, adaptive=0.5)),
    GenerativeClassifier({"A": KDE(0.5), "B": KDE(1.0)}),
    GaussianClassifier(),
]


@pytest.mark.parametrize("classifier", DENSITIES)
def test_collected_points_leave_a_density_model_as_it_was_away_from_them(classifier):
    before, after = (
        fit_ensemble(BLOBS, classifier, n_train=30, n_members=3, regions=regions)
        for regions in ([], [ABOVE])
    )
    away = Grid((-4, 4), (-3, 2), (6, 9)).points
    assert np.array_equal(before.predict_proba(away), after.predict_proba(away))
    cells = Grid((-2, 2), (2, 5), (7, 5))
    counts = after.maps(cells)["log_count_density"]
    assert_close(counts.ravel(), after.scores(cells.points)["log_count_density"], 1e-9)
    assert counts[3, 2] > max(0.3, before.maps(cells)["log_count_density"][3, 2] + 1)


def test_a_patch_holds_as_many_counts_as_points():
    (member, _) = fit_ensemble(BLOBS, DENSITIES[0], n_members=2, regions=[ABOVE]).members
    grid = Grid((-3, 3), (1.5, 6), (301, 301))
    assert_close(member.patches[0].counts_on(grid).sum() * 0.02 * 0.015, REGION_POINTS, 1e-4)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("region", [(-2, 2, 1, 5), (-7, -3, 0, 4), (2, 4, -1, 1)])
def test_collecting_helps_the_default_estimator_there_and_does_no_harm_overall(region, seed):
    settings = opened(ExploreSettings, {"members": 10, "seed": seed})
    before, after = (
        one.sweep.recipe.fit(100) for one in (settings, settings.changed({"regions": region}))
    )
    inside = Grid(region[:2], region[2:], (15, 15)).points
    for id_ in ("jsd", "excess_loss"):
        assert after.scores(inside)[id_].mean() < 0.7 * before.scores(inside)[id_].mean()
    losses = [one.held_out().means(["excess_loss"])["excess_loss"] for one in (before, after)]
    assert losses[1] < losses[0]


def test_posterior_members_are_unsure_of_the_collected_labels_too():
    options = {"resampling": "posterior", "n_train": 30, "regions": [(-0.2, 0.2, 6, 7)]}
    jsd = fit_ensemble(BLOBS, GaussianClassifier(), **options).scores([[0, 6.5]])["jsd"]
    assert jsd[0] > 0.005  # With the same labels for all, the members would agree.


@pytest.mark.parametrize("model", [GaussianNB(), GenerativeClassifier(KDE())])
def test_a_model_that_would_be_biased_is_refused(model):
    with pytest.raises(InputError, match="bias"):
        fit_ensemble(BLOBS, make_pipeline(StandardScaler(), model), regions=[ABOVE])


@pytest.mark.parametrize(
    ("source", "regions", "words"),
    [
        (load_dataset("iris"), [ABOVE], "Only a scenario"),
        (BLOBS, ABOVE, "list of"),
        (BLOBS, [ABOVE, (1, 1, 0, 2)], "Region 2"),
        (BLOBS, [(0, np.nan, 0, 1)], "NaN"),
    ],
)
def test_an_impossible_region_is_refused(source, regions, words):
    with pytest.raises(InputError, match=words):
        fit_ensemble(source, FIXED, regions=regions)
