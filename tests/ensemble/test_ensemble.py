import numpy as np
import pytest
from sklearn.base import clone
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.mixture import GaussianMixture

from tests.support import assert_close
from uncertainty import (
    KDE,
    Dataset,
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

SCENARIO = load_scenario("six-three-one")
QUERIES = SCENARIO.sample_test(40)[0]
DEFAULT = GenerativeClassifier(KDE())
OURS = [GenerativeClassifier(d) for d in (KDE(adaptive=0.5), KNNDensity(), Mixture(3))]
UNSEEDED = [
    GenerativeClassifier(Mixture(3, random_state=None)),
    GenerativeClassifier({"A": GaussianMixture(4), "B": KDE(), "C": Mixture(2, random_state=None)}),
    ExtraTreesClassifier(2),
]


# Cross-validation climbs the sample's ladder, which a fit to a resample cannot know.
BY_RULE = GenerativeClassifier(KDE("normal", adaptive=0.5))


@pytest.mark.parametrize("classifier", [BY_RULE, *OURS[1:], LogisticRegression()], ids=repr)
def test_a_member_is_the_classifier_fitted_to_its_training_set(classifier):
    ensemble = fit_ensemble(SCENARIO, classifier, n_train=100, n_members=3)
    alone = [clone(classifier).fit(X, y).predict_proba(QUERIES) for X, y in ensemble.training_sets]
    assert_close(ensemble.predict_proba(QUERIES), alone, 1e-9)
    assert not hasattr(classifier, "classes_")


@pytest.mark.slow
@pytest.mark.parametrize("resampling", ["fresh", "bootstrap"])
@pytest.mark.parametrize("classifier", [*OURS, *UNSEEDED], ids=range(6))
@pytest.mark.usefixtures("nothing_runs_inline")
def test_the_result_is_the_same_for_any_n_jobs(classifier, resampling):
    def jsd_map(n_jobs):
        ensemble = fit_ensemble(
            SCENARIO, classifier, n_train=4000, n_members=5, resampling=resampling, n_jobs=n_jobs
        )
        return ensemble.maps(Grid((-9, 9), (-6, 11), (16, 17)))["jsd"]

    serial = jsd_map(1)
    assert np.array_equal(jsd_map(2), serial)
    assert np.array_equal(jsd_map(3), serial)


@pytest.mark.parametrize("classifier", [*OURS, *UNSEEDED], ids=range(6))
def test_a_member_does_not_depend_on_the_others(classifier):
    few, many = (fit_ensemble(SCENARIO, classifier, n_members=count) for count in (2, 6))
    assert np.array_equal(few.predict_proba(QUERIES), many.predict_proba(QUERIES)[:2])


def test_scores_follow_their_definitions():
    ensemble = fit_ensemble(SCENARIO, BY_RULE, n_train=110, n_members=4)
    scores, p = ensemble.scores(QUERIES, dirichlet_prior=0.5), ensemble.predict_proba(QUERIES)
    for name in ("expected_entropy", "rescaled_error", "jsd", "total_entropy"):
        assert_close(scores[name], getattr(measures, name)(p), 1e-12)
    fits = [clone(BY_RULE).fit(X, y) for X, y in ensemble.training_sets]
    counts = np.mean([np.exp(fit.class_log_density(QUERIES)) for fit in fits], 0) * [60, 30, 20]
    assert_close(scores["log_count_density"], np.log10(counts.max(axis=1)), 1e-10)
    assert_close(scores["dirichlet_entropy"], measures.dirichlet_entropy(0.5 + counts), 1e-10)
    assert_close(scores["dirichlet_log_det"], measures.dirichlet_log_det(0.5 + counts), 1e-10)


def test_lazy_scores_ignore_later_changes_to_the_queries():
    ensemble, queries = fit_ensemble(SCENARIO, DEFAULT, n_members=2), QUERIES.copy()
    scores = ensemble.scores(queries)
    queries += 5
    assert np.array_equal(scores["jsd"], ensemble.scores(QUERIES)["jsd"])


def test_default_maps_cover_the_window():
    maps = fit_ensemble(SCENARIO, DEFAULT, n_members=2).maps()
    assert (maps.grid, maps["jsd"].shape) == (SCENARIO.window, (128, 128))


def test_measures_that_are_missing_say_why():
    scores = fit_ensemble(SCENARIO, LogisticRegression(), n_members=2).scores(QUERIES)
    assert "jsd" in scores
    assert scores.get("log_count_density") is None
    with pytest.raises(InputError, match="needs a density"):
        scores["dirichlet_entropy"]
    with pytest.raises(InputError, match="no measure 'JSD'"):
        scores["JSD"]


def test_a_table_of_many_features_has_scores_but_no_maps():
    wine = load_dataset("wine", features=range(13))
    ensemble = fit_ensemble(wine, DEFAULT)
    assert ensemble.held_out().correct.mean() > 0.9
    with pytest.raises(InputError, match="has 13: choose two"):
        ensemble.maps()


def test_held_out_points_of_a_scenario_are_fixed_and_count_the_members_that_are_right():
    ensemble = fit_ensemble(SCENARIO, DEFAULT, n_train=30, n_members=5, seed=3)
    scores, correct = ensemble.held_out().scores, ensemble.held_out().members_correct
    X, y = SCENARIO.sample_test(2000)
    p = ensemble.predict_proba(X)
    assert_close(correct, np.mean(ensemble.classes[p.argmax(axis=2)] == y, axis=0), 0)
    assert_close(scores["jsd"], measures.jsd(p), 1e-12)


def test_a_row_is_judged_only_by_members_that_did_not_train_on_it():
    table = Dataset(*SCENARIO.sample(80))
    ensemble = fit_ensemble(table, DEFAULT, n_train=70, n_members=6)
    out_of_bag = np.array([~np.isin(table.X[:, 0], X[:, 0]) for X, _ in ensemble.training_sets]).T
    kept = np.flatnonzero(out_of_bag.sum(axis=1) >= 2)
    p = ensemble.predict_proba(table.X)
    held_out = ensemble.held_out()
    assert held_out.left_out == 80 - len(kept) > 0
    assert np.array_equal(held_out.X, table.X[kept])
    unseen = [p[out_of_bag[row], row] for row in kept]
    right = [np.mean(p[out_of_bag[row], row].argmax(axis=1) == table.codes[row]) for row in kept]
    assert_close(held_out.scores["jsd"], [measures.jsd(one) for one in unseen], 1e-12)
    assert_close(held_out.members_correct, right, 1e-15)


def test_a_bare_density_is_refused_with_the_remedy():
    with pytest.raises(InputError, match="GenerativeClassifier"):
        fit_ensemble(SCENARIO, KDE())
