"""What the members say about some points: everything that a measure is computed from."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from uncertainty.arrays import (
    LEAST_EXPONENT,
    LEAST_PLAIN_SUM,
    Floats,
    exp_of_gaps,
    finite_max,
    log_sum_exp,
)
from uncertainty.limits import FLOAT, Work
from uncertainty.measures.dirichlet import expected_entropy_under, variances_under
from uncertainty.measures.information import split_total
from uncertainty.measures.variance import label_variance, variance_aleatoric, variance_epistemic
from uncertainty.parallel import in_threads

Value = TypeVar("Value")

# A member's total is at most the number of classes, so a product of this many stays finite.
TOTALS_PER_LOG = 32
FEWEST_POINTS = 64
BLOCK_VALUES = 160_000  # It fits the processor's cache, and threads seldom need Python's lock.


class _Once(Generic[Value]):
    """`functools.cached_property` without Python 3.11's lock, which all instances would share."""

    def __init__(self, compute: Callable[["Predictions"], Value]) -> None:
        self._compute, self.__doc__ = compute, compute.__doc__

    def __get__(self, predictions: "Predictions", owner: type) -> Value:
        value = vars(predictions)[self._compute.__name__] = self._compute(predictions)
        return value


class _Summary(NamedTuple):
    mean_p: Floats  # (classes, points)
    expected_entropy: Floats
    peak: Floats  # The largest log_joint at each point.
    counts: Floats  # Σ exp(log_joint − peak) over the members, (classes, points)


@dataclass(frozen=True, eq=False)
class Predictions:
    """Probabilities always, counts if ``has_counts``, and the truth if it is known.

    ``evaluate`` gives `log_joint`. Each quantity is computed when first asked for, and once.
    If that is too large to hold, ``blocks`` gives the same for one run of points after another.
    """

    evaluate: Callable[[], Floats]
    n_classes: int
    has_counts: bool
    true_probabilities: Callable[[], Floats] | None = None
    dirichlet_prior: float = 1.0
    blocks: Callable[[], Iterator[tuple[slice, "Predictions"]]] | None = None
    has_members: bool = True  # False for one classifier, which cannot disagree with itself.
    threads: int = 1  # That reduce the members to measures.
    # If the members are draws from a known Dirichlet: what gives its α, (classes, points).
    concentrations: Callable[[], Floats] | None = None
    learned_excess: Callable[[], Floats] | None = None  # Gives `predicted_excess`.
    # If they are an `IntegrableDraw` each: what gives their `expectations`.
    expectations: Callable[[], Floats] | None = None
    _kept: dict[object, Floats] = field(default_factory=dict, init=False, repr=False)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        """A pickle holds what the members said, and not the members."""
        truth = self.true_probabilities and self.truth.copy
        return Predictions, (
            self.log_joint.copy,
            self.n_classes,
            self.has_counts,
            truth,
            self.dirichlet_prior,
            None,
            self.has_members,
            1,
            self.concentrations and self.alpha.T.copy,
            self.learned_excess and self.predicted_excess.copy,
            self.expectations and self._expected.copy,
        )

    def measured(self, functions: Sequence[Callable[["Predictions"], Floats]]) -> list[Floats]:
        """Each function's value at every point, from one pass over the blocks."""
        parts = [[function(block) for function in functions] for block in self._each_block()]
        return [np.concatenate(values) for values in zip(*parts, strict=True)]

    def _each_block(self) -> Iterator["Predictions"]:
        if self.blocks is None:
            yield self
            return
        for points, block in self.blocks():
            is_known = "log_joint" in vars(self)
            yield replace(block, evaluate=self.log_joint[..., points].copy) if is_known else block

    def kept(self, measure: Callable[[Floats], Floats]) -> Floats:
        """``measure(p)``, computed once: for a costly measure that others derive from."""
        if measure not in self._kept:
            self._kept[measure] = measure(self.p)
        return self._kept[measure].copy()

    @_Once
    def log_joint(self) -> Floats:
        """Log-weights of `p`, (members, classes, points). With counts, ln N_k f_k."""
        return self.evaluate()

    @_Once
    def _summary(self) -> _Summary:
        blocks = [self.log_joint[..., block] for block in _blocks(self.log_joint)]
        parts = in_threads(_summarize, blocks, self.threads)
        return _Summary(*(np.concatenate(part, axis=-1) for part in zip(*parts, strict=True)))

    @_Once
    def _expected(self) -> Floats:
        assert self.expectations is not None
        return self.expectations()

    @_Once
    def p(self) -> Floats:
        """(members, points, classes), laid out so that sums over classes are fast."""
        p = np.empty(self.log_joint.shape)
        for block in _blocks(self.log_joint):
            weights = _weigh(self.log_joint[..., block])[2]
            np.divide(weights, weights.sum(axis=1, keepdims=True), out=p[..., block])
        return p.swapaxes(1, 2)

    @_Once
    def mean_p(self) -> Floats:
        """The members' mean of `p`, (points, classes), without the memory that `p` takes."""
        if self.blocks is None and self.concentrations:
            return np.asarray(self.alpha / self.alpha.sum(axis=1, keepdims=True))
        if self.blocks is None:
            return (self._expected[:-2] if self.expectations else self._summary.mean_p).T
        n_points = max(points.stop for points, _ in self.blocks())
        Work(memory=FLOAT * n_points * self.n_classes).require(
            f"Keeping the probabilities of {self.n_classes} classes at {n_points:,} points",
            "use fewer points or cells",
        )
        mean = np.empty((n_points, self.n_classes))
        for (points, _), block in zip(self.blocks(), self._each_block(), strict=True):
            mean[points] = block.mean_p
        return mean

    @_Once
    def log_mean_p(self) -> Floats:
        """ln `mean_p`, which goes on where that underflows."""
        if self.concentrations or self.expectations:
            return np.log(self.mean_p)
        gaps = self.log_joint - finite_max(self.log_joint, axis=1)
        gaps -= log_sum_exp(gaps.copy(), axis=1)[:, None]
        return np.asarray(log_sum_exp(gaps, axis=0) - np.log(len(gaps))).T

    @_Once
    def truth(self) -> Floats:
        """(points, classes)."""
        assert self.true_probabilities is not None
        return self.true_probabilities()

    @_Once
    def predicted_excess(self) -> Floats:
        """What the error predictor says, (points,)."""
        assert self.learned_excess is not None
        return self.learned_excess()

    @_Once
    def entropies(self) -> tuple[Floats, Floats]:
        """Expected entropy and JSD."""
        if self.concentrations:
            return split_total(self.mean_p[None], expected_entropy_under(self.alpha))
        if self.expectations:
            return split_total(self.mean_p[None], self._expected[-2])
        return split_total(self.mean_p[None], self._summary.expected_entropy)

    @_Once
    def variances(self) -> tuple[Floats, Floats]:
        """Aleatoric and epistemic variance."""
        if self.concentrations:
            return variances_under(self.alpha)
        if self.expectations:
            total = label_variance(self.mean_p)
            aleatoric = np.minimum(self._expected[-1], total)
            return aleatoric, total - aleatoric
        return variance_aleatoric(self.p), variance_epistemic(self.p)

    @_Once
    def log_counts(self) -> Floats:
        """ln c_k, the members' mean of N_k f_k, (points, classes)."""
        _, _, peak, counts = self._summary
        n_members = len(self.log_joint)
        log_sums: Floats = np.log(np.maximum(counts, LEAST_PLAIN_SUM)) + peak
        if len(faint := np.flatnonzero(counts < LEAST_PLAIN_SUM)):
            terms = self.log_joint.reshape(n_members, -1).take(faint, axis=1)
            log_sums.put(faint, log_sum_exp(terms, axis=0))
        log_sums -= np.log(n_members)
        return log_sums.T

    @_Once
    def alpha(self) -> Floats:
        """The Dirichlet's parameters, (points, classes)."""
        if self.concentrations:
            return self.concentrations().T
        return self.dirichlet_prior + np.exp(np.clip(self.log_counts, -700, 700))


