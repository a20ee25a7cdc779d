"""The `maps` and `score` commands for each estimator, at a usual size and at ten times that."""

import argparse
import contextlib
import io
import tempfile
import time
from pathlib import Path

import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks.common import print_header, print_row
from benchmarks.tables import table
from uncertainty.cli import main as run_command
from uncertainty.models.catalog import ESTIMATORS

# The other networks grow as the plain one does, and HMC and the Gaussian process are slow.
USUAL = [
    "auto",
    "mixture",
    "kde",
    "adaptive-kde",
    "knn",
    "gaussian",
    "logistic",
    "forest",
    "boosting",
    "network",
]


def write_table(path: Path, n_rows: int, n_features: int) -> str:
    source = table(n_rows, n_features)
    frame = pd.DataFrame(source.X).add_prefix("x").assign(label=[f"c{one}" for one in source.y])
    frame.to_csv(path, index=False, float_format="%.5f")
    return str(path)


def seconds(*arguments: str) -> float:
    """The CPU time of a whole command, from reading to writing, without the imports."""
    said, start = io.StringIO(), time.process_time()
    with contextlib.redirect_stdout(said), contextlib.redirect_stderr(said):
        status = run_command(arguments)
    if status:
        raise SystemExit(said.getvalue())
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--estimators", nargs="+", choices=ESTIMATORS, default=USUAL)
    parser.add_argument("--commands", nargs="+", default=["maps", "score"])
    parser.add_argument("--rows", type=int, default=2000, help="the usual number of training rows")
    parser.add_argument("--features", type=int, default=8)
    parser.add_argument("--new-rows", type=int, default=1000, help="the rows that score is given")
    parser.add_argument("--rows-only", action="store_true", help="skip the wider table")
    given = parser.parse_args()
    n, d = given.rows, given.features
    shapes = [(n, d), (10 * n, d), (n, 10 * d)][: 2 if given.rows_only else 3]
    print_header("estimator", "command", *(f"{rows:,} × {columns}" for rows, columns in shapes))
    with tempfile.TemporaryDirectory() as name, threadpool_limits(1):
        folder = Path(name)
        files = [
            (
                write_table(folder / f"train-{number}.csv", rows, columns),
                write_table(folder / f"new-{number}.csv", given.new_rows, columns),
            )
            for number, (rows, columns) in enumerate(shapes)
        ]
        seconds("maps", "iris", "--members", "2", "--out", str(folder / "warm-up.npz"))
        for estimator in given.estimators:
            for command in given.commands:
                times = []
                for train, new in files:
                    out = folder / ("maps.npz" if command == "maps" else "scores.csv")
                    inputs = [train] if command == "maps" else [train, new]
                    flags = "--estimator", estimator, "--out", str(out)
                    times.append(seconds(command, *inputs, *flags))
                    out.unlink()
                ratios = (f"{one:.2f} ({one / times[0]:.1f} ×)" for one in times[1:])
                print_row([estimator, command, f"{times[0]:.2f}", *ratios])


if __name__ == "__main__":
    main()
