"""Where tasks run: in a process that can be stopped and replaced, or in the server's own."""

import copyreg
import io
import math
import multiprocessing
import time
from collections.abc import Callable, Set
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, Protocol

import psutil

from uncertainty.app.workers import child
from uncertainty.app.workers.cache import Outcome
from uncertainty.app.workers.evaluation import OUT_OF_MEMORY, Evaluator, Task
from uncertainty.app.workers.nursery import spawn
from uncertainty.app.workers.pickling import SnapshotPickler
from uncertainty.figures.jobs import Given

POLL_SECONDS = 0.05
# Python can stop a fit between two of its lines. One that stays in compiled code is killed.
GRACE_SECONDS = 2.0
DIED = "The process that computed this has ended unexpectedly. Reload the page to try again."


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
    """A process with a cache of ``capacity`` bytes, which may take ``memory`` in all.

    Making one may take seconds. loky's executor would hide which process has a task, and could stop
    that only by losing the process's fits, so we talk to the process ourselves.
    """

    def __init__(
        self, capacity: int, memory: float, start: Callable[[Connection, int, float], int] = spawn
    ) -> None:
        self._memory, (self._pipe, theirs) = memory, multiprocessing.Pipe()
        try:
            with theirs:
                self._watched = psutil.Process(start(theirs, capacity, memory))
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
        try:
            if self._watched.memory_info().rss > self._memory:
                raise WorkerLost(OUT_OF_MEMORY)
            if self._watched.status() == psutil.STATUS_ZOMBIE:
                raise WorkerLost(DIED)
        except psutil.Error as error:
            raise WorkerLost(DIED) from error

    def close(self) -> None:
        with suppress(psutil.Error, AttributeError):
            self._watched.kill()
            self._watched.wait(GRACE_SECONDS)
        self._pipe.close()

    def _send(self, message: object, givens: dict[str, object]) -> None:
        """The values of `Given` jobs stay behind in ``givens``, until the worker asks for one."""

        def without_value(given: Given[Any]) -> tuple[Any, ...]:
            givens[given.key] = given.arguments[0]
            return object.__new__, (Given,), vars(given) | {"arguments": ()}

        pickler = SnapshotPickler(file := io.BytesIO(), protocol=5)
        pickler.dispatch_table = copyreg.dispatch_table | {Given: without_value}
        pickler.dump(message)
        self._pipe.send_bytes(file.getbuffer())
