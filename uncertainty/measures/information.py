"""The entropy split: total = aleatoric + epistemic."""

import numpy as np
from numpy.typing import ArrayLike

from uncertainty.arrays import Floats
from uncertainty.measures.probabilities import entropy, member_probabilities


def total_entropy(p: ArrayLike) -> Floats:
    """H(p̄), the entropy of the members' mean."""
    return entropy(member_probabilities(p).mean(axis=0))


def expected_entropy(p: ArrayLike) -> Floats:
    """The mean of H(p_j): aleatoric uncertainty."""
    return entropy_split(member_probabilities(p))[0]


def jsd(p: ArrayLike) -> Floats:
    """H(p̄) − mean of H(p_j), the Jensen-Shannon divergence: epistemic uncertainty."""
    return entropy_split(member_probabilities(p))[1]


def rescaled_error(p: ArrayLike) -> Floats:
    """The mean of K/(K−1) · (1 − max p_j): 0 is sure, 1 is a guess."""
    values = member_probabilities(p)
    n_classes = values.shape[-1]
    error = 1 - values.max(axis=-1).mean(axis=0)
    rescaled: Floats = np.clip(error * n_classes / (n_classes - 1), 0.0, 1.0)
    return rescaled


def entropy_split(p: Floats) -> tuple[Floats, Floats]:
    """Expected entropy and JSD of valid probabilities."""
    return split_total(p, np.mean([entropy(member) for member in p], axis=0))


def split_total(p: Floats, expected: Floats) -> tuple[Floats, Floats]:
    """H(p̄) as the ``expected`` entropy and the JSD. Rounding cannot make the JSD negative."""
    total = entropy(p.mean(axis=0))
    aleatoric = np.minimum(expected, total)
    return aleatoric, total - aleatoric
