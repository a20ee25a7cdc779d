"""Measures of uncertainty, as pure functions of arrays.

``p`` holds the members' class probabilities, (members, ..., classes). Entropies of labels are in
bits, and the Dirichlet's measures in nats.
"""

from uncertainty.measures.dirichlet import dirichlet_entropy, dirichlet_log_det
from uncertainty.measures.information import expected_entropy, jsd, rescaled_error, total_entropy

__all__ = [
    "dirichlet_entropy",
    "dirichlet_log_det",
    "expected_entropy",
    "jsd",
    "rescaled_error",
    "total_entropy",
]
