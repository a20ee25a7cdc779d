"""Whether a promised accuracy is kept: python -m benchmarks.promise [--runs N]."""

import argparse
from collections.abc import Callable
from functools import partial

import numpy as np

from uncertainty import Dataset, GaussianClassifier, load_scenario
from uncertainty.arrays import Bools, Floats, Labels
from uncertainty.evaluation.promise import Reviewer
from uncertainty.parallel import one_blas_thread
from uncertainty.rejection import threshold_for

SCENARIO, TARGET, N_NEW = load_scenario("three-in-a-row"), 0.95, 4000
Outcome = tuple[bool, float, float]  # A miss, the share answered, and the best threshold's share.


def sample(n: int, seed: int, purpose: int) -> tuple[Floats, Labels]:
    """Independent rows, where a scenario's own samples are stratified."""
    rng = np.random.default_rng([seed, purpose])
    codes = rng.choice(len(SCENARIO.classes), n, p=SCENARIO.priors)
    return SCENARIO.points_of(codes, rng), SCENARIO.classes[codes]


def outcome(doubt: Floats, chance_right: Floats, answered: Bools) -> Outcome:
    accuracy = np.cumsum(chance_right[np.argsort(doubt)]) / np.arange(1, len(doubt) + 1)
    best = (np.flatnonzero(accuracy >= TARGET).max(initial=-1) + 1) / len(doubt)
    return bool(answered.any() and chance_right[answered].mean() < TARGET), answered.mean(), best


def of_function(n: int, seed: int) -> Outcome:
    """`threshold_for` on ``n`` rows, for the classifier that knows the truth."""
    X, y = sample(n, seed, 0)
    p, new = SCENARIO.predict_proba(X), SCENARIO.predict_proba(sample(10 * N_NEW, seed, 1)[0])
    found = threshold_for(
        1 - p.max(axis=1), SCENARIO.classes[p.argmax(axis=1)] == y, accuracy=TARGET
    )
    doubt = 1 - new.max(axis=1)
    return outcome(doubt, 1 - doubt, doubt <= found.threshold)


def of_command(n: int | None, seed: int) -> Outcome:
    """`score`, short of its files, on a table of ``n`` rows or on the scenario itself."""
    source = Dataset(*sample(n, seed, 0)) if n else SCENARIO
    reviewer = Reviewer(source, GaussianClassifier(), accuracy=TARGET, n_members=5, seed=seed)
    X = sample(N_NEW, seed, 1)[0]
    (scored,) = reviewer.scorer.score(X, np.arange(N_NEW))
    chance_right = SCENARIO.predict_proba(X)[np.arange(N_NEW), scored.predicted_codes]
    answered = np.array(reviewer.why(scored, X)) == ""
    return outcome(1 - scored.probabilities.max(axis=1), chance_right, answered)


SETTINGS: dict[str, Callable[[int], Outcome]] = {
    "`threshold_for`, 150 rows": partial(of_function, 150),
    "`threshold_for`, 2,000 rows": partial(of_function, 2000),
    "`score`, a table of 150 rows": partial(of_command, 150),
    "`score`, a table of 2,000 rows": partial(of_command, 2000),
    "`score`, the scenario itself": partial(of_command, None),
}


def main() -> None:
    """Print a Markdown table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=400)
    seeds = range(parser.parse_args().runs)
    print("| setting | promises | misses | answers | of the best |\n|---|---|---|---|---|")
    with one_blas_thread():
        for title, run in SETTINGS.items():
            missed, answered, best = np.array([run(seed) for seed in seeds]).T
            shares = (
                (answered > 0).mean(),
                missed.mean(),
                answered.mean(),
                answered.sum() / best.sum(),
            )
            print(f"| {title} | {' | '.join(f'{one:.1%}' for one in shares)} |", flush=True)


if __name__ == "__main__":
    main()
