"""The calibrators of scikit-learn's ``CalibratedClassifierCV``, for given log-probabilities.

Arrays in here are (classes, points).
"""

from collections.abc import Callable

import numpy as np
from scipy.optimize import isotonic_regression, minimize_scalar
from scipy.special import expit

from uncertainty.arrays import LEAST_EXPONENT, Bools, Floats, Ints, clamped_exp, log_odds, softmax
from uncertainty.evaluation.calibration.scores import LEAST_PROBABILITY, with_ties

METHODS = ("sigmoid", "isotonic", "temperature")
MOST_NEWTON_STEPS = 100
FARTHEST = 1e300  # Stands for the logarithm of 0.

Curve = Callable[[Floats], Floats]


def fit_calibrator(method: str, log_p: Floats, codes: Ints) -> Curve:
    """A function from a model's log-probabilities to calibrated probabilities, (points, classes).

    A class without calibration points keeps its probability, and the others share the rest.
    """
    present, labels = np.unique(codes, return_inverse=True)
    if len(present) < 2:
        return np.exp

    # The sigmoid's targets stay about 1/n from 0 and 1, so far larger odds would flatten it. The
    # isotonic fit goes by the order alone, which a floor would lose.
    floors = {"sigmoid": np.log(0.1 / len(log_p)), "temperature": np.log(LEAST_PROBABILITY)}

    def floored(values: Floats) -> Floats:
        return np.maximum(values.T[present], floors.get(method, -FARTHEST))

    if method == "temperature":
        mend = _temperature(floored(log_p), labels)
    else:
        fit = {"sigmoid": _sigmoid, "isotonic": _isotonic}[method]
        mend = _one_against_rest(fit, floored(log_p), labels)

    def calibrated(values: Floats) -> Floats:
        result = np.exp(values.T)
        rest = 1 - np.delete(result, present, axis=0).sum(axis=0)
        result[present] = mend(floored(values)) * np.maximum(rest, 0)
        return np.asarray(result.T)

    return calibrated


def _one_against_rest(fit: Callable[[Floats, Bools], Curve], log_p: Floats, labels: Ints) -> Curve:
    """A curve for each class, and then normalized. Of two classes, the second's curve will do.

    A sigmoid of probabilities would bend even perfect ones. Of log-odds, it can leave them.
    """
    scores, count = log_odds(log_p), len(log_p)
    curves = {k: fit(scores[k], labels == k) for k in ([1] if count == 2 else range(count))}

    def mend(values: Floats) -> Floats:
        odds = log_odds(values)
        shares = np.array([curve(odds[k]) for k, curve in curves.items()])
        if count == 2:
            return np.concatenate([1 - shares, shares])
        shares[:, ~shares.any(axis=0)] = 1
        return np.asarray(shares / shares.sum(axis=0))

    return mend


def _sigmoid(scores: Floats, positive: Bools) -> Curve:
    """Platt's scaling: logistic regression on softened labels, by Newton's method.

    It takes 0.3 ms, and ``LogisticRegression`` 3.7 ms. SciPy's ``root`` missed 2 fits of 2,400.
    """
    ones, zeros = positive.sum(), (~positive).sum()
    targets = np.where(positive, (ones + 1) / (ones + 2), 1 / (zeros + 2))
    design = np.array([scores, np.ones(len(scores))])

    def loss_of(line: Floats) -> float:
        logits = line @ design
        return float(np.logaddexp(0, logits).sum() - targets @ logits)

    line = np.array([0, np.log((ones + 1) / (zeros + 1))])
    loss = loss_of(line)
    for _ in range(MOST_NEWTON_STEPS):
        fitted = expit(line @ design)
        gradient, hessian = design @ (fitted - targets), design * (fitted * (1 - fitted)) @ design.T
        step = np.linalg.lstsq(hessian, gradient, rcond=1e-12)[0]  # All scores may be equal.
        if gradient @ step < 1e-12 * loss:  # The loss is too coarse to judge this last step.
            line -= step
            break
        while (lower := loss_of(line - step)) > loss:
            step /= 2
        line, loss = line - step, lower
    return lambda queries: np.asarray(expit(line[0] * queries + line[1]))


def _isotonic(scores: Floats, positive: Bools) -> Curve:
    """The best rising fit at the scores, straight between them and level beyond.

    SciPy's solver takes 0.2 ms like this, and 0.7 ms inside ``IsotonicRegression``.
    """
    knots, groups, counts = np.unique(with_ties(scores), return_inverse=True, return_counts=True)
    fit = isotonic_regression(np.bincount(groups, positive) / counts, weights=counts)
    # Few knots are quicker to search, and a level stretch needs only its ends.
    ends = np.union1d(fit.blocks[:-1], fit.blocks[1:] - 1)
    places, levels = np.take(knots, ends), fit.x[ends]
    return lambda queries: np.asarray(np.interp(with_ties(queries), places, levels))


def _temperature(log_p: Floats, labels: Ints) -> Curve:
    """The power of the probabilities with the least log loss.

    If every point is right, no power is the best. The search is scikit-learn's, to end as it does.
    """
    factor = 2 if len(log_p) == 2 else 1  # scikit-learn's two logits are ± the log-odds.
    gaps = factor * (log_p - log_p.max(axis=0))
    own = gaps[labels, np.arange(len(labels))].sum()

    def loss(log_power: float) -> float:
        power = np.exp(log_power)
        weights = clamped_exp(power * gaps, LEAST_EXPONENT)
        return float(np.log(weights.sum(axis=0)).sum() - power * own) / len(labels)

    best = minimize_scalar(loss, bounds=(-10, 10), options={"xatol": 64 * np.finfo(float).eps}).x
    return lambda values: softmax(factor * np.exp(best) * values, axis=0)
