"""What the benchmarks share: the task, the stopwatch and the report."""

import argparse
import os
import platform
import time
from collections.abc import Callable, Iterable, Mapping
from importlib.metadata import version
from statistics import median

from sklearn.base import BaseEstimator

from uncertainty import (
    KDE,
    GenerativeClassifier,
    Grid,
    KNNDensity,
    Mixture,
    fit_ensemble,
    load_scenario,
)
from uncertainty.arrays import Floats
from uncertainty.ensemble import Ensemble

SCENARIO = load_scenario("six-three-one")
GRID = Grid((-12, 12), (-9, 15), (128, 128))
N_MEMBERS = 25
SIZES = (250, 5000)
FOUR_MAPS = ("expected_entropy", "jsd", "dirichlet_entropy", "log_count_density")
BANDWIDTH = 0.5
NEIGHBORS = 9
COMPONENTS = {group.name: len(group.components) for group in SCENARIO.groups}
DENSITIES: dict[str, BaseEstimator | dict[str, BaseEstimator]] = {
    "kde": KDE(BANDWIDTH),
    "kde-adaptive": KDE(BANDWIDTH, adaptive=0.5),
    "kde-cv": KDE("cv"),
    "kde-narrow": KDE(0.1),
    "kde-t7": KDE(BANDWIDTH, kernel="t7"),
    "mixture": {label: Mixture(count) for label, count in COMPONENTS.items()},
    "knn": KNNDensity(NEIGHBORS),
}
# A contender that has used this many seconds is not run again.
ENOUGH_SECONDS = 10.0


def fit(estimator: str, n: int, *, seed: int = 0, n_jobs: int = 1) -> Ensemble:
    """The benchmarks' ensemble for one of `DENSITIES`."""
    classifier = GenerativeClassifier(DENSITIES[estimator])
    return fit_ensemble(
        SCENARIO, classifier, n_train=n, n_members=N_MEMBERS, seed=seed, n_jobs=n_jobs
    )


def fit_and_map(estimator: str, n: int, n_jobs: int = 1) -> dict[str, Floats]:
    """The timed task: draw the training sets, fit the members, and compute the four maps."""
    maps = fit(estimator, n, n_jobs=n_jobs).maps(GRID)
    return {name: maps[name] for name in FOUR_MAPS}


def race(
    contenders: Mapping[str, Callable[[], object]],
    rounds: int,
    clock: Callable[[], float] = time.process_time,
) -> dict[str, float]:
    """Each contender's median seconds. They take turns, so that other load hits all alike."""
    times: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(rounds):
        for name, run in contenders.items():
            if sum(times[name]) < ENOUGH_SECONDS:
                start = clock()
                run()
                times[name].append(clock() - start)
    return {name: median(seconds) for name, seconds in times.items()}


def command_line(description: str | None, *, timed: bool = True) -> argparse.ArgumentParser:
    """The options that narrow a benchmark down."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--estimators", nargs="+", choices=DENSITIES, default=list(DENSITIES))
    parser.add_argument("--sizes", nargs="+", type=int, default=SIZES)
    if timed:
        parser.add_argument("--rounds", type=int, default=7, help="runs per contender")
    return parser


def print_header(*columns: str) -> None:
    """Name the machine, and start a Markdown table."""
    libraries = ", ".join(f"{name} {version(name)}" for name in ("numpy", "scipy", "scikit-learn"))
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    print(f"{libraries}\n")
    print_row(columns)
    print_row("---" for _ in columns)


def print_row(cells: Iterable[object]) -> None:
    """One row of the table, with numbers to three digits."""
    texts = (f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells)
    print(f"| {' | '.join(texts)} |", flush=True)
