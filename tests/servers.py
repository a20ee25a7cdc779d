"""Real servers on loopback."""

import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from benchmarks.server import answers

ROOT = Path(__file__).parents[1]
COMMAND = (sys.executable, "-m", "uncertainty.cli")
# Lines of Python to run before a server starts. Each spares it work that few tests look at.
NO_WARMING = """
from unittest.mock import patch
patch("uncertainty.app.dashboard.warming.warm").start()
patch("uncertainty.app.dashboard.warming._warm_lesson").start()
"""
NO_PROCESSES = """
from unittest.mock import patch
from uncertainty.app.workers.workers import ThreadWorker
patch("uncertainty.app.dashboard.shared.ProcessWorker", lambda size, *_: ThreadWorker(size)).start()
patch("uncertainty.app.workers.nursery.CAN_FORK", False).start()
"""
LEAN = NO_WARMING + NO_PROCESSES


def command_after(lines):
    return sys.executable, "-c", f"{lines}\nfrom uncertainty.cli import main; main()"


@contextmanager
def served(*flags, command=COMMAND, cwd=ROOT, env=None, log=None, port=0):
    with socket.create_server(("127.0.0.1", port)) as probe:
        port = probe.getsockname()[1]
    process = subprocess.Popen(
        [*command, "--port", str(port), "--no-browser", *flags],
        cwd=cwd,
        env=env,
        stdout=log,
        stderr=log,
    )
    try:
        while not answers(port):
            assert process.poll() is None, "the server did not start"
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}/"
    finally:
        process.kill()
        process.wait()
