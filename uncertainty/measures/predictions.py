"""What members say about some points. A member's ``says`` names one of these types."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar

import numpy as np
from scipy.special import digamma

from uncertainty.arrays import (
    LEAST_EXPONENT,
    LEAST_PLAIN_SUM,
    Floats,
    Ints,
    exp_of_gaps,
    finite_max,
    log_sum_exp,
)
from uncertainty.measures.probabilities import (
    entropy,
    label_variance,
    split_total,
    squared_distance,
)
from uncertainty.parallel import in_threads

Value = TypeVar("Value")
Later = Callable[[], Floats]  # An array that is not computed until it is needed.

# A member's total is at most the number of classes, so a product of this many stays finite.
TOTALS_PER_LOG = 32
FEWEST_POINTS = 64
BLOCK_VALUES = 160_000  # It fits the processor's cache, and threads seldom need Python's lock.


class _Once(Generic[Value]):
    """`functools.cached_property` without Python 3.11's lock, which all instances would share."""

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self._compute, self.__doc__ = compute, compute.__doc__

    def __get__(self, instance: object, owner: type) -> Value:
        value = vars(instance)[self._compute.__name__] = self._compute(instance)
        return value


class _Summary(NamedTuple):
    mean: Floats  # (classes, points)
    expected_entropy: Floats
    peak: Floats  # The largest log_joint at each point.
    counts: Floats  # Σ exp(log_joint − peak) over the members, (classes, points)


@dataclass(frozen=True, eq=False)
class Predictions:
    """Sampled probabilities. Each quantity is computed when first asked for, and once."""

    n_members: int
    n_classes: int
    ask: Later  # Gives `log_joint`.
    ask_closed_form: Later = np.empty(0).copy
    threads: int = 1  # That reduce the members to measures.
    weights: Floats | None = None  # Of the members, if they differ. They sum to 1.

    has_counts: ClassVar[bool] = False
    has_dirichlet: ClassVar[bool] = False
    is_one_fit: ClassVar[bool] = True  # Whether all members have the same `closed_form`.

    @classmethod
    def of(cls, p: Floats) -> Self:
        """From probabilities that are at hand, (members, points, classes)."""
        with np.errstate(divide="ignore"):
            return cls(len(p), p.shape[2], np.log(p.swapaxes(1, 2)).copy)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        """A pickle holds what the members said, and not the members."""
        answers = self.log_joint.copy, self.closed_form.copy
        return type(self), (self.n_members, self.n_classes, *answers, 1, self.weights)

    @staticmethod
    def pooled(closed_forms: Floats) -> Floats:
        """The `closed_form` of an even mixture of several, (parts, values, points)."""
        return np.asarray(closed_forms.mean(axis=0))

    def average(self, values: Floats) -> Floats:
        """Over the members, which are the first axis."""
        return np.asarray(np.average(values, axis=0, weights=self.weights))

    @_Once
    def log_joint(self) -> Floats:
        """Log-weights of `p`, (members, classes, points)."""
        return self.ask()

    @_Once
    def closed_form(self) -> Floats:
        """What is known of the distribution that the members are drawn from, (values, points)."""
        return self.ask_closed_form()

    @_Once
    def p(self) -> Floats:
        """(members, points, classes), laid out so that sums over classes are fast."""
        p = np.empty(self.log_joint.shape)
        for block in _blocks(self.log_joint):
            weights = _weigh(self.log_joint[..., block])[2]
            np.divide(weights, weights.sum(axis=1, keepdims=True), out=p[..., block])
        return p.swapaxes(1, 2)

    @_Once
    def _summary(self) -> _Summary:
        blocks = [self.log_joint[..., block] for block in _blocks(self.log_joint)]
        parts = in_threads(_summarize, blocks, self.threads)
        return _Summary(*(np.concatenate(part, axis=-1) for part in zip(*parts, strict=True)))

    @_Once
    def mean(self) -> Floats:
        """The prediction, (points, classes): the mean of `p`, without the memory that `p` takes."""
        return self._summary.mean.T if self.weights is None else self.average(self.p)

    @_Once
    def predicted(self) -> Ints:
        """The position of each point's predicted class."""
        return np.asarray(self.mean.argmax(axis=1))

    @_Once
    def log_mean(self) -> Floats:
        """ln `mean`, which goes on where that underflows."""
        gaps = self.log_joint - finite_max(self.log_joint, axis=1)
        gaps -= log_sum_exp(gaps.copy(), axis=1)[:, None]
        if self.weights is not None:
            gaps += np.log(len(gaps) * self.weights)[:, None, None]
        return np.asarray(log_sum_exp(gaps, axis=0) - np.log(len(gaps))).T

    @_Once
    def entropies(self) -> tuple[Floats, Floats]:
        """Expected entropy and JSD."""
        if self.weights is not None:
            return split_total(self.mean, self.average(entropy(self.p)))
        return split_total(self.mean, self._summary.expected_entropy)

    @_Once
    def variances(self) -> tuple[Floats, Floats]:
        """Aleatoric and epistemic variance."""
        p, average = self.p, self.average
        return average(label_variance(p)), average(squared_distance(p, average(p)))

    def kept(self, measure: Callable[[Floats], Floats]) -> Floats:
        """``measure(p)``, computed once: for a costly measure that others derive from."""
        kept: dict[object, Floats] = vars(self).setdefault("_kept", {})
        if measure not in kept:
            kept[measure] = measure(self.p)
        return kept[measure]


