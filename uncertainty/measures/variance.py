"""The variance split, and with the truth the split of a member's expected Brier score."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from uncertainty.arrays import Floats
from uncertainty.measures.declaration import TRUTH, Measure, Need, Scale
from uncertainty.measures.probabilities import (
    label_variance,
    member_probabilities,
    squared_distance,
)


def variance_aleatoric(p: ArrayLike) -> Floats:
    """The mean of 1 − ‖p_j‖²: the variance of the one-hot label that members expect.

    Takes the members' probabilities, (members, ..., classes), and returns variances, (...).

    Examples
    --------
    >>> variance_aleatoric([[[0.75, 0.25]], [[0.25, 0.75]]])
    array([0.375])
    """
    return np.asarray(label_variance(member_probabilities(p)).mean(axis=0))


def variance_epistemic(p: ArrayLike) -> Floats:
    """The mean of ‖p_j − p̄‖²: the variance among members.

    Takes the members' probabilities, (members, ..., classes), and returns variances, (...).

    Examples
    --------
    >>> variance_epistemic([[[0.75, 0.25]], [[0.25, 0.75]]])
    array([0.125])
    """
    values = member_probabilities(p)
    return np.asarray(squared_distance(values, values.mean(axis=0)).mean(axis=0))


def variance_total(p: ArrayLike) -> Floats:
    """1 − ‖p̄‖², the sum of the aleatoric and the epistemic variance.

    Takes the members' probabilities, (members, ..., classes), and returns variances, (...).

    Examples
    --------
    >>> variance_total([[[0.75, 0.25]], [[0.25, 0.75]]])
    array([0.5])
    """
    return label_variance(member_probabilities(p).mean(axis=0))


def _variances(warp: str = "linear") -> Callable[[int], Scale]:
    return lambda n_classes: Scale(0, 1 - 1 / n_classes, warp)


SPARE_LABELS = Need(
    TRUTH.is_met,
    "needs labeled points that neither train nor test the members, which only a scenario can draw",
)
_variance = partial(Measure, scale=_variances(), group="Variance", place=30)
_faint = partial(_variance, scale=_variances("sqrt"))  # These are mostly near zero.
DECLARED = (
    _variance(
        "variance_aleatoric",
        "Aleatoric variance",
        "aleatoric",
        "The label's variance, as the members expect it.",
        lambda said, _: said.variances[0],
    ),
    _faint(
        "variance_epistemic",
        "Epistemic variance",
        "epistemic",
        "How far the members scatter around their mean.",
        lambda said, _: said.variances[1],
    ),
    _variance(
        "variance_total",
        "Total variance",
        "total",
        "Aleatoric plus epistemic variance.",
        lambda said, _: label_variance(said.mean),
    ),
    _variance(
        "noise",
        "Noise",
        "aleatoric",
        "The Brier score that even the truth would get.",
        lambda _, known: label_variance(known.truth),
        needs=(TRUTH,),
    ),
    _faint(  # It can reach 2, but is read beside the epistemic variance.
        "squared_bias",
        "Squared bias",
        "epistemic",
        "Bright where the members' mean misses the truth.",
        lambda said, known: squared_distance(said.mean, known.truth),
        needs=(TRUTH,),
    ),
    _faint(
        "excess_loss",
        "True excess loss",
        "epistemic",
        "How far a member is from the truth: bias and variance.",
        lambda said, known: squared_distance(said.mean, known.truth) + said.variances[1],
        needs=(TRUTH,),
        place=50,
    ),
    _faint(
        "predicted_excess_loss",
        "Predicted excess loss",
        "epistemic",
        "Learned from extra labeled points, and blind far from them.",
        lambda _, known: known.predicted_excess,
        needs=(SPARE_LABELS,),
        place=50,
        is_learned=True,
    ),
)
