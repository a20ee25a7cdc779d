"""Measures of the credal set: all mixtures of the members, which is their convex hull."""

from functools import cache, partial
from math import comb, fsum, log2

import numpy as np
from numpy.typing import ArrayLike

from uncertainty.arrays import Floats
from uncertainty.errors import InputError
from uncertainty.measures.declaration import Measure, Need, Scale, in_bits
from uncertainty.measures.hull_entropy import greatest_entropy
from uncertainty.measures.probabilities import entropy, member_probabilities

MOST_HARTLEY_CLASSES = 10
CACHED_VALUES = 100_000
TWO_CLASSES = Need(lambda offer: offer.n_classes == 2, "needs exactly two classes")
FEW_CLASSES = Need(
    lambda offer: offer.n_classes <= MOST_HARTLEY_CLASSES,
    f"needs {MOST_HARTLEY_CLASSES} classes or fewer, since it visits every set of them",
)


def lower_entropy(p: ArrayLike) -> Floats:
    """The least entropy over the hull. Entropy is concave, so a member attains it.

    Takes the members' probabilities, (members, ..., classes), and returns bits, (...).

    Examples
    --------
    >>> lower_entropy([[[1.0, 0.0]], [[0.5, 0.5]]])
    array([0.])
    """
    return np.asarray(entropy(member_probabilities(p)).min(axis=0))


def upper_entropy(p: ArrayLike) -> Floats:
    """The greatest entropy over the hull, to 1e-9 bits.

    Takes the members' probabilities, (members, ..., classes), and returns bits, (...).

    Examples
    --------
    >>> upper_entropy([[[1.0, 0.0]], [[0.0, 1.0]]])
    array([1.])
    """
    values = member_probabilities(p)
    by_point = values.reshape(len(values), -1, values.shape[-1]).swapaxes(0, 1)
    return greatest_entropy(by_point).reshape(values.shape[1:-1])


def entropy_gap(p: ArrayLike) -> Floats:
    """Upper minus lower entropy.

    Takes the members' probabilities, (members, ..., classes), and returns bits, (...).

    Examples
    --------
    >>> entropy_gap([[[1.0, 0.0]], [[0.5, 0.5]]])
    array([1.])
    """
    return upper_entropy(p) - lower_entropy(p)