class LeaningPredictions(Predictions):
    """Of models with a rule of their own: `closed_form` has a weight for each class."""

    is_one_fit = False

    @_Once
    def predicted(self) -> Ints:
        return np.asarray(((self.mean + LEAST_PLAIN_SUM) * self.closed_form.T).argmax(axis=1))


class CountPredictions(Predictions):
    """Of members with a density for each class, whose `log_joint` is ln N_k f_k."""

    has_counts = has_dirichlet = True

    @_Once
    def log_counts(self) -> Floats:
        """ln c_k, the members' mean of N_k f_k, (points, classes)."""
        _, _, peak, counts = self._summary
        log_sums: Floats = np.log(np.maximum(counts, LEAST_PLAIN_SUM)) + peak
        if len(faint := np.flatnonzero(counts < LEAST_PLAIN_SUM)):
            terms = self.log_joint.reshape(self.n_members, -1).take(faint, axis=1)
            log_sums.put(faint, log_sum_exp(terms, axis=0))
        log_sums -= np.log(self.n_members)
        return log_sums.T

    def alpha(self, prior: float) -> Floats:
        """The Dirichlet's parameters, (points, classes)."""
        return prior + np.exp(np.clip(self.log_counts, -700, 700))


class ExactPredictions(Predictions):
    """Of draws from a posterior that can be averaged over, without sampling noise.

    `closed_form` has the means of each p(k|x), of the entropy in bits and of 1 − ‖p‖².
    """

    @_Once
    def mean(self) -> Floats:
        return self.closed_form[:-2].T

    @_Once
    def log_mean(self) -> Floats:
        return np.log(self.mean)

    @_Once
    def entropies(self) -> tuple[Floats, Floats]:
        return split_total(self.mean, self.closed_form[-2])

    @_Once
    def variances(self) -> tuple[Floats, Floats]:
        total = label_variance(self.mean)
        aleatoric = np.minimum(self.closed_form[-1], total)
        return aleatoric, total - aleatoric


class DirichletPredictions(Predictions):
    """Of draws from a Dirichlet, whose α is the `closed_form`."""

    has_dirichlet = True

    @staticmethod
    def pooled(closed_forms: Floats) -> Floats:
        """The Dirichlet with the mixture's mean and total variance."""
        totals = closed_forms.sum(axis=1, keepdims=True)
        means = closed_forms / totals
        mean = means.mean(axis=0)
        variance = (means * (1 - means) / (totals + 1) + (means - mean) ** 2).mean(axis=0)
        return np.asarray(mean * ((mean * (1 - mean)).sum(axis=0) / variance.sum(axis=0) - 1))

    def alpha(self, prior: float) -> Floats:
        """(points, classes). The model has brought a prior of its own."""
        return self.closed_form.T

    @_Once
    def mean(self) -> Floats:
        return np.asarray(self.closed_form / self.closed_form.sum(axis=0)).T

    @_Once
    def log_mean(self) -> Floats:
        return np.log(self.mean)

    @_Once
    def entropies(self) -> tuple[Floats, Floats]:
        """The expected one is Σ_k p̄_k (ψ(α_0 + 1) − ψ(α_k + 1)) nats."""
        gaps = digamma(self.closed_form.sum(axis=0) + 1) - digamma(self.closed_form + 1)
        return split_total(self.mean, (self.mean * gaps.T).sum(axis=1) / np.log(2))

    @_Once
    def variances(self) -> tuple[Floats, Floats]:
        """They split 1 − ‖p̄‖² as α_0 to 1."""
        total = self.closed_form.sum(axis=0)
        epistemic = label_variance(self.mean) / (total + 1)
        return total * epistemic, epistemic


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
