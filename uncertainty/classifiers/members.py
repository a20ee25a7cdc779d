"""Fit any classifier to a batch of training sets."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.base import BaseEstimator

from uncertainty.arrays import Floats, Ints, Labels
from uncertainty.classifiers.base import BayesClassifier, Member
from uncertainty.classifiers.scoring import require_probabilities
from uncertainty.classifiers.seeding import seeded
from uncertainty.errors import as_input_error


@dataclass(frozen=True)
class ForeignMember(Member):
    """A scikit-learn classifier that gives probabilities but no density."""

    estimator: BaseEstimator

    def log_joint(self, X: Floats) -> Floats:
        with np.errstate(divide="ignore"):
            return np.log(np.asarray(self.estimator.predict_proba(X), dtype=np.float64).T)


def fit_members(
    classifier: BaseEstimator,
    X: Floats,
    codes: Ints,
    classes: Labels,
    *,
    seeds: Sequence[int],
    notes: list[str],
) -> Sequence[Member]:
    """One member per set of ``X``: at once for our classifiers, in a loop for others."""
    if isinstance(classifier, BayesClassifier):
        return classifier._repeatable()._fit_many(X, codes, classes, notes)
    require_probabilities(classifier)
    with as_input_error():
        return [
            ForeignMember(seeded(classifier, seed).fit(points, classes[codes]))
            for points, seed in zip(X, seeds, strict=True)
        ]
