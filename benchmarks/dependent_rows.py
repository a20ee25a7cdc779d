"""Coverage and the review promise when rows go together: python -m benchmarks.dependent_rows."""

import argparse
from collections.abc import Callable
from itertools import product

import numpy as np
from scipy.signal import lfilter

from uncertainty import Dataset
from uncertainty.arrays import Floats, Ints
from uncertainty.evaluation.promise import Reviewer
from uncertainty.models.forest import forest
from uncertainty.parallel import one_blas_thread

N_ROWS, N_NEW, N_FEATURES, TARGET = 4000, 8000, 4, 0.9
Table = tuple[Floats, Ints, dict[str, Ints]]  # Rows, labels, and what ties them.


def labeled(causes: Floats) -> tuple[Floats, Ints]:
    """The last column is a cause that the table does not show."""
    return causes[:, :-1], (causes[:, 0] + 0.6 * causes[:, -1] > 0).astype(np.intp)


def groups(rng: np.random.Generator, n: int) -> Table:
    """Patients with one to eleven visits, which differ little."""
    who = np.arange(n).repeat(rng.integers(1, 12, n))[:n]
    causes = rng.normal(size=(n, N_FEATURES + 1))[who]
    return *labeled(causes + rng.normal(0, 0.05, causes.shape)), {"groups": who}


def copies(rng: np.random.Generator, n: int) -> Table:
    return *labeled(rng.normal(size=(n // 5, N_FEATURES + 1)).repeat(5, axis=0)), {}


def time(rng: np.random.Generator, n: int) -> Table:
    """Every cause has a correlation of 0.95 with its value a step earlier."""
    shocks = rng.normal(0, (1 - 0.95**2) ** 0.5, (n, N_FEATURES + 1))
    return *labeled(lfilter([1], [1, -0.95], shocks, axis=0)), {"time": np.arange(n)}


def outcome(
    make: Callable[[np.random.Generator, int], Table], seed: int, *, is_known: bool
) -> tuple[float, ...]:
    """The sets' coverage, whether there is a promise, whether it fails, and the share answered."""
    rng = np.random.default_rng(seed)
    (X, y, ties), (new, truth, _) = make(rng, N_ROWS), make(rng, N_NEW)
    table = Dataset(X, y, **ties) if is_known else Dataset(X, y, groups=False)  # type: ignore[arg-type]
    reviewer = Reviewer(table, forest("deep"), accuracy=TARGET, n_members=2, seed=seed)
    (scored,) = reviewer.scorer.score(new, np.arange(N_NEW))
    answered = reviewer.doubt(scored, new)[0] <= reviewer.promise.threshold
    fails = answered.any() and np.mean((scored.predicted_codes == truth)[answered]) < TARGET
    coverage, alarm = scored.sets[np.arange(N_NEW), truth].mean(), reviewer.scorer.shift().alarm
    return coverage, float(answered.any()), float(fails), answered.mean(), alarm


def main() -> None:
    """Print a Markdown table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=60)
    seeds = range(parser.parse_args().runs)
    print("| rows | taken as | coverage | promises | misses | answers | false alarms |")
    print("|---|---|---|---|---|---|---|")
    with one_blas_thread():
        for make, is_known in product((groups, copies, time), (True, False)):
            shares = np.mean([outcome(make, seed, is_known=is_known) for seed in seeds], axis=0)
            cells = " | ".join(f"{one:.1%}" for one in shares)
            print(
                f"| {make.__name__} | {'such' if is_known else 'independent'} | {cells} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
