"""A dashboard on loopback, for the benchmarks that need one."""

import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

HOST = "127.0.0.1"


@dataclass(frozen=True)
class Server:
    """A running server."""

    port: int
    pid: int

    @property
    def url(self) -> str:
        """Its home page."""
        return f"http://{HOST}:{self.port}/"


@contextmanager
def served(*, classroom: bool = False, warmed: bool = False) -> Iterator[Server]:
    """A fresh server. ``warmed`` waits until a classroom's lessons are ready."""
    with socket.create_server((HOST, 0)) as unused:
        port = unused.getsockname()[1]
    command = [sys.executable, "-m", "uncertainty.cli", "--no-browser", "--port", str(port)]
    command += ["--classroom", "--address", HOST] * classroom
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            while not _answers(port):
                if process.poll() is not None:
                    raise SystemExit("The server did not start.")
                time.sleep(0.1)
            if warmed and not any("are ready" in line for line in process.stdout or ()):
                raise SystemExit("The server ended while it was warming.")
            yield Server(port, process.pid)
        finally:
            process.kill()


def _answers(port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex((HOST, port)) == 0
