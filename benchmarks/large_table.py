"""Read, map and score a CSV file with ten features, at full size and at a tenth of it."""

import argparse
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks.common import FOUR_MAPS, print_header, print_row, race
from benchmarks.memory import peak_megabytes
from benchmarks.tables import table
from uncertainty import fit_ensemble, project, read_table
from uncertainty.cli import main as command
from uncertainty.models.catalog import ESTIMATORS, SLOT
from uncertainty.settings import Query

N_FEATURES = 10
TRAINING_ROWS = 2000


def write_table(path: Path, n_rows: int, digits: int) -> None:
    """Three classes with names."""
    source = table(n_rows, N_FEATURES)
    frame = pd.DataFrame(source.X.round(digits), columns=list(source.feature_names))
    frame.assign(kind=[f"class {label}" for label in source.y]).to_csv(path, index=False)


def read(path: Path, rounds: int) -> list[float]:
    """Seconds for `read_table` and for pandas, and their ratio."""
    times = race({"ours": lambda: read_table(path), "pandas": lambda: pd.read_csv(path)}, rounds)
    ours, theirs = times.values()
    return [ours, theirs, ours / theirs]


def read_and_map(path: Path, estimator: str) -> list[float]:
    """Seconds and peak megabytes for the four maps of all rows in their PCA plane."""
    start = process_time()
    with threadpool_limits(1):
        plane = project(read_table(path), "pca")
        classifier = SLOT.read(Query({"estimator": estimator})).build(plane)
        maps = fit_ensemble(plane, classifier).maps()
        for name in set(FOUR_MAPS) & set(maps):
            maps[name]
    return [process_time() - start, peak_megabytes()]


def score(train: Path, new: Path) -> list[float]:
    """Seconds and peak megabytes for the command."""
    start, messages = process_time(), StringIO()
    with threadpool_limits(1), redirect_stdout(messages), redirect_stderr(messages):
        status = command(["score", str(train), str(new), "--out", str(new.with_name("out.csv"))])
    if status:
        raise RuntimeError(messages.getvalue())
    return [process_time() - start, peak_megabytes()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", nargs="+", type=int, default=(10_000, 100_000))
    parser.add_argument("--digits", type=int, default=6, help="decimals in the file")
    parser.add_argument("--rounds", type=int, default=9, help="runs per reader")
    parser.add_argument("--estimators", nargs="*", choices=ESTIMATORS, default=("kde", "mixture"))
    options = parser.parse_args()
    # Each step has a fresh process, and this one stays small, since a child inherits its peak.
    pool = ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1)
    print_header("task", "rows", "seconds", "pandas' seconds", "ratio", "peak MB")
    with TemporaryDirectory() as folder, pool:
        train, path = Path(folder, "train.csv"), Path(folder, "table.csv")
        write_table(train, TRAINING_ROWS, options.digits)
        for n in options.rows:
            pool.submit(write_table, path, n, options.digits).result()
            print_row(["read", n, *pool.submit(read, path, options.rounds).result(), ""])
            for estimator in options.estimators:
                seconds, peak = pool.submit(read_and_map, path, estimator).result()
                print_row([f"map, {estimator}", n, seconds, "", "", round(peak)])
            seconds, peak = pool.submit(score, train, path).result()
            print_row(["score", n, seconds, "", "", round(peak)])


if __name__ == "__main__":
    main()
