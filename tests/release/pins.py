"""What these tests share: the files, a command's output, and the comparison with the record.

Each test module has `CASES`, name → a function that observes the product. `record.py` wrote what
they gave in the release to `recorded/`. Where a default has changed since, a case takes the upgrade
step of `CHANGELOG.md`.
"""

import io
import json
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from tests.support import assert_close
from uncertainty.cli import main

FILES, RECORDED = (Path(__file__).parent / name for name in ("files", "recorded"))
SCENARIO, TABLE = FILES / "scenario.toml", FILES / "table.csv"

# The upgrade step for the gap in its last row: without a label, that row is dropped as it was.
_FOLDER = TemporaryDirectory()
WITHOUT_GAP = Path(_FOLDER.name, TABLE.name)
WITHOUT_GAP.write_bytes(TABLE.read_bytes().replace(b",,apple", b",,"))

DRAWN = 1e-9  # Values are recorded to ten digits.
EXACT = 1e-6  # Room for another processor's rounding.
COUNTED = 1e-3  # That rounding may swap two ranked points, or stop a calibrator a step sooner.


class Relative(float):
    """A tolerance as a share of the recorded value, however small that is."""


REFITTED = Relative(0.05)  # Rounding may lead EM or a network to another fit.


def scored(*flags):
    """What `score` writes for the table, but for its answer to the row with the gap."""
    table = written(".csv", "score", WITHOUT_GAP, TABLE, "--measures", "all", *flags)
    table.loc[40, "prediction":] = None
    return pd.read_csv(io.StringIO(table.to_csv(index=False)))


def plain(value):
    """``value`` as JSON holds it."""
    if isinstance(value, np.ndarray | np.generic | pd.Series | pd.Index):
        value = value.tolist()
    if isinstance(value, dict):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, float):
        return float(f"{value:.10g}") if np.isfinite(value) else str(value)
    return value


@cache
def recorded(topic):
    return json.loads((RECORDED / f"{topic}.json").read_text(encoding="utf-8"))


def assert_kept(actual, expected, tol, where="value"):
    """Fail unless all that was recorded is still there. A mapping may have gained keys."""
    __tracebackhide__ = True
    actual = plain(actual)
    if isinstance(expected, dict):
        for key, item in expected.items():
            assert key in actual, f"{where} has lost {key}"
            assert_kept(actual[key], item, tol, f"{where}[{key}]")
    elif isinstance(expected, list):
        assert len(actual) == len(expected), f"{where} is {actual}, and was {expected}"
        for place, item in enumerate(expected):
            assert_kept(actual[place], item, tol, f"{where}[{place}]")
    elif isinstance(expected, float) and isinstance(tol, Relative):
        assert abs(actual - expected) <= tol * abs(expected), f"{where} is {actual}, was {expected}"
    elif isinstance(expected, float):
        try:
            assert_close(actual, expected, tol)
        except AssertionError as error:
            raise AssertionError(f"{where}: {error}") from None
    else:
        assert actual == expected, f"{where} is {actual!r}, and was {expected!r}"


def printed(*arguments):
    """A successful command's standard output."""
    with redirect_stdout(io.StringIO()) as output:
        assert main(list(map(str, arguments))) == 0
    return output.getvalue()


def written(suffix, *arguments):
    """What a command writes to ``--out``: a DataFrame, or an archive's arrays."""
    with TemporaryDirectory() as folder:
        out = Path(folder) / f"out{suffix}"
        printed(*arguments, "--out", out)
        return arrays_in(out) if suffix == ".npz" else pd.read_csv(out)


def arrays_in(path):
    with np.load(path) as archive:
        return dict(archive)


def digest(values):
    """A column or a map in few values: its mean and three entries, or each word's share."""
    values = pd.Series(np.ravel(values))
    if not pd.api.types.is_numeric_dtype(values):
        return values.value_counts(normalize=True).sort_index().to_dict()
    entries = values.iloc[[len(values) * share // 100 for share in (13, 46, 71)]]
    return [values.mean(), *entries.astype(float)]


def digests(table):
    return {"rows": len(table)} | {name: digest(column) for name, column in table.items()}
