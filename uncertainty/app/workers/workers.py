"""Where tasks run: in a process that can be stopped and replaced, or in the server's own."""

import copyreg
import io
import math
import multiprocessing
import time
from collections.abc import Callable, Set
from contextlib import suppress
from typing import Any, Protocol

import psutil
from joblib.externals.loky.backend.process import LokyProcess

from uncertainty.app.workers import child
from uncertainty.app.workers.cache import Outcome
from uncertainty.app.workers.evaluation import OUT_OF_MEMORY, Evaluator, Task
from uncertainty.app.workers.pickling import SnapshotPickler
from uncertainty.figures.jobs import Given
from uncertainty.limits import MEMORY_VARIABLE

POLL_SECONDS = 0.05
# Python can stop a fit between two of its lines. One that stays in compiled code is killed.
GRACE_SECONDS = 2.0
DIED = "The process that computed this has ended unexpectedly. Reload the page to try again."
ENVIRONMENT = {
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
    "VECLIB_MAXIMUM_THREADS": "1",
    # glibc would hand back each large array when it is freed, and the next would fault in anew.
    "MALLOC_MMAP_THRESHOLD_": str(2**25),
    "MALLOC_TRIM_THRESHOLD_": str(2**26),
}


class WorkerLost(Exception):
    """A worker must be replaced. The text is for those who waited for its task, if any did."""


class Worker(Protocol):
    """One thread uses it at a time."""

    def run(self, task: Task, is_wanted: Callable[[], bool]) -> dict[str, Outcome]:
        """The outcomes of some of the task's jobs. It stops early once they are not wanted."""

    def keep_only(self, owners: Set[str]) -> None:
        """Drop what derives from any upload but these."""

    def check(self) -> None:
        """Raise `WorkerLost` unless it is fit for another task."""

    def close(self) -> None: ...


class ThreadWorker:
    """It is ready at once, but shares the server's interpreter and cannot stop within a job."""

    def __init__(self, capacity: int) -> None:
        self._evaluator = Evaluator(capacity, lambda given: given.arguments[0])

    def run(self, task: Task, is_wanted: Callable[[], bool]) -> dict[str, Outcome]:
        return dict(self._evaluator.outcomes(task))

    def keep_only(self, owners: Set[str]) -> None:
        self._evaluator.cache.keep_only(owners)

    def check(self) -> None:
        pass

    def close(self) -> None:
        self._evaluator.cache.clear()


class ProcessWorker:
    """A loky process with a cache of ``capacity`` bytes, which may take ``memory`` in all.

    Making one takes seconds. loky's executor would hide which process has a task, and could stop
    that only by losing the process's fits, so we talk to the process ourselves.
    """

    def __init__(self, capacity: int, memory: float, warm_up: str = "") -> None:
        self._memory, (self._pipe, theirs) = memory, multiprocessing.Pipe()
        self._process = LokyProcess(
            target=child.serve,
            args=(theirs, capacity, warm_up),
            daemon=True,
            env=ENVIRONMENT | {MEMORY_VARIABLE: str(memory / 1e6)},
        )
        with theirs:
            self._process.start()
        try:
            self._watched = psutil.Process(self._process.pid)
            self._pipe.recv()
        except (EOFError, OSError, psutil.Error) as error:
            self.close()
            raise WorkerLost(DIED) from error

    def run(self, task: Task, is_wanted: Callable[[], bool]) -> dict[str, Outcome]:
        givens: dict[str, object] = {}
        deadline = math.inf
        try:
            self._send(task, givens)
            while time.monotonic() < deadline:
                if self._pipe.poll(POLL_SECONDS):
                    if isinstance(answer := self._pipe.recv(), dict):
                        return answer
                    self._send(givens[answer], givens)
                    continue
                self.check()
                if deadline == math.inf and not is_wanted():
                    deadline = time.monotonic() + GRACE_SECONDS
                if deadline < math.inf:
                    self._pipe.send_bytes(child.STOP)
        except (EOFError, OSError) as error:
            raise WorkerLost(DIED) from error
        raise WorkerLost

    def keep_only(self, owners: Set[str]) -> None:
        with suppress(OSError):  # `check` will tell.
            self._send(owners, {})

    def check(self) -> None:
        with suppress(psutil.Error):
            if self._watched.memory_info().rss > self._memory:
                raise WorkerLost(OUT_OF_MEMORY)
        if not self._process.is_alive():
            raise WorkerLost(DIED)

    def close(self) -> None:
        with suppress(psutil.Error, AttributeError):
            self._watched.kill()
        self._pipe.close()
        self._process.join()

    def _send(self, message: object, givens: dict[str, object]) -> None:
        """The values of `Given` jobs stay behind in ``givens``, until the worker asks for one."""

        def without_value(given: Given[Any]) -> tuple[Any, ...]:
            givens[given.key] = given.arguments[0]
            return object.__new__, (Given,), vars(given) | {"arguments": ()}

        pickler = SnapshotPickler(file := io.BytesIO(), protocol=5)
        pickler.dispatch_table = copyreg.dispatch_table | {Given: without_value}
        pickler.dump(message)
        self._pipe.send_bytes(file.getbuffer())
