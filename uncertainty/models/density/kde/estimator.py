"""Kernel density estimation with a product kernel."""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from itertools import groupby
from typing import ClassVar, Self

import numpy as np

from uncertainty.arrays import Floats, finite_array
from uncertainty.data.density import Fitted
from uncertainty.data.grid import Grid
from uncertainty.data.weights import WeightedPoints
from uncertainty.errors import InputError, one_of, positive_number, share
from uncertainty.models.density.base import Context, Density
from uncertainty.models.density.kde.cross_validation import best_multiples
from uncertainty.models.density.kde.grid import log_sum_on_grid, log_sums_on_grid
from uncertainty.models.density.kde.kernels import KERNELS, Kernel, KernelSum, spread_evenly
from uncertainty.models.density.kde.lattice import log_sum_at
from uncertainty.models.density.kde.shared import log_sums_at

MOST_POINTS_TO_SHARE = 10_000  # With more, a lattice for each member is quicker.
MOST_PILOT_KERNELS = 2000  # Where no lattice helps.


@dataclass(frozen=True)
class FittedKDE(Fitted):
    kernels: KernelSum
    shared: KernelSum | None = None  # With the points of weight 0, which other members may have.

    @property
    def log_constant(self) -> float:
        """What turns the kernel sum into a density."""
        n, d = self.kernels.weights.sum(), len(self.kernels.bandwidth)
        log_volume = np.log(self.kernels.bandwidth).sum()
        return float(d * self.kernels.kernel.log_peak - np.log(n) - log_volume)

    def log_density(self, X: Floats) -> Floats:
        return log_sum_at(self.kernels, X) + self.log_constant

    def log_density_grid(self, grid: Grid) -> Floats:
        return log_sum_on_grid(self.kernels, grid.xs, grid.ys, self.log_constant)

    @classmethod
    def write_points(
        cls, densities: Sequence[Self], X: Floats, offsets: Floats, out: Floats
    ) -> None:
        for run, shared, weights in cls._runs(densities):
            if shared:
                out[run] = log_sums_at(shared, weights, X)
            else:
                out[run] = [log_sum_at(one.kernels, X) for one in densities[run]]
        out += (offsets + [one.log_constant for one in densities])[:, None]

    @classmethod
    def write_grids(
        cls, densities: Sequence[Self], grid: Grid, offsets: Floats, out: Floats
    ) -> None:
        xs, ys = grid.xs, grid.ys
        offsets = offsets + [one.log_constant for one in densities]
        for run, shared, weights in cls._runs(densities):
            if shared and shared.kernel.is_gaussian:
                log_sums_on_grid(shared, weights, xs, ys, offsets[run], out[run])
            else:
                for one, offset, cells in zip(densities[run], offsets[run], out[run], strict=True):
                    log_sum_on_grid(one.kernels, xs, ys, offset, cells)

    @classmethod
    def _runs(cls, densities: Sequence[Self]) -> Iterator[tuple[slice, KernelSum | None, Floats]]:
        """The places of neighbors with the same kernels, those kernels, and the weights on them."""
        stop = 0
        for _, run in groupby(densities, cls._kernels_key):
            each = [one.shared for one in run]
            shared = each[0] and replace(each[0], weights=np.ones(len(each[0].points)))
            weights = np.array([one.weights for one in each if one])
            yield slice(stop, stop := stop + len(each)), shared, weights

    def _kernels_key(self) -> bytes:
        return (
            self.shared.points.tobytes() + self.shared.bandwidth.tobytes() if self.shared else b""
        )


