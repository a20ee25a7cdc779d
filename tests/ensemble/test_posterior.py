import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from tests.support import assert_close, opened
from uncertainty import (
    KDE,
    Dataset,
    GaussianClassifier,
    GenerativeClassifier,
    Grid,
    InputError,
    Mixture,
    fit_ensemble,
    load_scenario,
)
from uncertainty.figures.views.compare.settings import CompareSettings

BLOBS = load_scenario("two-blobs")
QDA = GaussianClassifier("VVV")
X, y = BLOBS.sample(40)


def posterior(source, classifier=QDA, **options):
    return fit_ensemble(source, classifier, resampling="posterior", **options)


def assert_mean(samples, expected):
    """Within four standard errors."""
    error = samples.std(axis=0) / len(samples) ** 0.5
    assert np.all(np.abs(samples.mean(axis=0) - expected) < 4 * error)


def test_the_draws_have_the_posteriors_moments():
    rng = np.random.default_rng(0)
    table = Dataset(rng.normal(size=(24, 3)) @ rng.normal(size=(3, 3)), np.arange(24) % 2)
    members = posterior(table, n_members=6000).members
    for code, rows in enumerate(table.codes == np.c_[: len(table.classes)]):
        points = table.encoding.units.points(table.X[rows])
        (n, d), center = points.shape, points.mean(axis=0)
        step = np.diff(np.sort(table.encoding.units.points(table.X), axis=0), axis=0).min(axis=0)
        prior = np.diag(points.var(axis=0, ddof=1) + n * step**2 / 12)
        scale, m = prior + (n - 1) * np.cov(points.T), n + 2  # m: the degrees of freedom beyond d
        means = np.concatenate([member.densities[code].means for member in members])
        covariances = np.concatenate([member.densities[code].covariances for member in members])
        expected = scale / (m - 1)
        variances = (m + 1) * scale**2 + (m - 1) * np.outer(np.diag(scale), np.diag(scale))
        assert_mean(covariances, expected)
        assert_mean((covariances - expected) ** 2, variances / (m * (m - 1) ** 2 * (m - 3)))
        assert_mean(np.linalg.inv(covariances), (m + d) * np.linalg.inv(scale))
        offsets = means - center
        assert_mean(offsets, 0)
        assert_mean(offsets[:, :, None] * offsets[:, None], expected / n)
        # Each mean follows its own covariance, not the average one.
        assert_mean(n * np.vecdot(offsets, np.matvec(np.linalg.inv(covariances), offsets)), d)


@pytest.mark.usefixtures("nothing_runs_inline")
def test_a_member_depends_on_neither_the_others_nor_the_cores_nor_the_spelling():
    grid = BLOBS.window.points[::20]
    expected = posterior(BLOBS, n_train=2000, n_members=6).predict_proba(grid)
    mixture = GenerativeClassifier({"A": Mixture(1), "B": Mixture(1, covariance="EEE")})
    other = posterior(BLOBS, mixture, n_train=2000, n_members=4, n_jobs=2).predict_proba(grid)
    assert np.array_equal(other, expected[:4])
    assert not np.allclose(expected[0], expected[1])


def test_every_member_is_given_the_one_sample():
    for points, labels in posterior(BLOBS, n_train=40, n_members=3).training_sets:
        assert np.array_equal(points, X)
        assert np.array_equal(labels, y)


def test_with_much_data_it_disagrees_as_much_as_fresh_draws_do():
    means = [
        fit_ensemble(BLOBS, QDA, n_train=2000, n_members=200, resampling=way)
        .scores(BLOBS.sample_test(300)[0])["jsd"]
        .mean()
        for way in ("posterior", "fresh")
    ]
    assert means[0] == pytest.approx(means[1], rel=0.25)


@pytest.mark.parametrize(
    "rows", [[[0, 4]], [[0, 4], [1, 5]], [[0, 4]] * 3, [[x, 4] for x in range(6)]], ids=len
)
def test_a_tiny_or_flat_class_gives_finite_maps_and_a_note(rows):
    ensemble = posterior(Dataset(np.vstack([X, rows]), [*y, *"C" * len(rows)]))
    maps = ensemble.maps(Grid((-500, 500), (-500, 500), (9, 9)))
    held = ensemble.held_out()
    assert all(np.isfinite(values).all() for values in [*maps.values(), *held.scores.values()])
    assert held.left_out == (len(rows) == 1)
    assert any("Class C" in note for note in ensemble.notes)
    assert np.all(ensemble.predict_proba(rows).mean(axis=0).argmax(axis=1) == 2)


def test_a_wild_value_and_other_units_leave_the_others_alone():
    wild = posterior(Dataset(np.vstack([X, [[1e12, 0]]]) * [1e-200, 1e200], [*y, "A"]))
    plain = posterior(Dataset(X, y))
    difference = wild.predict_proba(X * [1e-200, 1e200]) - plain.predict_proba(X)
    assert np.abs(difference).max() < 0.03


@pytest.mark.parametrize("n_train", [30, 60])
def test_a_tables_rows_are_judged_by_posteriors_that_have_not_seen_them(n_train):
    # With this many features and no signal, a model is right only about rows that it has seen.
    table = Dataset(np.random.default_rng(0).normal(size=(60, 20)), np.arange(60) % 2)
    ensemble = posterior(table, n_train=n_train)
    held, seen = ensemble.held_out(), np.isin(np.arange(60), ensemble.draws.sample.rows)
    right = (ensemble.predict_proba(table.X).argmax(axis=2) == table.codes).mean(axis=0)
    assert right[seen].mean() > 0.9
    assert held.correct[seen].mean() < 0.7
    assert_close(np.where(seen, 0, held.members_correct - right), 0, 1e-12)


@pytest.mark.parametrize(
    "classifier",
    [
        GaussianClassifier("EEE"),
        GaussianClassifier("auto"),
        GenerativeClassifier(KDE()),
        GenerativeClassifier(Mixture(1, covariance="VVI")),
        GenerativeClassifier({"A": Mixture(1), "B": Mixture(2)}),
        LogisticRegression(),
    ],
    ids=repr,
)
def test_other_classifiers_are_refused(classifier):
    with pytest.raises(InputError, match="one Gaussian per class"):
        posterior(BLOBS, classifier)


def test_compared_rows_can_differ_by_resampling():
    texts = {"a.resampling": "posterior", "b": "mixture", "rows": 2}
    titles, sweeps = zip(*opened(CompareSettings, texts, BLOBS).named_sweeps, strict=True)
    assert [title.split(", ")[-1] for title in titles] == ["posterior", "bootstrap"]
    assert sweeps[0].recipe.fit(30).draws.resampling == "posterior"
