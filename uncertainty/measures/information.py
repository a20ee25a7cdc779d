"""The entropy split: total = aleatoric + epistemic."""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from uncertainty.arrays import Floats
from uncertainty.measures.declaration import Measure, Scale, in_bits
from uncertainty.measures.probabilities import entropy, member_probabilities, split_total


def total_entropy(p: ArrayLike) -> Floats:
    """H(p̄), the entropy of the members' mean.

    Takes the members' probabilities, (members, ..., classes), and returns bits, (...).

    Examples
    --------
    >>> total_entropy([[[1.0, 0.0]], [[0.0, 1.0]]])
    array([1.])
    """
    return entropy(member_probabilities(p).mean(axis=0))


def expected_entropy(p: ArrayLike) -> Floats:
    """The mean of H(p_j): aleatoric uncertainty.

    Takes the members' probabilities, (members, ..., classes), and returns bits, (...).

    Examples
    --------
    >>> expected_entropy([[[1.0, 0.0]], [[0.5, 0.5]]])
    array([0.5])
    """
    return _entropy_split(p)[0]


def jsd(p: ArrayLike) -> Floats:
    """H(p̄) − mean of H(p_j), the Jensen-Shannon divergence: epistemic uncertainty.

    Takes the members' probabilities, (members, ..., classes), and returns bits, (...).

    Examples
    --------
    >>> jsd([[[1.0, 0.0]], [[0.0, 1.0]]])
    array([1.])
    """
    return _entropy_split(p)[1]


def rescaled_error(p: ArrayLike) -> Floats:
    """The mean of K/(K−1) · (1 − max p_j): 0 is sure, 1 is a guess.

    Takes the members' probabilities, (members, ..., classes), and returns shares, (...).

    Examples
    --------
    >>> rescaled_error([[[0.75, 0.25]], [[0.25, 0.75]]])
    array([0.5])
    """
    values = member_probabilities(p)
    n_classes = values.shape[-1]
    error = 1 - values.max(axis=-1).mean(axis=0)
    rescaled: Floats = np.clip(error * n_classes / (n_classes - 1), 0.0, 1.0)
    return rescaled


def _entropy_split(p: ArrayLike) -> tuple[Floats, Floats]:
    values = member_probabilities(p)
    return split_total(values.mean(0), np.mean([entropy(member) for member in values], axis=0))


_entropy = partial(Measure, scale=in_bits(), unit="bits", place=10)
DECLARED = (
    _entropy(
        "expected_entropy",
        "Aleatoric entropy",
        "aleatoric",
        "Bright where classes overlap. It stays with more data.",
        lambda said, _: said.entropies[0],
        plain="Class overlap",
    ),
    Measure(
        "rescaled_error",
        "Rescaled error",
        "aleatoric",
        "The error that members expect: 0 is sure, 1 is a guess.",
        lambda said, _: said.average(rescaled_error(said.p[None])),
        lambda _: Scale(0, 1),
        place=10,
    ),
    _entropy(
        "jsd",
        "Epistemic (JSD)",
        "epistemic",
        "Bright where models disagree. Data can shrink it.",
        lambda said, _: said.entropies[1],
        scale=in_bits("sqrt"),
        plain="Disagreement",
    ),
    _entropy(
        "total_entropy",
        "Total entropy",
        "total",
        "Bright where the label is hard to call, for either reason.",
        lambda said, _: said.entropies[0] + said.entropies[1],
        plain="Total doubt",
    ),
)
