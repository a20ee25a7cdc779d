"""What tests share: the reference files and the one way to compare numbers."""

import json
import time
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from uncertainty.figures.settings.own import OwnSource
from uncertainty.settings import Query

REFERENCE = Path(__file__).parent / "reference"


def load_reference(name):
    """The contents of ``tests/reference/<name>.json``."""
    return json.loads((REFERENCE / f"{name}.json").read_text(encoding="utf-8"))


def assert_close(actual, expected, tol):
    """Fail unless |actual − expected| / max(1, |expected|) ≤ tol everywhere.

    A single number stands for an array full of it. An infinity equals only itself, NaN nothing.
    """
    __tracebackhide__ = True
    actual, expected = np.asarray(actual, dtype=float), np.asarray(expected, dtype=float)
    assert expected.ndim == 0 or actual.shape == expected.shape, (
        f"shape {actual.shape}, expected {expected.shape}"
    )
    assert actual.size, "nothing to compare"
    actual, expected = (array.ravel() for array in np.broadcast_arrays(actual, expected))
    with np.errstate(invalid="ignore"):
        error = np.abs(actual - expected) / np.maximum(1, np.abs(expected))
    error = np.where(actual == expected, 0, np.where(np.isnan(error), np.inf, error))
    worst = error.argmax()
    assert error[worst] <= tol, (
        f"off by {error[worst]:.3g} > {tol:g} at flat index {worst}: "
        f"{actual[worst]!r}, expected {expected[worst]!r}"
    )


def logistic_regression(C):
    """scikit-learn 1.10 replaces C with its inverse, alpha."""
    has_alpha = "alpha" in LogisticRegression().get_params()
    return LogisticRegression(alpha=1 / C) if has_alpha else LogisticRegression(C=C)


def opened(kind, texts=None, source=None):
    """A page's settings for a link without a bad value, perhaps on a source that is at hand."""
    own = [] if source is None else [OwnSource(source)]
    query = Query((texts or {}) | (own[0].choice if own else {}), own)
    settings = kind.read(query)
    assert query.problems == []
    return settings


def eventually(condition, seconds=90):
    """Whether another thread or process makes ``condition()`` true."""
    end = time.monotonic() + seconds
    while not (is_met := condition()) and time.monotonic() < end:
        time.sleep(0.02)
    return is_met
