"""Peak resident memory of a fresh process that fits, maps and scores held-out points."""

import resource
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from benchmarks.common import command_line, print_header, print_row
from benchmarks.stages import all_stages


def peak_megabytes() -> float:
    """The most memory that this process has held so far."""
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak * (1 if sys.platform == "darwin" else 1024) / 1e6


def before_and_after(estimator: str, n: int) -> tuple[float, float]:
    before = peak_megabytes()
    all_stages(estimator, n, n_jobs=2)
    return before, peak_megabytes()


def main() -> None:
    options = command_line(__doc__, timed=False).parse_args()
    print_header("estimator", "N", "MB after imports", "peak MB")
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for estimator in options.estimators:
            for n in options.sizes:
                print_row([estimator, n, *pool.submit(before_and_after, estimator, n).result()])


if __name__ == "__main__":
    main()
