"""Densities and rejection rules on the Fashion-MNIST features: python -m benchmarks.images."""

import argparse

import numpy as np
from sklearn.model_selection import cross_val_score

from benchmarks.common import print_header, print_row
from uncertainty import (
    KDE,
    Dataset,
    GaussianClassifier,
    GenerativeClassifier,
    KNNDensity,
    Mixture,
    load_dataset,
)
from uncertainty.data.sampling import Stream, random_stream
from uncertainty.evaluation.rejection.study import RejectionStudy, rejection_study
from uncertainty.parallel import one_blas_thread

# The dashboard's default settings, so nothing is tuned to these features.
CLASSIFIERS = {
    "QDA": GaussianClassifier(),
    "mixture": GenerativeClassifier(Mixture("auto")),
    "fixed KDE": GenerativeClassifier(KDE()),
    "adaptive KDE": GenerativeClassifier(KDE(adaptive=0.8)),
    "kNN": GenerativeClassifier(KNNDensity()),
}
RULES = {"density": "density", "entropy": "aleatoric", "both combined": "both"}
REJECTED = 0.2
ALPHA = 0.1
FOLDS = 3


def best_density(table: Dataset, seed: int) -> str:
    """The most accurate in cross-validation on the fitting rows of that seed's study alone."""
    train = table.split(None, None, seed)[0]
    fitting = train.set_aside(0.5, random_stream(seed, Stream.CALIBRATION))[0]
    X, y = table.encoding_of(fitting.X, fitting.codes).units.points(fitting.X), fitting.y
    scores = {name: cross_val_score(c, X, y, cv=FOLDS).mean() for name, c in CLASSIFIERS.items()}
    return max(scores, key=scores.__getitem__)


def accuracies(study: RejectionStudy) -> list[float]:
    """With nothing rejected, and then under each rule."""
    kept = [float(study.rules[rule].accuracy_at(REJECTED)) for rule in RULES.values()]
    return [float(study.correct.mean()), *kept]


def _print_accuracies(name: str, studies: list[RejectionStudy]) -> None:
    columns = np.array([accuracies(study) for study in studies]).T
    print_row([name, *(f"{c.mean():.3f} ({c.min():.3f}–{c.max():.3f})" for c in columns)])


def _print_coverage(studies: list[RejectionStudy]) -> None:
    level = studies[0].alphas.tolist().index(ALPHA)
    observed = np.array([study.coverage.observed[:, level] for study in studies])
    errors = np.array([study.coverage.standard_error[:, level] for study in studies])
    means = observed.mean(axis=0)
    print(
        f"Coverage at α = {ALPHA}: the classes' means are {means.min():.3f} to {means.max():.3f}. "
        f"Single splits give {observed.min():.3f} to {observed.max():.3f}, with a standard "
        f"deviation of {observed.std():.3f} where sampling predicts {errors.mean():.3f}."
    )


def main() -> None:
    """Print a Markdown table of means over splits, each with its range."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--splits", type=int, default=20)
    seeds, table = range(parser.parse_args().splits), load_dataset("fashion-mnist")
    print_header("density", "none rejected", *(f"{REJECTED:.0%} by {rule}" for rule in RULES))
    studies = {}
    with one_blas_thread():
        for name, classifier in CLASSIFIERS.items():
            studies[name] = [rejection_study(table, classifier, seed=seed) for seed in seeds]
            _print_accuracies(name, studies[name])
        winners = [best_density(table, seed) for seed in seeds]
    chosen = [studies[name][seed] for seed, name in enumerate(winners)]
    _print_accuracies("best on the fitting rows", chosen)
    print("\nChosen:", ", ".join(f"{name} {winners.count(name)}" for name in CLASSIFIERS))
    _print_coverage(chosen)


if __name__ == "__main__":
    main()
