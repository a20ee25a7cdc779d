"""How often the shift alarm fires: python -m benchmarks.shift_power [--runs N]."""

import argparse
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from sklearn.base import BaseEstimator

from benchmarks.common import print_header, print_row
from uncertainty import (
    KDE,
    CautiousClassifier,
    Component,
    GaussianClassifier,
    GenerativeClassifier,
    Group,
    Scenario,
    load_scenario,
)
from uncertainty.parallel import one_blas_thread

N_TEST = 4000
RARE_CENTERS = {"apart from the others": (-7.5, 0), "two spreads from class A": (-3.5, 0)}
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


def rare_conditions(center: tuple[float, float]) -> dict[str, Scenario]:
    """Two blobs and a third class, of which 2,012 training points hold 12."""
    blobs = load_scenario("two-blobs")

    def with_rare(prior: float) -> Scenario:
        common = (replace(group, prior=1000) for group in blobs.groups)
        return replace(blobs, groups=(*common, Group("rare", (Component(center),), prior)))

    return {
        "no shift": with_rare(12),
        "it is 5%": with_rare(2000 / 19),
        "it is 50%": with_rare(2000),
        "10% new": with_rare(12).with_unseen(center=(0, 8)),
    }


def alarms(
    trained: Scenario, tested: Iterable[Scenario], classifier: BaseEstimator, n: int, seed: int
) -> list[bool]:
    """One fit, tested under each condition."""
    model = CautiousClassifier(classifier, random_state=seed).fit(*trained.sample(n, seed))
    return [model.detect_shift(one.sample_test(N_TEST, seed)[0]).alarm for one in tested]


def main() -> None:
    """Print two Markdown tables."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=500)
    seeds = range(parser.parse_args().runs)

    def rates(tested: dict[str, Scenario], classifier: BaseEstimator, n: int) -> list[str]:
        runs = [alarms(tested["no shift"], tested.values(), classifier, n, seed) for seed in seeds]
        return [f"{rate:.1%}" for rate in np.mean(runs, axis=0)]

    with one_blas_thread():
        tested = conditions(load_scenario("new-class"))
        print_header("model", "training points", *tested)
        for name, classifier, n_train in SETTINGS:
            print_row([name, f"{n_train:,}", *rates(tested, classifier, n_train)])
        print_header("the rare class lies", *rare_conditions((0, 0)))
        for place, center in RARE_CENTERS.items():
            print_row([place, *rates(rare_conditions(center), GaussianClassifier(), 2012)])


if __name__ == "__main__":
    main()
