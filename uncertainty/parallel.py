"""Run batches of members on the workers that joblib's configuration names."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from typing import TypeVar

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs, parallel_config
from joblib.parallel import ThreadingBackend, get_active_backend
from threadpoolctl import ThreadpoolController

from uncertainty.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")

_lock = threading.Lock()
_limit = ExitStack()
_users: list[None] = []
_controller = cache(ThreadpoolController)
# As in joblib's workers, a model with an n_jobs of its own starts no processes.
_nested = partial(parallel_config, backend="threading")


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Keep BLAS to one thread. The limit is process-wide, so the last user to leave lifts it."""
    with _lock:
        if not _users:
            _limit.enter_context(_controller().limit(limits=1, user_api="blas"))
        _users.append(None)
    try:
        yield
    finally:
        with _lock:
            _users.pop()
            if not _users:
                _limit.close()


def count_workers(n_jobs: int | None, *, tiny: bool = False) -> int:
    if n_jobs is not None and (n_jobs == 0 or not isinstance(n_jobs, int | np.integer)):
        raise InputError(f"n_jobs must not be {n_jobs!r}: use 1 for one core, or -1 for all.")
    return 1 if tiny else max(1, int(effective_n_jobs(n_jobs)))


def shares_memory() -> bool:
    """Whether the workers are threads, as they are unless joblib is configured otherwise."""
    return isinstance(get_active_backend(prefer="threads")[0], ThreadingBackend)


def in_threads(
    function: Callable[[Item], Result], items: Sequence[Item], workers: int
) -> list[Result]:
    """``function`` of each item. joblib polls its threads, which added 16 ms to a map of 55."""
    if (workers := min(workers, len(items))) <= 1:
        return list(map(function, items))
    with ThreadPoolExecutor(workers, initializer=_nested) as pool:
        return list(pool.map(function, items))


def map_batches(
    function: Callable[[Sequence[Item]], Result],
    items: Sequence[Item],
    n_jobs: int | None,
    *,
    tiny: bool,
    largest_batch: int | None = None,
) -> list[Result]:
    """``function`` of a few large batches, in order. Tiny jobs run inline."""
    workers = count_workers(n_jobs, tiny=tiny)
    size = min(-(-len(items) // workers), largest_batch or len(items))
    batches = [items[start : start + size] for start in range(0, len(items), size)]
    with one_blas_thread():
        if workers == 1:
            return [function(batch) for batch in batches]
        if shares_memory():
            return in_threads(function, batches, workers)
        jobs = (delayed(_in_worker)(function, batch) for batch in batches)
        return list(Parallel(n_jobs, prefer="threads")(jobs))


def _in_worker(function: Callable[[Sequence[Item]], Result], batch: Sequence[Item]) -> Result:
    """A worker may be another process, where BLAS's threads could change the last digits."""
    with one_blas_thread():
        return function(batch)
