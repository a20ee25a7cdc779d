"""scikit-learn's own calibrators, applied to probabilities that are already at hand."""

from collections.abc import Callable
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.calibration import CalibratedClassifierCV

from uncertainty.arrays import Floats, Ints
from uncertainty.evaluation.calibration.scores import LEAST_PROBABILITY


def _log(p):
    """scikit-learn takes no infinities."""
    return np.log(p, out=np.full(p.shape, -1e300), where=p > 0)


class _Logits(ClassifierMixin, BaseEstimator):
    """A classifier whose input is its probabilities.

    Given probabilities, scikit-learn would fit its sigmoid to them as they are, and so bend even
    perfect ones. On log-odds, leaving them alone is among its choices.
    """

    def __init__(self, *, one_against_rest: bool) -> None:
        self.one_against_rest = one_against_rest

    def fit(self, p: Floats, codes: Ints) -> Self:
        self.classes_ = np.unique(codes)
        return self

    def predict(self, p: Floats) -> Ints:
        return np.asarray(p.argmax(axis=1))

    def decision_function(self, p: Floats) -> Floats:
        logs = _log(p)
        if p.shape[1] == 2:
            return logs[:, 1] - logs[:, 0]
        return logs - _log(p @ (1 - np.eye(p.shape[1]))) if self.one_against_rest else logs


def fit_twin(method: str, p: Floats, codes: Ints) -> Callable[[Floats], Floats]:
    """A function from a model's probabilities to calibrated ones.

    A class without calibration points keeps its probability, and the others share the rest.
    """
    present, labels = np.unique(codes, return_inverse=True)
    if len(present) < 2:
        return np.copy

    # The sigmoid's targets stay about 1/n from 0 and 1, so far larger odds would flatten it.
    least = {"sigmoid": 0.1 / len(p), "temperature": LEAST_PROBABILITY}.get(method, 0)

    def floored(values: Floats) -> Floats:
        return np.maximum(values[:, present], least)

    # The logits learn nothing, so the one "split" may calibrate on every row.
    rows, logits = np.arange(len(p)), _Logits(one_against_rest=method != "temperature")
    model = CalibratedClassifierCV(logits, method=method, cv=[(rows, rows)], ensemble=True)
    model.fit(floored(p), labels)

    def calibrated(values: Floats) -> Floats:
        result = values.copy()
        rest = 1 - np.delete(values, present, axis=1).sum(axis=1, keepdims=True)
        result[:, present] = model.predict_proba(floored(values)) * np.maximum(rest, 0)
        return result

    return calibrated
