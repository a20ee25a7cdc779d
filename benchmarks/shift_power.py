"""How often the shift alarm fires on `new-class`: python -m benchmarks.shift_power [--runs N]."""

import argparse
from dataclasses import replace

import numpy as np
from sklearn.base import BaseEstimator

from uncertainty import (
    KDE,
    CautiousClassifier,
    GaussianClassifier,
    GenerativeClassifier,
    Scenario,
    load_scenario,
)
from uncertainty.ensemble.parallel import one_blas_thread

N_TEST = 4000
SETTINGS = [
    ("QDA", GaussianClassifier(), 8000),
    ("QDA", GaussianClassifier(), 2000),
    ("QDA", GaussianClassifier(), 400),
    ("KDE", GenerativeClassifier(KDE()), 8000),
]


def conditions(scenario: Scenario) -> dict[str, Scenario]:
    """What the test points are drawn from, by column title."""
    plain = scenario.with_unseen(share=0)
    # B overlaps least with the others, so its misses are most often empty sets.
    mostly_b = tuple(replace(g, prior=97 if g.name == "B" else 1) for g in plain.groups)
    return {
        "no shift": plain,
        "97% class B": replace(plain, groups=mostly_b),
        **{f"{share:.0%} new": scenario.with_unseen(share=share) for share in (0.01, 0.03, 0.1)},
        "10% new, at (0, 0)": scenario.with_unseen(center=(0, 0)),
    }


def alarms(scenario: Scenario, classifier: BaseEstimator, n_train: int, seed: int) -> list[bool]:
    """One fit, tested under each condition."""
    model = CautiousClassifier(classifier, random_state=seed).fit(*scenario.sample(n_train, seed))
    samples = (one.sample_test(N_TEST, seed)[0] for one in conditions(scenario).values())
    return [model.detect_shift(X).alarm for X in samples]


def main() -> None:
    """Print a Markdown table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=500)
    seeds = range(parser.parse_args().runs)
    scenario = load_scenario("new-class")
    titles = ["model", "training points", *conditions(scenario)]
    print(f"| {' | '.join(titles)} |\n{'|---' * len(titles)}|")
    with one_blas_thread():
        for name, classifier, n_train in SETTINGS:
            rates = np.mean([alarms(scenario, classifier, n_train, seed) for seed in seeds], axis=0)
            cells = " | ".join(f"{rate:.1%}" for rate in rates)
            print(f"| {name} | {n_train:,} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
