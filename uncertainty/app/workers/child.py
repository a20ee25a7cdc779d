"""The program of a worker process. `workers.py` is the server's half.

The server sends pickled tasks, and sets of the uploads that may stay. While a task runs, it sends
`STOP`, or the value of a `Given` whose key the worker has sent. Each task gets one dict back.
"""

import _thread
import gc
import importlib
import os
import pickle
import pkgutil
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any

from uncertainty.app.workers.heap import release_memory
from uncertainty.limits import MEMORY_VARIABLE

if TYPE_CHECKING:
    from uncertainty.figures.jobs import Given

STOP = b""
NICENESS = 2  # The server's pages, and a browser beside it, go first.


class _Stopped(BaseException):
    """Not an `Exception`, which a library might catch."""


class _Child:
    def __init__(self, server: Connection) -> None:
        self._server, self._messages = server, SimpleQueue[bytes]()
        self._is_stoppable = self._should_stop = False

    def listen(self) -> None:
        """The pipe closes however the server ends, even if it is killed."""
        with suppress(EOFError, OSError):
            while True:
                message = self._server.recv_bytes()
                self._should_stop = message == STOP
                if self._should_stop:
                    _thread.interrupt_main()
                else:
                    self._messages.put(message)
        os._exit(0)

    def on_interrupt(self, *_: object) -> None:
        """Ctrl+C reaches this process too, and is the server's to deal with."""
        if self._should_stop and self._is_stoppable:
            self._is_stoppable = False
            raise _Stopped

    def work(self, capacity: int) -> None:
        from uncertainty.app.workers.evaluation import Evaluator, Task

        evaluator = Evaluator(capacity, self._fetch, self._stoppable)
        outcomes: dict[str, object] = {}
        while True:
            self._server.send(outcomes)  # The first one says that the worker is ready.
            outcomes.clear()
            while not isinstance(message := self._receive(), Task):
                evaluator.cache.keep_only(message)
                release_memory()
            with suppress(_Stopped):
                outcomes.update(evaluator.outcomes(message))
            del message

    def _receive(self) -> Any:
        return pickle.loads(self._messages.get())

    def _fetch(self, given: "Given[Any]") -> object:
        self._server.send(given.key)
        return self._receive()

    @contextmanager
    def _stoppable(self) -> Iterator[None]:
        self._is_stoppable = True
        try:
            yield
        finally:
            self._is_stoppable = False


def prepare(warm_up: str) -> None:
    """Import, and call the function that ``warm_up`` names, if any. This takes seconds."""
    gc.disable()  # Importing makes many objects, and next to no garbage.
    importlib.import_module("uncertainty.app.workers.evaluation")
    if warm_up:
        pkgutil.resolve_name(warm_up)()
    gc.freeze()  # Each full collection would go through all the libraries' objects.
    gc.enable()


def serve(server: Connection, capacity: int, memory: float, warm_up: str = "") -> None:
    """Do tasks until the server ends."""
    os.environ[MEMORY_VARIABLE] = str(memory / 1e6)
    child = _Child(server)
    signal.signal(signal.SIGINT, child.on_interrupt)
    threading.Thread(target=child.listen, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    prepare(warm_up)
    with suppress(ConnectionError):
        child.work(capacity)
