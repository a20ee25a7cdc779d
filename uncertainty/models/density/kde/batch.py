"""Many small Gaussian kernel sums on one grid, by the same few array operations.

One by one, they would spend much of their time in Python, and hold its lock against other threads.
"""

from collections.abc import Sequence

import numpy as np

from uncertainty.arrays import NEGLIGIBLE_NATS, Bools, Floats, clamped_exp
from uncertainty.models.density.kde.factors import HEADROOM, UNEVENNESS
from uncertainty.models.density.kde.grid import BLOCK, SLACK, log_sum_on_grid, mend
from uncertainty.models.density.kde.kernels import KernelSum

RUN = 8
BATCH_VALUES = 400_000


def log_sums_on_grid(
    sums: Sequence[KernelSum], xs: Floats, ys: Floats, offsets: Floats, out: Floats
) -> None:
    """`log_sum_on_grid` of each, into ``out``. None depends on which others come with it."""
    done = np.zeros(len(sums), bool)
    # Rounded up, so that sums of about as many points go together.
    sizes = np.array([-(-len(one.points) // RUN) * RUN * _is_plain(one) for one in sums])
    with np.errstate(over="ignore", invalid="ignore", divide="ignore"):
        for n in np.unique(sizes[(sizes > 0) & (sizes <= BLOCK)]):
            alike = np.flatnonzero(sizes == n)
            values = len(alike) * (len(xs) * len(ys) + n * (len(xs) + len(ys)))
            for batch in np.array_split(alike, min(len(alike), 1 + values // BATCH_VALUES)):
                chosen, rows = [sums[i] for i in batch], [out[i] for i in batch]
                done[batch] = _write_products(chosen, n, xs, ys, offsets[batch], rows)
    for i in np.flatnonzero(~done).tolist():
        log_sum_on_grid(sums[i], xs, ys, offsets[i], out[i])


def _is_plain(kernels: KernelSum) -> bool:
    return kernels.kernel.is_gaussian and bool((kernels.widths == 1).all())


def _write_products(
    sums: Sequence[KernelSum],
    n: int,
    xs: Floats,
    ys: Floats,
    offsets: Floats,
    out: Sequence[Floats],
) -> Bools:
    """Write the sums whose factors can come in runs, and say which those are."""
    points, weights = np.empty((2, len(sums), n)), np.zeros((len(sums), 1, n))
    for i, one in enumerate(sums):
        points[:, i] = one.points.take(np.arange(n), axis=0, mode="clip").T
        weights[i, 0, : len(one.weights)] = one.weights
    units = np.array([one.units for one in sums]).T
    drifts = np.array(list(map(_drifts, (xs, ys), points, units)))
    suited: Bools = drifts.max(axis=0) <= 2 * SLACK
    (along_x, lift_x), (along_y, lift_y) = map(
        _factors, (xs, ys), points[:, suited], units[:, suited], drifts[:, suited]
    )
    along_y *= weights[suited]
    logs = along_y @ along_x.swapaxes(1, 2)
    np.log(logs, out=logs)
    least = np.log(points.shape[-1]) + drifts[:, suited].max(axis=0) + NEGLIGIBLE_NATS
    trusted = logs > least[:, None, None]
    logs -= (lift_y + (2 * HEADROOM - offsets[suited, None]))[..., None]
    is_whole = trusted.all(axis=(1, 2))
    for row, i in enumerate(np.flatnonzero(suited).tolist()):
        np.subtract(logs[row], lift_x[row], out=out[i])
        if not is_whole[row]:
            mend(sums[i], xs, ys, offsets[i], out[i], trusted[row])
    return suited


def _drifts(nodes: Floats, centers: Floats, scales: Floats) -> Floats:
    """The nats of the range that a run gives up. Infinite if the nodes are too uneven for runs."""
    low, high = centers.min(axis=1), centers.max(axis=1)
    first, last = np.minimum(low, nodes[0]), np.maximum(high, nodes[-1])
    is_even = 2 * (last - first) * scales**2 * np.spacing(np.maximum(-first, last)) <= UNEVENNESS
    step = (nodes[-1] - nodes[0]) / (len(nodes) - 1) * scales
    return np.where(is_even, (RUN - 1) * step * np.maximum((high - low) * scales, 1), np.inf)


def _factors(
    nodes: Floats, centers: Floats, scales: Floats, drifts: Floats
) -> tuple[Floats, Floats]:
    """The factors by runs of `factors.py`, (sums, nodes, centers), and their lifts."""
    centers, scales, drifts = centers[:, None], scales[:, None, None], drifts[:, None, None]
    middles = (centers.min(axis=2, keepdims=True) + centers.max(axis=2, keepdims=True)) / 2
    shifted, steps = (
        (centers - middles) * scales,
        (nodes[-1] - nodes[0]) / (len(nodes) - 1) * scales,
    )
    offsets = steps * (np.arange(RUN) - (RUN - 1) / 2)
    starts = np.arange(0, len(nodes), RUN)[:, None]
    anchors = (nodes[0] - middles) * scales + steps * (starts + (RUN - 1) / 2)
    squares = np.square(anchors - shifted)
    anchor_lift = squares.min(axis=2, keepdims=True) - drifts / 2
    exponents = np.subtract(anchor_lift + HEADROOM, squares, out=squares)
    at_anchors = clamped_exp(exponents, drifts / 2 - HEADROOM)
    factors = at_anchors[:, :, None] * np.exp(2 * offsets.swapaxes(1, 2) * shifted)[:, None]
    lift = anchor_lift + offsets * (2 * anchors + offsets)
    shape = len(centers), RUN * len(starts)
    return (
        factors.reshape(*shape, centers.shape[2])[:, : len(nodes)],
        lift.reshape(shape)[:, : len(nodes)],
    )
