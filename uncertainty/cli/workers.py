"""Where a command's batches of members run: on this computer's cores, or on a Dask cluster."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager

from joblib import parallel_config
from threadpoolctl import threadpool_limits

from uncertainty.errors import InputError

CONNECTION_SECONDS = 10


def add_jobs_flag(parser: "argparse._ActionsContainer", default: int = 1) -> None:
    explanation = f"cores to use, -1 for all; default: {default}"
    parser.add_argument("--jobs", type=int, default=default, metavar="N", help=explanation)


def check_jobs(given: argparse.Namespace) -> None:
    if given.jobs == 0:
        raise InputError("--jobs must not be 0: use 1 for one core, or -1 for all.")


@contextmanager
def workers(given: argparse.Namespace, backend: str = "threading") -> Iterator[None]:
    """Ensembles that leave ``n_jobs`` open use the cores or the cluster that the flags give."""
    if given.scheduler is None:
        # Boosting's own threads would spend more time waiting for each other than they save.
        with (
            parallel_config(backend=backend, n_jobs=given.jobs),
            threadpool_limits(1, "openmp"),
        ):
            yield
        return
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise InputError(
            "--scheduler needs Dask: in a clone, run pip install '.[cluster]'."
        ) from error
    try:
        client = Client(given.scheduler, timeout=CONNECTION_SECONDS)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {given.scheduler}: check the address."
        ) from error
    with client:
        try:
            client.wait_for_workers(1, timeout=CONNECTION_SECONDS)
        except TimeoutError as error:
            raise InputError(f"{given.scheduler} has no workers: start some.") from error
        try:
            with parallel_config(backend="dask", n_jobs=-1):
                yield
        except KilledWorker as error:
            raise InputError(
                "The cluster's workers keep dying on this task: give them more memory."
            ) from error
