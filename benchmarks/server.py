"""A dashboard on loopback, for the benchmarks that need one."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path

import psutil

HOST = "127.0.0.1"
QUIET_PERCENT = 15


@dataclass(frozen=True)
class Server:
    """A running server."""

    port: int
    pid: int

    @property
    def url(self) -> str:
        """Its home page."""
        return f"http://{HOST}:{self.port}/"

    @property
    def memory(self) -> int:
        """The resident bytes of all its processes. What they share is divided among them."""
        server, total = psutil.Process(self.pid), 0
        for process in (server, *server.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                total += process.memory_full_info().pss
        return total


@contextmanager
def served(
    *flags: str,
    classroom: bool = False,
    warmed: bool = False,
    folder: Path | None = None,
    cache: str = "off",
) -> Iterator[Server]:
    """A fresh server, of the code in ``folder``. ``warmed`` waits for a classroom's lessons."""
    with socket.create_server((HOST, 0)) as unused:
        port = unused.getsockname()[1]
    command = [sys.executable, "-m", "uncertainty.cli", "--no-browser", "--port", str(port)]
    command += ["--classroom", "--address", HOST] * classroom + list(flags)
    own = os.environ | {"UNCERTAINTY_MAPS_CACHE": cache, "PYTHONPATH": str(folder or "")}
    state = tempfile.TemporaryDirectory()  # For the votes. It goes with this variable.
    own["UNCERTAINTY_MAPS_STATE"] = state.name
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, cwd=folder, env=own
    ) as process:
        try:
            while not answers(port):
                if process.poll() is not None:
                    raise SystemExit("The server did not start.")
                time.sleep(0.02)
            if warmed and not any("are ready" in line for line in process.stdout or ()):
                raise SystemExit("The server ended while it was warming.")
            yield Server(port, process.pid)
        finally:
            process.kill()


def answers(port: int) -> bool:
    """A connection is not enough: the launcher listens for an instant, to try the port."""
    with closing(HTTPConnection(HOST, port)) as connection:
        try:
            connection.request("HEAD", "/_stcore/health")
            connection.getresponse()
        except ConnectionError:
            return False
    return True


def wait_for_quiet() -> None:
    """Until the workers have started and all else is done, or for half a minute."""
    for _ in range(100):
        if psutil.cpu_percent(0.3) < QUIET_PERCENT:
            return