@dataclass(eq=False, repr=False)
class KDE(Density):
    """Kernel density estimate, f(x) = (1/n) Σ_i Π_j κ((x_j − x_ij)/h_ij)/h_ij.

    Parameters
    ----------
    bandwidth
        A number, one per feature, or a rule. ``"normal"`` is h_j = sd_j · (4/((d+2)n))^(1/(d+4)),
        which suits one Gaussian. ``"cv"`` is the multiple of that with the highest leave-one-out
        likelihood, before ``scale`` and ``adaptive`` apply.
    scale
        Multiplies the bandwidth, given or by rule.
    adaptive
        The exponent a, from 0 to 1, in h_ij = h_j · (f̃(x_i)/g)^(−a). f̃ is the fixed estimate and g
        its geometric mean over the points.
    kernel
        ``"gaussian"``, or ``"t7"`` for Student's t with 7 degrees of freedom.

    Attributes
    ----------
    bandwidth_ : (features,)
        h_j, before any adaptation.

    Examples
    --------
    >>> KDE(bandwidth=1.0).fit([[-1.0], [1.0]]).score_samples([[0.0], [4.0]]).round(2)
    array([-1.42, -6.11])
    """

    rests_on_distances: ClassVar[bool] = True

    bandwidth: str | float | Sequence[float] = "cv"
    _: KW_ONLY
    scale: float = 1.0
    adaptive: float = 0.0
    kernel: str = "gaussian"

    def fit_many(self, sets: WeightedPoints, context: Context) -> list[Fitted]:
        kernel = KERNELS[one_of("kernel", self.kernel, tuple(KERNELS))]
        adaptive = share("adaptive", self.adaptive)
        scale = positive_number("scale", self.scale)
        bandwidths = self._bandwidths(kernel, sets, context) * scale
        narrowest = np.minimum((context.rounding_error / bandwidths).max(axis=1), 1.0)
        is_fixed = not adaptive and not isinstance(self.bandwidth, str)
        is_small, ones = sets.size <= MOST_POINTS_TO_SHARE, np.ones(sets.points.shape[1])
        fitted: list[Fitted] = []
        each = zip(sets.points, sets.weights, bandwidths, narrowest, strict=True)
        for points, weights, bandwidth, floor in each:
            every = KernelSum(kernel, points, bandwidth, ones, weights / weights.max())
            kernels = every.take(weights.nonzero()[0])
            if adaptive:
                pilot = _log_pilot(kernels)
                widths = np.exp(-adaptive * (pilot - np.average(pilot, weights=kernels.weights)))
                if widths.min() < floor:
                    context.note("has coarse values, so no kernel is narrower than their rounding")
                kernels = replace(kernels, widths=np.maximum(widths, floor))
            shares = is_fixed and is_small and (weights != 1).any()  # Fresh draws share nothing.
            fitted.append(FittedKDE(kernels, every if shares else None))
        return fitted

    def _bandwidths(self, kernel: Kernel, sets: WeightedPoints, context: Context) -> Floats:
        n_sets, _, d = sets.points.shape
        if isinstance(self.bandwidth, str):
            one_of("A bandwidth rule", self.bandwidth, ("normal", "cv"))
            by_rule = _normal_rule(context)
            if self.bandwidth == "cv":
                by_rule *= _multiples(kernel, sets, by_rule, context.unweighted)[:, None]
            if (by_rule < context.rounding_error).any():
                context.note("has coarse values, so no kernel is narrower than their rounding")
            return np.maximum(by_rule, context.rounding_error)
        given = finite_array("bandwidth", self.bandwidth)
        if given.shape not in ((), (d,)) or (given <= 0).any():
            raise InputError(
                f"bandwidth must be a positive number or {d} of them, not {self.bandwidth!r}."
            )
        return np.broadcast_to(given, (n_sets, d))

    def _publish(self, fitted: Fitted) -> None:
        assert isinstance(fitted, FittedKDE)
        self.bandwidth_ = fitted.kernels.bandwidth.copy()


def _normal_rule(context: Context) -> Floats:
    d = context.spread.shape[1]
    return np.asarray(context.spread * (4 / ((d + 2) * context.size)) ** (1 / (d + 4)))


def _multiples(kernel: Kernel, sets: WeightedPoints, rules: Floats, samples: Context) -> Floats:
    """Of each set's own rule, to the volume that it chooses on the ladder of its sample's rule."""
    multiples, ladders = [], _normal_rule(samples)
    each = zip(np.split(sets.weights, len(ladders)), np.split(rules, len(ladders)), strict=True)
    for number, (weights, own) in enumerate(each):
        tame = samples.inliers[number]  # One wild value would widen all kernels to reach it.
        points, rule, floor = sets.points[number][tame], ladders[number], samples.rounding_error
        best = best_multiples(kernel, points, weights.compress(tame, axis=1), rule, floor[number])
        is_free = (np.ptp(points, axis=0) > 0) & (np.outer(best, rule) > floor[number])
        shift = (np.log(rule / own) * is_free).sum(axis=1) / np.maximum(is_free.sum(axis=1), 1)
        multiples.append(np.nan_to_num(best * np.exp(shift), nan=1.0))
    return np.concatenate(multiples)


def _log_pilot(kernels: KernelSum) -> Floats:
    """ln S at its own points, up to a constant. A large class gets that of a smaller one."""
    n, d = kernels.points.shape
    if n <= MOST_PILOT_KERNELS or (kernels.kernel.is_gaussian and d == 2):
        return log_sum_at(kernels, kernels.points)
    rows = spread_evenly(kernels.points * kernels.units, MOST_PILOT_KERNELS)
    wider = kernels.bandwidth * (n / len(rows)) ** (1 / (d + 4))  # As the normal rule grows.
    sums = log_sum_at(replace(kernels.take(rows), bandwidth=wider), kernels.points)
    missing = np.log(kernels.weights)  # Each point's own kernel, unless it is among those.
    missing[rows] = -np.inf
    return np.asarray(np.logaddexp(sums, missing))
