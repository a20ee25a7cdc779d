"""Where a command's batches of members run."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager

from joblib import parallel_config

from uncertainty.studies.estimators import expect_short_training


@contextmanager
def workers(given: argparse.Namespace) -> Iterator[None]:
    """Ensembles that leave ``n_jobs`` open use the cores that the flags give."""
    expect_short_training()
    with parallel_config(backend="threading", n_jobs=given.jobs):
        yield
