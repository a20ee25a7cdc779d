"""By default a learner at size N sees N points, and one prediction is shown and judged."""

import numpy as np
import pytest

import uncertainty as um
from tests.support import assert_close, opened
from uncertainty.evaluation.calibration.partition import Partition
from uncertainty.evaluation.scoring import Scorer
from uncertainty.figures.jobs import Runner
from uncertainty.figures.views.calibrate.settings import CalibrateSettings
from uncertainty.figures.views.compare.presets import PRESETS
from uncertainty.figures.views.compare.settings import CompareSettings
from uncertainty.figures.views.explore.scene import explore_scene
from uncertainty.figures.views.explore.settings import ExploreSettings
from uncertainty.models.catalog import ESTIMATORS

CLUSTERS, MOONS = um.load_scenario("six-three-one"), um.load_scenario("moons")


def points(X):
    return set(map(tuple, X))


def test_all_members_go_back_to_one_sample_that_is_nested_across_sizes():
    small, large = (um.fit_ensemble(CLUSTERS, um.GaussianClassifier(), n_train=n) for n in (30, 65))
    X, y = small.sample
    assert set.union(*(points(own) for own, _ in small.training_sets)) == points(X)
    assert len(points(X)) == 30
    assert np.array_equal(large.sample[0][:30], X)
    assert np.array_equal(large.sample[1][:30], y)


def test_fresh_and_given_members_have_no_sample():
    model = um.GaussianClassifier()
    assert um.fit_ensemble(MOONS, model, resampling="fresh", n_members=2).sample is None
    assert um.as_ensemble(model.fit(*MOONS.sample(30)), MOONS).sample is None


@pytest.mark.parametrize("preset", ["densities", "deep-learning"])
def test_every_row_of_a_comparison_gets_the_same_sample(preset):
    settings = opened(CompareSettings, {**PRESETS[preset].link, "members": 2, "seed": 3})
    X, _ = settings.source.sample(30, seed=3)
    for sweep in settings.sweeps:
        ensemble = sweep.recipe.fit(30)
        assert np.array_equal(ensemble.sample[0], X)
        assert all(points(own) <= points(X) for own, _ in ensemble.training_sets)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_the_first_screen_has_no_note_at_any_stop(seed):
    scene, run = explore_scene(opened(ExploreSettings, {"seed": seed})), Runner()
    assert [run(job)["sentences"] for text in scene.texts for job in text.payloads] == [[]] * 13


def test_a_count_of_components_that_is_asked_for_and_not_given_gets_a_note():
    X, _ = CLUSTERS.sample(12)
    exact, ceiling = (um.Mixture(6, at_most=at_most).fit(X) for at_most in (False, True))
    assert (len(exact.notes_), ceiling.notes_) == (1, [])
    assert np.array_equal(exact.means_, ceiling.means_)


def test_fresh_draws_are_named_with_all_the_points_that_they_take():
    scene = explore_scene(opened(ExploreSettings, {"resampling": "fresh"}))
    said = " ".join(s for text in scene.texts for s in Runner()(text.payloads[0])["sentences"])
    assert "750 in all" in said
    assert "fresh draws" in scene.subject


@pytest.mark.parametrize("source", [um.load_scenario("cross"), um.load_dataset("iris")])
def test_accuracy_and_curves_are_those_of_the_prediction(source):
    held = um.fit_ensemble(source, um.GaussianClassifier(), n_train=30).held_out()
    right = held.predicted == held.y
    assert np.array_equal(held.correct, right)
    assert held.means()["accuracy"] == right.mean()
    assert_close(held.rejection_curves().iloc[0, 1:], right.mean(), 1e-12)
    assert ((held.members_correct > 0) & (held.members_correct < 1)).any()


@pytest.mark.slow
@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_a_point_has_one_probability(estimator):
    link = {"scenario": "moons", "estimator": estimator, "members": 3}
    explore, calibrate, run = (
        opened(ExploreSettings, link),
        opened(CalibrateSettings, link),
        Runner(),
    )
    grid, recipe = um.Grid((-6, 7), (-5, 6), (5, 6)), explore.sweep.recipe
    ensemble = run(explore.sweep.ensembles[45])
    p = ensemble.scores(grid.points).probabilities

    assert_close(ensemble.maps(grid).probabilities, p, 1e-9)
    probed = [run(explore.sweep.reading(45, tuple(at))).values for at in grid.points.tolist()]
    shown = run(explore.sweep.fields(45, grid)).values
    for id_ in ("predicted", "total_entropy"):
        assert_close([one[id_] for one in probed], shown[id_].ravel(), 1e-9)
    options = {"n_train": 45, "n_members": 3, "resampling": recipe.resampling}
    scorer = Scorer(MOONS, recipe.model.build(MOONS), **options)
    (scored,) = scorer.score(grid.points, np.arange(grid.size))
    assert_close(scored.probabilities, p, 1e-9)
    assert_close(run(calibrate.study.maps(45, grid)).probability("none", 0).ravel(), p[:, 0], 1e-9)
    test = Partition(MOONS, 500, 0).held_back()[1]
    errors = ensemble.scores(test.X).probabilities - np.eye(2)[test.codes]
    brier = run(calibrate.study.assessments(45)["none"]).scores["brier"]
    assert_close(brier, (errors**2).sum(axis=1).mean(), 1e-9)


@pytest.mark.parametrize("scenario", ["spirals", "rings"])
def test_the_default_kde_invents_far_less_overlap_than_the_rule(scenario):
    source = um.load_scenario(scenario)
    page = opened(ExploreSettings, {"estimator": "kde"}).model.build(source)
    assert page.density.get_params() == um.KDE().get_params()
    default, by_rule = (
        um.fit_ensemble(source, model, n_train=2000, n_members=3).held_out().means()
        for model in (page, um.GenerativeClassifier(um.KDE("normal")))
    )
    truth = default["true_entropy"]
    assert default["expected_entropy"] < truth + 0.15 < by_rule["expected_entropy"] - 0.15
