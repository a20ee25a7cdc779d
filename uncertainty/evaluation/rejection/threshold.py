"""A threshold on a score that keeps a promised accuracy. docs/review.md has the proof."""

from dataclasses import dataclass
from functools import lru_cache
from math import ceil, floor, inf, log, log10
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike
from scipy import fft, stats

from uncertainty.arrays import Floats, Ints
from uncertainty.errors import InputError
from uncertainty.measures.curves import checked_answers

MOST_LIMITS = 200  # With many rows, only this many numbers of errors get a limit of their own.
NEGLIGIBLE = 1e-12  # Tails below this are cut off, and counted as misses.
# An estimate of the rows needed ignores a run of luck among fewer of the rows than this share,
LEAST_SHARE = 0.1
# and gives up beyond this many rows.
MOST_ROWS_NEEDED = 1_000_000


@dataclass(frozen=True)
class Threshold:
    """Answer where the score is at most ``threshold``. As text, it says what is promised.

    ``answered`` is the share of the ``n_rows`` labeled rows that it answers. If it is −∞,
    ``rows_needed`` estimates how many it would take, or is None if more are unlikely to help.
    """

    threshold: float
    accuracy: float
    confidence: float
    answered: float
    n_rows: int
    rows_needed: int | None = None

    def __str__(self) -> str:
        accuracy, confidence = (f"{100 * one:g}%" for one in (self.accuracy, self.confidence))
        rows = f"{self.n_rows:,} labeled row{'s' * (self.n_rows != 1)}"
        if self.threshold > -inf:
            return (
                f"With {confidence} confidence, at least {accuracy} of the answers with a score of "
                f"at most {self.threshold:.4g} are right. That is {self.answered:.0%} of {rows}."
            )
        verdict = f"An accuracy of {accuracy} cannot be promised with {confidence} confidence"
        if self.rows_needed is None:
            return f"{verdict}: even the surest of {rows} fall short of it, or barely reach it."
        fewest = _fewest_rows(self.accuracy, self.confidence)
        estimate = f", and about {self.rows_needed:,} by the look of these"
        estimate *= self.rows_needed > fewest
        return f"{verdict} from {rows}: it takes at least {fewest:,}{estimate}."


def threshold_for(
    scores: ArrayLike, correct: ArrayLike, *, accuracy: float, confidence: float = 0.9
) -> Threshold:
    """The highest threshold on a score up to which an accuracy can be promised.

    With probability ``confidence`` over the labeled rows, at least ``accuracy`` of the future rows
    that score at most the threshold are right. Labeled and future rows must be independent draws
    from one distribution, judged by the same fitted model: out-of-bag scores will not do.

    Parameters
    ----------
    scores : (rows,)
        Higher is less sure. Equal scores are answered together or not at all.
    correct : (rows,)
        Whether the model was right. A share counts as wrong unless it is 1.
    accuracy, confidence
        Between 0 and 1, both excluded.

    Returns
    -------
    Threshold
        Its ``threshold`` is −∞ if none can be vouched for. Then see its ``rows_needed``.

    Examples
    --------
    >>> scores = np.arange(200)
    >>> threshold_for(scores, scores < 150, accuracy=0.95).threshold
    151.0
    >>> print(threshold_for(scores[:30], [True] * 30, accuracy=0.95))  # doctest: +ELLIPSIS
    An accuracy of 95% cannot be promised ... from 30 labeled rows: it takes at least 45.
    """
    accuracy, confidence = open_share("accuracy", accuracy), open_share("confidence", confidence)
    ranking, hits = checked_answers(scores, correct, least=0)
    if np.isneginf(ranking).any():
        raise InputError("scores contains −∞, which no threshold can hold back: clip it.")
    values, groups, sizes = np.unique(ranking, return_inverse=True, return_counts=True)
    right = np.cumsum(np.bincount(groups, hits == 1, len(values)), dtype=np.float64)
    wrong, n = np.cumsum(sizes) - right, len(ranking)
    if (last := _last_passing(right, wrong, n, accuracy, confidence)) is None:
        needed = _rows_needed(right, wrong, n, accuracy, confidence)
        return Threshold(-inf, accuracy, confidence, 0.0, n, needed)
    answered = float(right[last] + wrong[last]) / n
    return Threshold(float(values[last]), accuracy, confidence, answered, n)


