import pickle
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy import special
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from tests.support import assert_close
from uncertainty import Grid, InputError, fit_ensemble, load_scenario, measures
from uncertainty.ensemble import Scores
from uncertainty.measures.predictions import CountPredictions, Predictions


def predictions_of(log_joint):
    return CountPredictions(*log_joint.shape[:2], lambda: log_joint)


@pytest.mark.parametrize("n_classes", [2, 7])
@pytest.mark.parametrize("scale", [1e-3, 1, 30, 1000, 1e12])
def test_the_shared_pass_matches_scipy(scale, n_classes):
    # As on a map: log-counts reach a few nats at most, and have no lower bound.
    log_joint = 5 - scale * np.random.default_rng(0).standard_normal((5, n_classes, 300)) ** 2
    log_joint[:, 0, :10] = log_joint[:, 1, :10]
    log_joint[:3, 0, 10:20] = log_joint[:, 1, 20:30] = -np.inf
    predictions = predictions_of(log_joint.copy())
    p = special.softmax(log_joint, axis=1).swapaxes(1, 2)
    expected, total = (special.entr(q).sum(axis=-1) / np.log(2) for q in (p, p.mean(axis=0)))
    assert_close(predictions.p, p, 1e-14)
    assert_close(
        predictions.entropies, [expected.mean(axis=0), total - expected.mean(axis=0)], 1e-14
    )
    assert_close(predictions.log_counts, special.logsumexp(log_joint, axis=0).T - np.log(5), 1e-14)
    assert np.array_equal(predictions.log_joint, log_joint)


def test_a_point_without_any_weight_is_refused():
    with pytest.raises(InputError, match="units"):
        predictions_of(np.full((2, 2, 1), -np.inf)).p  # noqa: B018


def test_members_are_asked_once():
    answers = [np.zeros((2, 2, 1))]
    predictions = CountPredictions(2, 2, answers.pop)
    assert_close(predictions.p, 0.5, 0)
    assert_close(predictions.alpha(1), 2, 1e-15)


def test_one_evaluation_does_not_hold_up_another():
    both_running = threading.Barrier(2, timeout=20)

    def evaluate():
        both_running.wait()
        return np.zeros((2, 2, 1))

    with ThreadPoolExecutor(2) as pool:
        results = pool.map(lambda _: Predictions(2, 2, evaluate).p, range(2))
        assert_close(list(results), 0.5, 0)


@pytest.mark.parametrize("shape", [(700, 3, 65), (25, 3, 2000)])
def test_many_members_and_many_points_match_scipy(shape):
    log_joint = np.random.default_rng(0).normal(0, 0.01, shape)
    predictions, p = predictions_of(log_joint), special.softmax(log_joint, axis=1).swapaxes(1, 2)
    assert_close(predictions.p, p, 1e-14)
    assert_close(predictions.mean, p.mean(axis=0), 1e-14)
    assert_close(predictions.entropies[0], special.entr(p).sum(axis=-1).mean(0) / np.log(2), 1e-14)


def test_no_points_give_empty_results():
    predictions = predictions_of(np.empty((2, 3, 0)))
    assert predictions.p.shape == (2, 0, 3)
    assert predictions.mean.shape == predictions.log_counts.shape == (0, 3)


def test_saved_probabilities_give_the_measures_that_need_nothing_else():
    p = np.array([[[1.0, 0.0], [0.2, 0.8]], [[0.0, 1.0], [0.4, 0.6]]])
    scores = pickle.loads(pickle.dumps(Scores(Predictions.of(p))))
    assert_close(scores.probabilities, p.mean(axis=0), 1e-15)
    assert_close(scores["jsd"], measures.jsd(p), 1e-14)
    assert not {"dirichlet_entropy", "log_count_density", "noise"} & set(scores)
    assert "jsd" not in Scores(Predictions.of(p[:1]))


def test_a_step_that_works_in_place_does_not_reach_the_next_member():
    blobs, grid = load_scenario("two-blobs"), Grid((-3, 3), (-3, 3), (4, 4))
    plain, in_place = (
        fit_ensemble(blobs, make_pipeline(StandardScaler(copy=copy), GaussianNB()), n_members=3)
        for copy in (True, False)
    )
    assert_close(in_place.maps(grid)["jsd"], plain.maps(grid)["jsd"], 1e-12)
    assert_close(in_place.predict_proba(grid.points), plain.predict_proba(grid.points), 1e-12)
