"""Measures of uncertainty, as pure functions of arrays.

``p`` holds the members' class probabilities, (members, ..., classes). Entropies of labels are in
bits, and the Dirichlet's measures in nats.
"""

from uncertainty.measures.credal import (
    entropy_gap,
    generalized_hartley,
    generalized_shannon,
    lower_entropy,
    tp_aleatoric,
    tp_epistemic,
    tp_total,
    upper_entropy,
)
from uncertainty.measures.dirichlet import dirichlet_entropy, dirichlet_log_det
from uncertainty.measures.information import expected_entropy, jsd, rescaled_error, total_entropy
from uncertainty.measures.variance import variance_aleatoric, variance_epistemic, variance_total

__all__ = [
    "dirichlet_entropy",
    "dirichlet_log_det",
    "entropy_gap",
    "expected_entropy",
    "generalized_hartley",
    "generalized_shannon",
    "jsd",
    "lower_entropy",
    "rescaled_error",
    "total_entropy",
    "tp_aleatoric",
    "tp_epistemic",
    "tp_total",
    "upper_entropy",
    "variance_aleatoric",
    "variance_epistemic",
    "variance_total",
]
