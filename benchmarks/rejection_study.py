"""What all levels of α cost beside one fit and scoring: python -m benchmarks.rejection_study.

It fails if a study takes over twice as long as fitting the default KDE and scoring the same points.
"""

import sys
import time
from collections.abc import Callable

import numpy as np

from uncertainty import KDE, CautiousClassifier, GenerativeClassifier, Scenario, load_scenario
from uncertainty.evaluation.rejection.study import RejectionStudy, rejection_study
from uncertainty.parallel import one_blas_thread

SIZES = ((400, 400), (2000, 2000), (8000, 4000))
REPEATS = 30
MOST_RATIO = 2.0


def best_seconds(*jobs: Callable[[], object]) -> list[float]:
    """Each job's least CPU time. They take turns, so that a busy spell slows all alike."""
    best = [float("inf")] * len(jobs)
    for _ in range(REPEATS):
        for index, job in enumerate(jobs):
            start = time.process_time()
            job()
            best[index] = min(best[index], time.process_time() - start)
    return best


def compare(scenario: Scenario, n_train: int, n_test: int) -> list[float]:
    """Seconds for the study, for a bare fit and scoring of its points, and for a single level."""

    def study() -> RejectionStudy:
        return rejection_study(
            scenario, GenerativeClassifier(KDE()), n_train=n_train, n_test=n_test
        )

    def fit_and_score() -> object:
        model = GenerativeClassifier(KDE()).fit(split.fitting.X, split.fitting.y)
        return model.class_log_density(points)

    def single_level() -> object:
        return CautiousClassifier(GenerativeClassifier(KDE())).fit(X, y).predict_set(split.test.X)

    X, y = scenario.sample(n_train)
    split = study()
    points = np.concatenate([split.fitting.X, split.calibration.X, split.test.X])
    return best_seconds(study, fit_and_score, single_level)


def main() -> int:
    """Print a Markdown table."""
    print("| training / test points | study | fit and scoring | ratio | one level | ratio |")
    print("|---" * 6 + "|")
    ratios = []
    with one_blas_thread():
        for n_train, n_test in SIZES:
            whole, bare, single = compare(load_scenario("new-class"), n_train, n_test)
            ratios.append(whole / bare)
            others = " | ".join(f"{t * 1000:.1f} ms | {whole / t:.2f}" for t in (bare, single))
            print(f"| {n_train:,} / {n_test:,} | {whole * 1000:.1f} ms | {others} |")
    return int(max(ratios) > MOST_RATIO)


if __name__ == "__main__":
    sys.exit(main())
