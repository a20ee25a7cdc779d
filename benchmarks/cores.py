"""What n_jobs=2 gains against n_jobs=1, by the wall clock."""

import time
from collections.abc import Callable
from functools import partial
from itertools import product

import numpy as np
import psutil
from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits

from benchmarks.common import command_line, fit_and_map, print_header, print_row
from benchmarks.stages import all_stages

Task = Callable[[int], object]  # It takes n_jobs.
TASKS = {"fit and maps": fit_and_map, "with held-out": all_stages}

# Other load takes the second core away, so a run counts only if that stayed below this many cores.
MOST_OTHER_LOAD = 0.1
TRIES_PER_ROUND = 4
TICK = 0.01  # The machine counts CPU time in steps of so many seconds.


def two_products(n_jobs: int) -> object:
    """A control that needs no interpreter, and so shows the most that the machine gives."""
    matrix = np.ones((1500, 1500))
    return Parallel(n_jobs, prefer="threads")(delayed(np.matmul)(matrix, matrix) for _ in range(2))


def busy_seconds() -> float:
    """The CPU time that all other processes have used."""
    machine = psutil.cpu_times()
    return machine.user + machine.system - time.process_time()


def undisturbed_seconds(task: Task, n_jobs: int) -> float | None:
    """The time of one run, unless another process got in the way."""
    others, start = busy_seconds(), time.perf_counter()
    task(n_jobs)
    seconds = time.perf_counter() - start
    return seconds if busy_seconds() - others <= MOST_OTHER_LOAD * seconds + TICK else None


def measure(task: Task, rounds: int) -> list[object]:
    """The best time on one core and on two, and their ratio."""
    pairs: list[tuple[float, float]] = []
    for _ in range(TRIES_PER_ROUND * rounds):
        if len(pairs) == rounds:
            break
        if (two := undisturbed_seconds(task, 2)) and (one := undisturbed_seconds(task, 1)):
            pairs.append((one, two))
    if not pairs:
        return ["", "", "the machine was never idle"]
    best_one, best_two = map(min, zip(*pairs, strict=True))
    return [best_one, best_two, best_one / best_two]


def main() -> None:
    options = command_line(__doc__).parse_args()
    print_header("estimator", "N", "task", "n_jobs=1", "n_jobs=2", "gain")
    with threadpool_limits(1):
        print_row(["two matrix products", "", "", *measure(two_products, options.rounds)])
        for estimator, n, name in product(options.estimators, options.sizes, TASKS):
            task = partial(TASKS[name], estimator, n)
            print_row([estimator, n, name, *measure(task, options.rounds)])


if __name__ == "__main__":
    main()