def _blocks(log_joint: Floats) -> list[slice]:
    n_members, n_classes, n_points = log_joint.shape
    size = max(FEWEST_POINTS, BLOCK_VALUES // (n_members * n_classes))
    return [slice(start, start + size) for start in range(0, max(n_points, 1), size)]


def _weigh(log_joint: Floats) -> tuple[Floats, Floats, Floats]:
    """Each member's largest log-weight, the gaps to it, and their exponentials."""
    top = finite_max(log_joint, axis=1)
    gaps = log_joint - top
    gaps.clip(LEAST_EXPONENT, 0.0, out=gaps)
    return top[:, 0], gaps, exp_of_gaps(gaps, LEAST_EXPONENT)


def _summarize(log_joint: Floats) -> _Summary:
    """All results share the same exponentials."""
    top, gaps, weights = _weigh(log_joint)
    totals, peak = weights.sum(axis=1), top.max(axis=0)
    nats = np.zeros(len(peak))
    for start in range(0, len(totals), TOTALS_PER_LOG):
        nats += np.log(totals[start : start + TOTALS_PER_LOG].prod(axis=0))
    shares = np.divide(1, totals, out=totals)
    nats -= np.einsum("mq,mq->q", np.einsum("mkq,mkq->mq", weights, gaps), shares)
    heights = np.exp((top - peak).clip(LEAST_EXPONENT, 0.0))
    sum_p, counts = (np.einsum("mkq,mq->kq", weights, scale) for scale in (shares, heights))
    return _Summary(sum_p / len(top), nats / (len(top) * np.log(2)), peak, counts)
