"""The KDE's time beside the least that its arithmetic takes on this processor."""

import argparse
from collections.abc import Callable
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.common import (
    GRID,
    N_MEMBERS,
    SCENARIO,
    SIZES,
    fit_and_map,
    print_header,
    print_row,
    race,
)
from uncertainty.models.density.kde.factors import LONGEST_RUN

SIDE = 1024
REPEATS = 64


def measure(n: int, rounds: int) -> list[float]:
    """The peak rates, the time they allow for the task, and the time it takes."""
    rng = np.random.default_rng(0)
    matrix, values = rng.random((SIDE, SIDE)), rng.uniform(2, 50, 2**14)
    product, result = np.empty_like(matrix), np.empty_like(values)
    contenders: dict[str, Callable[[], object]] = {
        "product": lambda: np.matmul(matrix, matrix, out=product),
        "exp": lambda: [np.exp(values, out=result) for _ in range(REPEATS)],
        "kde": partial(fit_and_map, "kde", n),
    }
    seconds = race(contenders, rounds)
    per_multiply_add = seconds["product"] / SIDE**3
    per_exp = seconds["exp"] / (REPEATS * len(values))

    cells, n_classes = GRID.shape[0] * GRID.shape[1], len(SCENARIO.classes)
    distinct = (1 - np.exp(-1)) * n  # The points that a bootstrap member has.
    products = N_MEMBERS * distinct * cells * per_multiply_add
    for_factors = n * sum(side / LONGEST_RUN + LONGEST_RUN for side in GRID.shape)
    # A logarithm per class, which costs about the same; then an exp per class, and the entropy's.
    for_cells = cells * (2 * n_classes + 1)
    exponentials = (for_factors + N_MEMBERS * for_cells) * per_exp
    share = (products + exponentials) / seconds["kde"]
    return [2e-9 / per_multiply_add, per_exp * 1e9, products, exponentials, seconds["kde"], share]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=9)
    rounds = parser.parse_args().rounds
    print_header("N", "GFLOP/s", "ns per exp", "products", "exponentials", "measured", "share")
    with threadpool_limits(1):
        for n in SIZES:
            print_row([n, *measure(n, rounds)])


if __name__ == "__main__":
    main()
