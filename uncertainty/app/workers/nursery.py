"""Start workers: on Linux as forks of one process that has imported everything.

Importing takes a worker seconds. This module needs none of those libraries, so that the dashboard
can start that process first, and import its own on another core meanwhile.
"""

import os
import signal
import sys
import threading
from contextlib import suppress
from functools import cache
from multiprocessing import Pipe, reduction
from multiprocessing.connection import Connection

from joblib.externals.loky.backend.process import LokyProcess

from uncertainty.app.workers import child

WARM_UP = "uncertainty.figures.views.warm_up:warm_up"
# The libraries of macOS do not survive a fork, and Windows has none.
CAN_FORK = sys.platform == "linux"
ENVIRONMENT = {
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
    "VECLIB_MAXIMUM_THREADS": "1",
    # glibc would hand back each large array when it is freed, and the next would fault in anew.
    "MALLOC_MMAP_THRESHOLD_": str(2**25),
    "MALLOC_TRIM_THRESHOLD_": str(2**26),
}


def spawn(pipe: Connection, capacity: int, memory: float, warm_up: str = "") -> int:
    """A worker in a new Python, at the other end of ``pipe``. It gives the process's id."""
    arguments = pipe, capacity, memory, warm_up
    process = LokyProcess(target=child.serve, args=arguments, daemon=True, env=ENVIRONMENT)
    process.start()
    return int(process.pid)


def _fork_workers(server: Connection, warm_up: str) -> None:
    """The nursery's program. It has no thread, which a fork could catch holding a lock."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # Workers that end leave nothing behind.
    child.prepare(warm_up)
    with suppress(EOFError, OSError):
        while True:
            sizes = server.recv()
            with Connection(reduction.recv_handle(server)) as pipe:
                if not (pid := os.fork()):
                    server.close()
                    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                    try:
                        child.serve(pipe, *sizes)
                    finally:
                        os._exit(0)
            server.send(pid)


class Nursery:
    """It begins to import at once, and ends with this process."""

    def __init__(self, warm_up: str) -> None:
        self._warm_up, self._lock = warm_up, threading.Lock()
        if CAN_FORK:
            self._open()

    def _open(self) -> None:
        self._pipe, theirs = Pipe()
        arguments = theirs, self._warm_up
        self._process = LokyProcess(
            target=_fork_workers, args=arguments, daemon=True, env=ENVIRONMENT
        )
        with theirs:
            self._process.start()

    def __call__(self, pipe: Connection, capacity: int, memory: float) -> int:
        """Like `spawn`."""
        if not CAN_FORK:
            return spawn(pipe, capacity, memory, self._warm_up)
        with self._lock:
            if not self._process.is_alive():
                self._open()
            self._pipe.send((capacity, memory))
            reduction.send_handle(self._pipe, pipe.fileno(), self._process.pid)
            return int(self._pipe.recv())


@cache
def shared_nursery() -> Nursery:
    return Nursery(WARM_UP)
