import pickle

import numpy as np
import pytest

import uncertainty as um
from tests.support import assert_close
from uncertainty.ensemble import ensemble as ensemble_module
from uncertainty.ensemble.error_predictor import LABELED_POINTS, NEIGHBORS
from uncertainty.figures.views.sweep.results import read_probe

ID = "predicted_excess_loss"
SCENARIO = um.load_scenario("six-three-one")
LDA = um.GaussianClassifier("EEE")
MIXTURE = um.GenerativeClassifier({g.name: um.Mixture(len(g.components)) for g in SCENARIO.groups})
POINTS = SCENARIO.sample_test(40, seed=1)[0]
GRID = um.Grid(SCENARIO.window.x, SCENARIO.window.y, (12, 12))


def small(**options):
    return um.fit_ensemble(SCENARIO, LDA, n_train=60, n_members=4, **options)


def correlations(model, n, seed):
    ensemble = um.fit_ensemble(SCENARIO, model, n_train=n, n_members=10, seed=seed)
    scores = ensemble.held_out().scores
    return [np.corrcoef(scores[id_], scores["excess_loss"])[0, 1] for id_ in (ID, "jsd")]


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("n", [250, 5000])
def test_the_predictor_sees_bias_and_the_jsd_sees_variance(n, seed):
    predictor, jsd = correlations(LDA, n, seed)
    assert predictor >= 0.7
    assert jsd < 0.3
    predictor, jsd = correlations(MIXTURE, n, seed)
    assert jsd > predictor


def test_both_measures_agree_with_their_definitions():
    ensemble = small(seed=3)
    scores, spare = ensemble.scores(POINTS), SCENARIO.spare_rows(LABELED_POINTS, 3)
    misses = ensemble.predict_proba(POINTS) - SCENARIO.predict_proba(POINTS)
    assert_close(scores["excess_loss"], (misses**2).sum(axis=2).mean(axis=0), 1e-12)
    p = ensemble.predict_proba(spare.X)
    losses = ((p - (spare.y[:, None] == ensemble.classes)) ** 2 - p * (1 - p)).sum(axis=2).mean(0)
    squares = (((POINTS[:, None] - spare.X) / spare.X.std(axis=0)) ** 2).sum(axis=2)
    weights = np.maximum(1 - squares / np.sort(squares)[:, [NEIGHBORS - 1]], 0)
    assert_close(scores[ID], np.maximum(weights @ losses / weights.sum(axis=1), 0), 1e-10)
    assert 0 < (scores[ID] > 0).mean() < 1


@pytest.mark.parametrize("resampling", ["fresh", "bootstrap"])
def test_its_labeled_points_neither_train_nor_test(resampling):
    ensemble = small(resampling=resampling)
    used = np.concatenate([ensemble.held_out().X, *(X for X, _ in ensemble.training_sets)])
    assert not np.isin(SCENARIO.spare_rows(LABELED_POINTS, 0).X, used).any()


def test_it_is_the_same_in_threads_slices_blocks_and_pickles(monkeypatch):
    expected = small().maps(GRID)[ID]
    assert_close(small(n_jobs=2).maps(GRID)[ID], expected, 0)
    assert_close(pickle.loads(pickle.dumps(small().maps(GRID)))[ID], expected, 0)
    fitted, turned = small(), um.Grid(GRID.y, GRID.x, GRID.shape)
    assert_close(fitted.maps(turned, features=("y", "x"))[ID].T, expected, 1e-12)
    assert_close(pickle.loads(pickle.dumps(fitted)).maps(GRID)[ID], expected, 0)
    monkeypatch.setattr(ensemble_module, "block_size", lambda n, _: min(n, 100))
    in_blocks = small().maps(GRID)
    assert in_blocks.blocks
    assert_close(in_blocks[ID], expected, 1e-12)


def test_it_is_fitted_once_and_only_when_asked_for(monkeypatch):
    fits, predictor = [], ensemble_module.ErrorPredictor
    monkeypatch.setattr(
        ensemble_module, "ErrorPredictor", lambda *given: fits.append(given) or predictor(*given)
    )
    ensemble, point = small(), (0.0, 4.0)
    assert ID in ensemble.scores(POINTS)
    assert "excess_loss" in read_probe(ensemble, point, 1.0).values
    assert not fits
    assert read_probe(ensemble, point, 1.0, (ID,)).values[ID] == ensemble.scores([point])[ID][0]
    assert len(fits) == 1


def test_its_map_has_no_steps_and_is_finite_anywhere():
    ensemble = small()
    line = np.linspace((-3, 0), (3, 6), 4000)
    values = ensemble.scores(line)[ID]
    assert np.abs(np.diff(values)).max() < np.ptp(values) / 100
    assert np.isfinite(ensemble.scores([[1e30, -1e30], [1e9, 0]])[ID]).all()


def test_a_table_is_told_why_it_has_none():
    scores = um.fit_ensemble(um.load_dataset("iris"), LDA, n_members=4).held_out().scores
    with pytest.raises(um.InputError, match="neither train nor test"):
        scores[ID]
