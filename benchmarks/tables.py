"""Fit and score held-out rows of a table with many features, where no grid or lattice helps."""

import argparse
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.common import N_MEMBERS, print_header, print_row, race
from benchmarks.stages import score_held_out
from uncertainty import KDE, Dataset, GenerativeClassifier, KNNDensity, Mixture, fit_ensemble

DENSITIES = {
    "kde": KDE("normal"),
    "kde-t7": KDE("normal", kernel="t7"),
    "mixture": Mixture(2),
    "knn": KNNDensity(),
}


def table(n_rows: int, n_features: int) -> Dataset:
    """Three overlapping classes of two round clusters each."""
    rng = np.random.default_rng(0)
    cluster = np.arange(n_rows) % 6
    centers = rng.standard_normal((6, n_features)) * 3 / n_features**0.5
    return Dataset(centers[cluster] + rng.standard_normal((n_rows, n_features)), cluster % 3)


def measure(estimator: str, source: Dataset) -> list[float]:
    """CPU seconds to fit, and to score the held-out rows."""
    classifier = GenerativeClassifier(DENSITIES[estimator])
    fit = partial(fit_ensemble, source, classifier, n_members=N_MEMBERS, n_jobs=1)
    return list(race({"fit": fit, "held-out": partial(score_held_out, fit())}, rounds=1).values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--estimators", nargs="+", choices=DENSITIES, default=list(DENSITIES))
    parser.add_argument("--features", nargs="+", type=int, default=(8, 64))
    parser.add_argument("--rows", type=int, default=10_000)
    options = parser.parse_args()
    print_header("estimator", "features", "fit", "held-out")
    with threadpool_limits(1):
        for estimator in options.estimators:
            for d in options.features:
                print_row([estimator, d, *measure(estimator, table(options.rows, d))])


if __name__ == "__main__":
    main()
