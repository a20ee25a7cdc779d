"""`score` with no flags against two plain models: python -m benchmarks.mixed_tables [FILE …]."""

import argparse
import contextlib
import io
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from uncertainty import read_table
from uncertainty.cli import main as command

FOLDS = StratifiedKFold(3, shuffle=True, random_state=0)


def generated(n: int, rule: str) -> pd.DataFrame:
    """Eight numbers and four categories, with a tenth of the cells missing."""
    rng = np.random.default_rng(0)
    x, levels = rng.normal(size=(n, 8)), rng.integers([2, 4, 6, 12], size=(n, 4))
    margin = x[:, 0] + x[:, 1] - x[:, 2] + (levels[:, 1] == 0) - levels[:, 3] / 6 + 0.7
    if rule == "crossed":
        margin = 2 * x[:, 0] * (2 * levels[:, 0] - 1) + x[:, 1] ** 2 - 1
    words = pd.DataFrame(levels).add_prefix("c").map("v{}".format)
    table = pd.DataFrame(x.round(3)).add_prefix("x").join(words).mask(rng.random((n, 12)) < 0.1)
    return table.assign(label=np.where(margin + rng.normal(0, 0.5, n) > 0, "yes", "no"))


def _tables(paths: list[Path], sizes: list[int]) -> Iterator[tuple[str, pd.DataFrame]]:
    for table in map(read_table, paths):
        features = pd.DataFrame(table.X, columns=list(table.feature_names))
        yield table.title, features.assign(label=table.y.astype(str))
    for n in sizes:
        yield from ((rule, generated(n, rule)) for rule in ("linear", "crossed"))


def peer(model: BaseEstimator, table: pd.DataFrame) -> tuple[float, float]:
    """Its cross-validated accuracy, and the seconds that this takes."""
    numbers = (
        make_pipeline(SimpleImputer(), StandardScaler()),
        make_column_selector(dtype_include="number"),
    )
    encoder = make_column_transformer(
        numbers, remainder=OneHotEncoder(handle_unknown="ignore"), sparse_threshold=0
    )
    start, rows = time.perf_counter(), table.drop(columns="label")
    accuracy = cross_val_score(make_pipeline(encoder, model), rows, table["label"], cv=FOLDS).mean()
    return accuracy, time.perf_counter() - start


def scored(train: pd.DataFrame, new: pd.DataFrame) -> tuple[float, float]:
    """The share of all new rows that are right, and the seconds from file to file."""
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        train.to_csv("train.csv", index=False)
        new.to_csv("new.csv", index=False)
        start = time.perf_counter()
        with contextlib.redirect_stdout(said := io.StringIO()), contextlib.redirect_stderr(said):
            if command(["score", "train.csv", "new.csv", "--out", "out.csv"]):
                raise RuntimeError(said.getvalue())
        seconds, out = time.perf_counter() - start, pd.read_csv("out.csv", dtype=str)
    return (out["prediction"] == out["label"]).mean(), seconds


def main() -> None:
    """Print a Markdown table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="tables of your own")
    parser.add_argument(
        "--rows", nargs="*", type=int, default=[1000, 10_000], help="of made-up ones"
    )
    given = parser.parse_args()
    print("| table | rows | `score` | forest | logistic | seconds | times the forest's |")
    print("|---|---|---|---|---|---|---|")
    for name, table in _tables(given.files, given.rows):
        parts = FOLDS.split(table, table["label"])
        ours = np.mean([scored(table.iloc[train], table.iloc[new])[0] for train, new in parts])
        seconds = scored(table, table)[1]
        forest, its_seconds = peer(RandomForestClassifier(random_state=0), table)
        linear = peer(LogisticRegression(max_iter=2000), table)[0]
        cells = f"{ours:.3f} | {forest:.3f} | {linear:.3f} | {seconds:.1f}"
        print(f"| {name} | {len(table):,} | {cells} | {seconds / its_seconds:.1f} |", flush=True)


if __name__ == "__main__":
    main()