def open_share(name: str, value: object) -> float:
    """``value`` as a float strictly between 0 and 1, or a refusal that names the argument."""
    if not isinstance(value, Real) or not 0 < float(value) < 1:
        raise InputError(f"{name} must be above 0 and below 1, such as 0.95, not {value!r}.")
    return float(value)


def _last_passing(
    right: Floats, wrong: Floats, n: int, accuracy: float, confidence: float
) -> int | None:
    """The last of the running counts that has enough right answers for its errors."""
    errors, least_right = limits(n, accuracy, confidence)
    passes = right >= np.append(least_right, inf)[np.searchsorted(errors, wrong)]
    return int(np.flatnonzero(passes)[-1]) if passes.any() else None


@lru_cache(maxsize=256)
def limits(n: int, accuracy: float, confidence: float) -> tuple[Ints, Ints]:
    """Numbers of errors, and for each the fewest right answers that outweigh that many.

    A coin that is right with probability ``accuracy`` ever reaches one of these limits with
    probability at most 1 − ``confidence``. That allowance is spent as the root of the errors, up
    to about the most that ``n`` rows can outweigh.
    """
    allowance = 1 - confidence
    most = max(0, int(stats.binom.ppf(allowance / 2, n, 1 - accuracy)) - 1)
    errors = np.unique(np.round(np.linspace(0, 1, MOST_LIMITS) ** 2 * most).astype(np.intp))
    steps = np.diff(errors, prepend=-1).tolist()
    gains = {step: _right_before(step, accuracy, n) for step in set(steps)}
    # The chance of start + i right answers before the next error, with no limit reached so far.
    start, alive, least_right = 0, np.ones(1), list[int]()
    for count, step in zip(errors.tolist(), steps, strict=True):
        fewest, gain = gains[step]
        start, alive = start + fewest, _convolve(alive, gain)
        below = np.cumsum(alive)
        low, high = np.searchsorted(
            below, [NEGLIGIBLE, 1 - allowance * ((count + 1) / (most + 1)) ** 0.5]
        ).tolist()
        if high == len(alive):
            break
        least_right.append(start + high + 1)
        start, alive = start + low, alive[low : high + 1]
    return errors[: len(least_right)], np.array(least_right, np.intp)


def _right_before(errors: int, accuracy: float, most: int) -> tuple[int, Floats]:
    """The distribution of the right answers before so many errors: its first value, and chances."""
    ends = stats.nbinom.ppf([NEGLIGIBLE, 1 - NEGLIGIBLE], errors, 1 - accuracy)
    low, high = map(int, np.minimum(ends, most))
    return low, stats.nbinom.pmf(np.arange(low, high + 1), errors, 1 - accuracy)


def _convolve(first: Floats, second: Floats) -> Floats:
    length = len(first) + len(second) - 1
    padded = fft.next_fast_len(length, real=True)
    both: Floats = fft.irfft(fft.rfft(first, padded) * fft.rfft(second, padded), padded)
    return np.maximum(both[:length], 0)


def _rows_needed(
    right: Floats, wrong: Floats, n: int, accuracy: float, confidence: float
) -> int | None:
    """About how many rows would pass, if they were right as often as these."""
    flawless = _fewest_rows(accuracy, confidence)
    total = right + wrong
    promising = (right > accuracy * total) & (total >= LEAST_SHARE * n)
    size = flawless if n < flawless else rounded_up(n + 1)
    while promising.any() and size <= MOST_ROWS_NEEDED:
        scaled = right[promising] * size / n, wrong[promising] * size / n
        if _last_passing(*scaled, size, accuracy, confidence) is not None:
            return size
        size = rounded_up(1.2 * size)
    return flawless if n < flawless else None


def _fewest_rows(accuracy: float, confidence: float) -> int:
    """What it takes if all of them are right."""
    return ceil(log(1 - confidence) / log(accuracy))


def rounded_up(estimate: float) -> int:
    """To two significant digits."""
    unit: int = 10 ** max(0, floor(log10(estimate)) - 1)
    return ceil(estimate / unit) * unit
