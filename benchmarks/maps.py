"""Fit plus the four maps, beside other libraries on the same training sets and cores."""

import time
from collections.abc import Callable, Sequence
from functools import partial

from joblib import cpu_count
from threadpoolctl import threadpool_limits

from benchmarks.common import command_line, fit, fit_and_map, print_header, print_row, race
from benchmarks.peers import PEERS, four_maps

# An untimed run of this size starts joblib's processes, and lets them import what they need.
REHEARSAL_SIZE = 250


def compare(
    estimators: Sequence[str], n: int, *, skip: Sequence[str], rounds: int, n_jobs: int
) -> None:
    """Print a row per peer. An estimator without a peer is set against our plain KDE."""
    training_sets = fit("kde", n).training_sets
    rehearsal = fit("kde", REHEARSAL_SIZE).training_sets[: 2 * n_jobs]
    contenders: dict[str, Callable[[], object]] = {}
    for estimator in estimators:
        contenders[estimator] = partial(fit_and_map, estimator, n, n_jobs)
        fit_and_map(estimator, REHEARSAL_SIZE, n_jobs)
        for name, peer in PEERS.get(estimator, {}).items():
            if name not in skip:
                contenders[name] = partial(four_maps, peer, training_sets, n_jobs)
                four_maps(peer, rehearsal, n_jobs)
    # CPU time ignores other load, but would miss joblib's worker processes.
    seconds = race(contenders, rounds, time.process_time if n_jobs == 1 else time.perf_counter)
    for estimator in estimators:
        ours = seconds[estimator]
        rivals = [name for name in PEERS.get(estimator, ["kde"]) if name in seconds]
        for name in rivals:
            print_row([estimator, n, ours, name, seconds[name], seconds[name] / ours])
        if not rivals:
            print_row([estimator, n, ours, "", "", ""])


def main() -> None:
    parser = command_line(__doc__)
    names = [name for peers in PEERS.values() for name in peers]
    parser.add_argument("--skip", nargs="+", choices=names, default=[], help="peers to leave out")
    parser.add_argument(
        "--jobs", type=int, default=cpu_count(), help="cores for each contender (default: all)"
    )
    options = parser.parse_args()
    print_header("estimator", "N", "seconds", "against", "its seconds", "times as fast")
    with threadpool_limits(1):
        for n in options.sizes:
            compare(
                options.estimators, n, skip=options.skip, rounds=options.rounds, n_jobs=options.jobs
            )


if __name__ == "__main__":
    main()
