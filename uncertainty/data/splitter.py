"""The one way to divide rows. It knows which belong together, and which came later."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import fft

from uncertainty.arrays import Bools, Floats, Ints
from uncertainty.data.sampling import class_sequence

LATEST_SHARE = 1 / 3
FEWEST_STRETCHES = 10


@dataclass(frozen=True, eq=False)
class Splitter:
    """Rows that share a number in ``groups`` form a unit, which no split divides."""

    codes: Ints
    groups: Ints | None = None
    time: Floats | None = None
    amounts: Floats | None = None  # A measured target.

    @property
    def is_independent(self) -> bool:
        return self.groups is None and self.time is None

    def __getitem__(self, chosen: Bools | Ints) -> "Splitter":
        rest = self.groups, self.time, self.amounts
        return Splitter(self.codes[chosen], *(None if one is None else one[chosen] for one in rest))  # type: ignore[arg-type]

    @cached_property
    def units(self) -> Ints:
        """Each row's, numbered from 0 in the order in which they first occur."""
        if self.groups is None:
            return np.arange(len(self.codes))
        _, firsts, units = np.unique(self.groups, return_index=True, return_inverse=True)
        return np.argsort(np.argsort(firsts))[units]

    @cached_property
    def strata(self) -> Ints:
        """Each unit's class. Of several it is the rarest, which most needs to be spread evenly."""
        if self.groups is None:
            return self.codes
        rarest_last = np.argsort(-np.bincount(self.codes)[self.codes], kind="stable")
        strata = np.empty(self.units.max() + 1, np.intp)
        strata[self.units[rarest_last]] = self.codes[rarest_last]
        return strata

    @cached_property
    def _by_stratum(self) -> list[Ints]:
        return [np.flatnonzero(self.strata == code) for code in range(self.codes.max() + 1)]

    def order(self, n: int, rng: np.random.Generator) -> Ints:
        """The first ``n`` rows of a random order that has the classes in proportion all along.

        It starts with a row of each class, goes on unit by unit, and ends with the `latest`.
        """
        if self.is_independent:
            return stratified_order(self._by_stratum, n, rng)
        ranks = np.argsort(stratified_order(self._by_stratum, len(self.strata), rng))
        order = np.lexsort([ranks[self.units], self.latest])
        firsts = np.sort(np.unique(self.codes[order], return_index=True)[1])
        return np.concatenate([order[firsts], np.delete(order, firsts)])[:n]

    def aside(self, share: float, rng: np.random.Generator) -> Bools:
        """About this share of each class, or the latest rows. Each class keeps some of its own."""
        is_aside = np.zeros(len(self.strata), bool)
        if self.time is None:
            order = [rng.permutation(units) for units in self._by_stratum]
        else:
            starts = np.full(len(self.strata), np.inf)
            np.minimum.at(starts, self.units, self.time)
            order = [np.lexsort([rng.random(len(starts)), starts])[::-1]]
        for units in order:
            is_aside[units[: min(int(share * len(units) + 0.5), len(units) - 1)]] = True
        for code in np.setdiff1d(self.codes, self.codes[~is_aside[self.units]]):
            line = np.concatenate(order)
            is_aside[line[np.isin(line, self.units[self.codes == code])][-1]] = False
        return is_aside[self.units]

    @cached_property
    def latest(self) -> Bools:
        """With a time, the rows that a model is judged on. It may learn only from the others."""
        if self.time is None:
            return np.zeros(len(self.codes), bool)
        return self.aside(LATEST_SHARE, np.random.default_rng(0))

    def folds(self, count: int) -> Ints:
        """The fold that leaves each row out, or −1 if none may. With a time there is one fold.

        Units are dealt out in turn, so the rows must be in a random `order`.
        """
        if self.time is not None:
            return self.latest - 1
        folds = np.full(len(self.strata), -1)
        for units in self._by_stratum:
            folds[units] = np.arange(len(units)) % count if len(units) > 1 else -1
        for code in range(self.codes.max() + 1):  # No fold may take a whole class.
            own = self.units[self.codes == code]
            if len(own) and not np.ptp(folds[own]):
                folds[own[0]] = -1
        return folds[self.units]

    @cached_property
    def for_resampling(self) -> "Splitter":
        """With the units that a bootstrap draws: groups, or stretches of time that go together."""
        if self.groups is not None or self.time is None:
            return self
        ranks = np.argsort(np.argsort(self.time, kind="stable"))
        classes = (self.codes == code for code in np.unique(self.codes))
        length = self.step(*classes) if self.amounts is None else self.step(self.amounts)
        length = max(1, min(round(length), len(ranks) // FEWEST_STRETCHES))
        return Splitter(self.codes, ranks // length)

    def step(self, *series: Floats | Bools) -> float:
        """How many rows count as one: a typical row's unit, or as long as ``series`` remember."""
        sizes = np.bincount(self.units)
        steps = [float(sizes @ sizes / sizes.sum())]
        if self.time is not None:
            order = np.argsort(self.time, kind="stable")
            steps += [autocorrelation_time(one[order].astype(np.float64)) for one in series]
        return max(steps)

    def thinned(self, step: float, *, by_class: bool = False) -> Ints:
        """One row in each `step`, which leaves about one from each unit or stretch of time."""
        rng, count = np.random.default_rng(0), len(self.codes)
        keys = [
            rng.random(count),
            self.units if self.time is None or step <= self.step() else self.time,
        ]
        order = np.lexsort([*keys, *[self.codes] * by_class])
        return np.sort(order[np.arange(rng.uniform(0, min(step, count)), count, step).astype(int)])


def parts(folds: Ints) -> Iterator[Bools]:
    """The rows that each of `Splitter.folds` leaves out."""
    return (folds == fold for fold in np.unique(folds[folds >= 0]))


def autocorrelation_time(series: Floats) -> float:
    """1 + 2 Σ ρ(lag), up to the first lag at which the autocorrelation ρ is lost in noise."""
    centered, n = series - series.mean(), len(series)
    if n < 3 or not np.ptp(series):
        return 1.0
    rho = fft.irfft(np.abs(fft.rfft(centered, 2 * n)) ** 2)[1:n] / (centered @ centered)
    return float(1 + 2 * rho[: np.argmax(rho < 2 / n**0.5)].sum())


def stratified_order(class_rows: Sequence[Ints], n: int, rng: np.random.Generator) -> Ints:
    """The first ``n`` rows of a random order whose every stretch has classes in proportion."""
    present = [rows for rows in class_rows if len(rows)]
    codes = class_sequence(np.array([len(rows) for rows in present], np.float64), n)
    order = np.empty(n, np.intp)
    for code, rows in enumerate(present):
        positions = np.flatnonzero(codes == code)
        order[positions] = rng.permutation(rows)[: len(positions)]
    return order
