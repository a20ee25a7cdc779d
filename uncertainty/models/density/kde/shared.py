"""The sums of many members at arbitrary points, from kernels that are computed once."""

import numpy as np

from uncertainty.arrays import Floats, Ints, exp_below_max, log_sum_exp
from uncertainty.models.density.kde.kernels import KernelSum
from uncertainty.models.density.kde.points import (
    LEAST_QUICK_EXPONENT,
    TOLERANCE,
    blocks,
    expansion,
    exponents_by_differences,
    in_blocks,
)

# Far kernels are measured against the tenth largest, since a member may lack the first few.
RANK, SPARE_NATS = 10, 4.0


def log_sums_at(
    kernels: KernelSum,
    weights: Floats,
    queries: Floats,
    own: Ints | None = None,
    tolerance: float = TOLERANCE,
) -> Floats:
    """ln S for each row of ``weights``, (members, queries). No row depends on the others.

    Each query may have a kernel of its ``own``, which is left out. A member that lacks it gets 0.
    """
    n, slack = len(kernels.points), -np.log(tolerance)
    sums, lost = np.zeros((len(weights), len(queries))), np.zeros(len(queries))
    tops, reach = np.zeros(len(queries)), slack + np.log(n) + SPARE_NATS
    with np.errstate(over="ignore", invalid="ignore", divide="ignore"):
        terms, features, near = expansion(kernels, queries)
        for rows, columns, bounds in blocks(terms, features, near, reach, RANK):
            exponents = terms.exponents(features.take(rows, axis=0), columns)
            chosen = weights if columns is None else weights.take(columns, axis=1)
            if own is not None:
                # A query's own kernel is at its peak there, so it is never skipped.
                places = own[rows] if columns is None else columns.searchsorted(own[rows])
                exponents[np.arange(len(rows)), places] = -np.inf
            tops[rows] = exp_below_max(exponents, 1, LEAST_QUICK_EXPONENT)[:, 0]
            lost[rows] = -np.inf if bounds is None else bounds
            # One product for all members would make the last bits depend on the batch.
            sums[:, rows] = (exponents @ chosen[..., None])[..., 0]
        sums = np.log(sums) + tops
        lost = np.maximum(lost, tops + LEAST_QUICK_EXPONENT) + slack
        is_done = sums > lost + np.log(weights.sum(axis=1, keepdims=True))
        if own is not None:
            lacks = weights.take(own, axis=1) == 0
            sums[lacks], is_done[lacks] = 0.0, True
        members, places = np.nonzero(~is_done)
        for pairs in in_blocks(np.arange(len(places)), n):
            member, place = members[pairs], places[pairs]
            exponents = exponents_by_differences(kernels, queries[place]) + np.log(weights[member])
            if own is not None:
                exponents[np.arange(len(place)), own[place]] = -np.inf
            sums[member, place] = log_sum_exp(exponents, axis=1)
    return sums
