import numpy as np
from sklearn import metrics
from sklearn.calibration import calibration_curve

from tests.support import assert_close
from uncertainty.evaluation.calibration.scores import brier_score, log_loss, reliability

RNG = np.random.default_rng(0)
P = np.vstack([RNG.dirichlet([0.5] * 3, 300), np.eye(3)])
CODES = np.append(RNG.integers(3, size=300), [0, 0, 0])


def test_the_proper_scores_are_scikit_learns():
    assert_close(brier_score(P, CODES), metrics.brier_score_loss(CODES, P), 1e-14)
    assert_close(log_loss(P, CODES), metrics.log_loss(CODES, P) / np.log(2), 1e-14)


def test_the_bins_are_scikit_learns():
    bins = reliability(P, CODES)
    accuracy, confidence = calibration_curve(
        P.argmax(axis=1) == CODES, P.max(axis=1), n_bins=10, strategy="uniform"
    )
    used = bins.counts > 0
    assert bins.counts.sum() == len(P)
    assert np.isnan(bins.accuracy[~used]).all()
    assert_close([bins.accuracy[used], bins.confidence[used]], [accuracy, confidence], 1e-14)
    assert_close(bins.ece, np.average(abs(accuracy - confidence), weights=bins.counts[used]), 1e-14)


def test_a_tie_does_not_favor_the_first_class():
    guess = np.full((4, 2), 0.5)
    assert reliability(guess, np.zeros(4, int)).ece == reliability(guess, np.ones(4, int)).ece == 0
