"""What the members say about some points: everything that a measure is computed from."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from uncertainty.arrays import LEAST_EXPONENT, LEAST_PLAIN_SUM, Floats, finite_max, log_sum_exp
from uncertainty.measures.information import split_total

Value = TypeVar("Value")


class _Once(Generic[Value]):
    """`functools.cached_property` without Python 3.11's lock, which all instances would share."""

    def __init__(self, compute: Callable[["Evidence"], Value]) -> None:
        self._compute, self.__doc__ = compute, compute.__doc__

    def __get__(self, evidence: "Evidence", owner: type) -> Value:
        value = vars(evidence)[self._compute.__name__] = self._compute(evidence)
        return value


class _Normalized(NamedTuple):
    p: Floats  # (members, classes, points)
    expected_entropy: Floats
    peak: Floats  # The largest log_joint at each point.
    counts: Floats  # Σ exp(log_joint − peak) over the members, (classes, points)


@dataclass(frozen=True)
class Evidence:
    """Each quantity is computed when first asked for, and once."""

    evaluate: Callable[[], Floats]
    n_classes: int
    has_density: bool
    true_probabilities: Callable[[], Floats] | None = None
    dirichlet_prior: float = 1.0

    @_Once
    def log_joint(self) -> Floats:
        """(members, classes, points)."""
        return self.evaluate()

    @_Once
    def _normalized(self) -> _Normalized:
        return _normalize(self.log_joint)

    @_Once
    def p(self) -> Floats:
        """(members, points, classes), laid out so that sums over classes are fast."""
        return self._normalized.p.swapaxes(1, 2)

    @_Once
    def truth(self) -> Floats:
        """(points, classes)."""
        assert self.true_probabilities is not None
        return self.true_probabilities()

    @_Once
    def entropies(self) -> tuple[Floats, Floats]:
        """Expected entropy and JSD."""
        return split_total(self.p, self._normalized.expected_entropy)

    @_Once
    def log_counts(self) -> Floats:
        """ln c_k, the members' mean of N_k f_k, (points, classes)."""
        p, _, peak, counts = self._normalized
        log_sums: Floats = np.log(np.maximum(counts, LEAST_PLAIN_SUM)) + peak
        if len(faint := np.flatnonzero(counts < LEAST_PLAIN_SUM)):
            terms = self.log_joint.reshape(len(p), -1).take(faint, axis=1)
            log_sums.put(faint, log_sum_exp(terms, axis=0))
        log_sums -= np.log(len(p))
        return log_sums.T

    @_Once
    def alpha(self) -> Floats:
        """The Dirichlet's parameters, (points, classes)."""
        return self.dirichlet_prior + np.exp(np.clip(self.log_counts, -700, 700))


def _normalize(log_joint: Floats) -> _Normalized:
    """One member at a time, to stay in the cache. All results share the same exponentials."""
    p, peak = np.empty(log_joint.shape), log_joint.max(axis=(0, 1))
    gaps, counts, nats = np.empty(p.shape[1:]), np.zeros(p.shape[1:]), np.zeros(len(peak))
    for member, joint in enumerate(log_joint):
        weights, top = p[member], finite_max(joint, axis=0)[0]
        np.maximum(np.subtract(joint, top, out=gaps), LEAST_EXPONENT, out=gaps)
        weights[:] = leads = gaps == 0
        np.exp(gaps, out=weights, where=(gaps > LEAST_EXPONENT) ^ leads)
        total = weights.sum(axis=0)
        nats += np.log(total) - np.einsum("kq,kq->q", weights, gaps) / total
        counts += np.multiply(weights, np.exp(np.maximum(top - peak, LEAST_EXPONENT)), out=gaps)
        weights /= total
    return _Normalized(p, nats / (len(p) * np.log(2)), peak, counts)
