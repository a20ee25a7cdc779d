"""Run batches of members on the workers that joblib's configuration names."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache, lru_cache, partial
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
    """``function`` of each item. joblib's own threads would be polled, in steps of 10 ms."""
    if (workers := min(workers, len(items))) <= 1:
        return list(map(function, items))
    futures = [_helpers(workers - 1).submit(function, item) for item in items[:0:-1]][::-1]
    try:
        with _nested():
            # The caller takes whatever no helper has begun, so it never waits for a busy pool.
            results = [function(items[0])]
            for item, future in zip(items[1:], futures, strict=True):
                results.append(function(item) if future.cancel() else future.result())
            return results
    finally:
        for future in futures:
            future.cancel()


@lru_cache(maxsize=2)
def _helpers(count: int) -> ThreadPoolExecutor:
    """They are kept, because a new thread starts on its parent's core, and with cold memory."""
    return ThreadPoolExecutor(count, initializer=_nested)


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