def generalized_hartley(p: ArrayLike) -> Floats:
    """Σ_A m(A) log2 ``|A|``, with m the Möbius inverse of the lower probability min_j p_j(A).

    The sum runs over all sets of classes, so there may be ten classes at most.
    Takes the members' probabilities, (members, ..., classes), and returns bits, (...).

    Examples
    --------
    >>> generalized_hartley([[[0.75, 0.25]], [[0.25, 0.75]]])
    array([0.5])
    """
    values = member_probabilities(p)
    n_members, n_classes = len(values), values.shape[-1]
    if n_classes > MOST_HARTLEY_CLASSES:
        raise InputError(
            f"The generalized Hartley measure takes at most {MOST_HARTLEY_CLASSES} classes, "
            f"not {n_classes}: use entropy_gap."
        )
    subsets, weights = _hartley_terms(n_classes)
    # A single distribution adds nothing to the sum, so members that agree give exactly zero.
    offsets = (values - values[0]).reshape(n_members, -1, n_classes)
    bits = np.empty(offsets.shape[1])
    size = max(1, CACHED_VALUES // (n_members * len(weights)))
    for start in range(0, len(bits), size):
        chunk = slice(start, start + size)
        bits[chunk] = (offsets[:, chunk] @ subsets).min(axis=0) @ weights
    return np.clip(bits, 0.0, log2(n_classes)).reshape(values.shape[1:-1])


def generalized_shannon(p: ArrayLike) -> Floats:
    """Upper entropy minus the generalized Hartley measure.

    Takes the members' probabilities, (members, ..., classes), and returns bits, (...).

    Examples
    --------
    >>> generalized_shannon([[[0.75, 0.25]], [[0.25, 0.75]]])
    array([0.5])
    """
    hartley = generalized_hartley(p)
    return upper_entropy(p) - hartley


def tp_total(p: ArrayLike) -> Floats:
    """min(1 − a, b), where the members give one of two classes a probability from a to b.

    Takes the members' probabilities, (members, ..., 2), and returns probabilities, (...).

    Examples
    --------
    >>> tp_total([[[0.9, 0.1]], [[0.6, 0.4]]])
    array([0.4])
    """
    return np.asarray(_two_classes(p).max(axis=0).min(axis=-1))


def tp_aleatoric(p: ArrayLike) -> Floats:
    """min(a, 1 − b): the probability that every member grants to each of two classes.

    Takes the members' probabilities, (members, ..., 2), and returns probabilities, (...).

    Examples
    --------
    >>> tp_aleatoric([[[0.9, 0.1]], [[0.6, 0.4]]])
    array([0.1])
    """
    return np.asarray(_two_classes(p).min(axis=0).min(axis=-1))


def tp_epistemic(p: ArrayLike) -> Floats:
    """b − a: the width of the members' interval, for two classes.

    Takes the members' probabilities, (members, ..., 2), and returns probabilities, (...).

    Examples
    --------
    >>> tp_epistemic([[[0.9, 0.1]], [[0.6, 0.4]]])
    array([0.3])
    """
    # The widths differ by rounding alone, which hides that of a class whose probability is near 1.
    return np.asarray(np.ptp(_two_classes(p), axis=0).max(axis=-1))


def _two_classes(p: ArrayLike) -> Floats:
    values = member_probabilities(p)
    if values.shape[-1] != 2:
        raise InputError(
            f"The interval measures take two classes, not {values.shape[-1]}: "
            "use lower_entropy and upper_entropy."
        )
    return values


@cache
def _hartley_terms(n_classes: int) -> tuple[Floats, Floats]:
    """Each proper subset as a column of 0 and 1, and the weight of its lower probability.

    The Möbius inverse is linear, so the weight is the sum of ±log2 |A| over all supersets A.
    """

    def weight(size: int) -> float:
        rest = n_classes - size
        return fsum((-1) ** more * comb(rest, more) * log2(size + more) for more in range(rest + 1))

    subsets = np.arange(1, 2**n_classes - 1) >> np.arange(n_classes)[:, None] & 1
    return subsets.astype(np.float64), np.array([weight(size) for size in subsets.sum(axis=0)])


_credal = partial(Measure, scale=in_bits(), unit="bits", group="Credal", place=40)
_faint = partial(_credal, scale=in_bits("sqrt"))  # These are mostly near zero.
_interval = partial(Measure, needs=(TWO_CLASSES,), group="Credal", place=40)
DECLARED = (
    _faint(
        "lower_entropy",
        "Lower entropy",
        "aleatoric",
        "The doubt that even the surest member has.",
        lambda said, _: said.kept(lower_entropy),
    ),
    _credal(
        "upper_entropy",
        "Upper entropy",
        "total",
        "The most doubt that any mix of members has.",
        lambda said, _: said.kept(upper_entropy),
    ),
    _faint(
        "generalized_hartley",
        "Generalized Hartley",
        "epistemic",
        "Bright where the members span a large set.",
        lambda said, _: said.kept(generalized_hartley),
        needs=(FEW_CLASSES,),
    ),
    _faint(
        "entropy_gap",
        "Entropy gap",
        "epistemic",
        "Upper minus lower entropy.",
        lambda said, _: said.kept(upper_entropy) - said.kept(lower_entropy),
    ),
    _credal(
        "generalized_shannon",
        "Generalized Shannon",
        "aleatoric",
        "Upper entropy minus generalized Hartley.",
        lambda said, _: said.kept(upper_entropy) - said.kept(generalized_hartley),
        needs=(FEW_CLASSES,),
    ),
    _interval(
        "tp_aleatoric",
        "Interval: aleatoric",
        "aleatoric",
        "The probability that all members grant each class.",
        lambda said, _: tp_aleatoric(said.p),
        lambda _: Scale(0, 0.5, "sqrt"),
    ),
    _interval(
        "tp_epistemic",
        "Interval: epistemic",
        "epistemic",
        "The width of the members' range of probabilities.",
        lambda said, _: tp_epistemic(said.p),
        lambda _: Scale(0, 1, "sqrt"),
    ),
    _interval(
        "tp_total",
        "Interval: total",
        "total",
        "How plausible the less plausible class is.",
        lambda said, _: tp_total(said.p),
        lambda _: Scale(0, 1),
    ),
)
