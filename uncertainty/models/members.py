"""How an ensemble gets members from any classifier. It knows nothing else about models.

A classifier may have any of three methods:

``fit_members(sample, weights, seeds)``
    A member for each row of weights, to share work among them.
``draw_members(sample, count, seed)``
    Members from the posterior of one fit, or None if these settings have none. They are its usual
    members if its ``is_second_order`` is true.

``choose(sample, seed)``
    Another classifier to take its place, chosen once for all members.

The first two give the members, and notes on what had to be adjusted.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from sklearn.base import BaseEstimator
from sklearn.utils.validation import has_fit_parameter

from uncertainty.data.weights import Sample, Weights, are_whole
from uncertainty.errors import InputError
from uncertainty.models.base import Fit, Member
from uncertainty.models.forest import fit_forest, is_plain_forest
from uncertainty.models.scoring import foreign_member
from uncertainty.models.seeding import fit_seeded


class Chosen(NamedTuple):
    classifier: BaseEstimator
    title: str = ""
    notes: Sequence[str] = ()


def choose(classifier: BaseEstimator, sample: Callable[[], Sample], seed: int) -> Chosen:
    if not hasattr(classifier, "choose"):
        return Chosen(classifier)
    chosen: Chosen = classifier.choose(sample(), seed)
    return chosen


def fit_members(
    classifier: BaseEstimator, sample: Sample, weights: Weights, seeds: Iterable[int]
) -> Fit:
    """By its own method, or else a copy of it for each member.

    A copy gets resampled rows, since few models treat a weight of 2 just like two rows. Only
    fractions go in as ``sample_weight``, if it takes that.
    """
    if hasattr(classifier, "fit_members"):
        fit: Fit = classifier.fit_members(sample, weights, seeds)
        return fit
    members: list[Member] = []
    if not are_whole(weights.values) and has_fit_parameter(classifier, "sample_weight"):
        y = sample.classes[sample.codes]
        for seed, row in zip(seeds, weights.values, strict=True):
            model = fit_seeded(classifier, seed, sample.X, y, sample_weight=row)
            members.append(foreign_member(model))
        return members, []
    for seed, (X, codes) in zip(seeds, sample.resampled(weights), strict=True):
        if is_plain_forest(classifier, X):
            members.append(fit_forest(classifier, seed, X, codes))
        else:
            members.append(foreign_member(fit_seeded(classifier, seed, X, sample.classes[codes])))
    return members, []


def draw_members(classifier: BaseEstimator, sample: Sample, count: int, seed: int) -> Fit:
    draw = getattr(classifier, "draw_members", None)
    fit: Fit | None = draw(sample, count, seed) if draw else None
    if fit is None:
        raise InputError(
            "Posterior draws need one Gaussian per class, each with a covariance of its own "
            "(QDA), or a model with a posterior of its own, such as a Gaussian process: choose "
            "such an estimator, or the bootstrap for the training sets."
        )
    return fit
