import errno
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from streamlit.runtime.pages_manager import PagesManager

from benchmarks.server import answers
from tests.servers import LEAN
from uncertainty.app.dashboard import launcher, page
from uncertainty.app.dashboard.warming import warm
from uncertainty.app.lessons.files import load_lessons
from uncertainty.app.lessons.scene import lesson_scene
from uncertainty.app.workers.scheduler import Scheduler
from uncertainty.cli import main
from uncertainty.figures.locations import SITE
from uncertainty.figures.views.explore.scene import explore_scene
from uncertainty.figures.views.explore.settings import ExploreSettings
from uncertainty.figures.views.registry import PAGES


@pytest.fixture
def started(monkeypatch):
    """The flags that Streamlit would get. Nothing listens. ``first`` is Python."""
    flags = {}

    def record(arguments, **_):
        end = arguments.index("--")
        flags.update(flag.removeprefix("--").split("=") for flag in arguments[2:end])
        settings = flags | {"server.baseUrlPath": "", "server.allowedHosts": ["localhost"]}
        monkeypatch.setattr(launcher.config, "get_option", settings.get)
        monkeypatch.setattr(launcher.config, "on_config_parsed", lambda *_, **__: None)
        monkeypatch.setattr(sys, "argv", ["app.py", *arguments[end + 1 :]])
        launcher.prepare_server()

    monkeypatch.setattr(launcher.cli, "main", record)
    monkeypatch.setattr(PagesManager, "uses_pages_directory", None)
    monkeypatch.setattr(launcher.signal, "signal", lambda *_: None)
    monkeypatch.setattr(launcher, "_free_port", lambda _, ports: next(iter(ports)))
    monkeypatch.setattr(launcher, "start_warming", lambda **given: flags.update(given))
    monkeypatch.setattr(launcher, "keep_memory_level", lambda: None)
    interfaces = ["127.0.0.1", "169.254.3.4", "192.0.2.7"]
    monkeypatch.setattr(launcher, "interface_addresses", lambda: interfaces)
    for lookup in ("get_external_ip", "get_internal_ip"):
        monkeypatch.setattr(launcher.net_util, lookup, lambda: "looked up")
    return flags


def test_by_default_only_this_computer_is_served(started, capsys):
    assert main(["--no-browser"]) == 0
    assert started["server.address"] == "127.0.0.1"
    assert started["browser.gatherUsageStats"] == "false"
    assert "192.0.2.7" not in capsys.readouterr().out


def test_a_classroom_gets_the_address_to_share_without_a_lookup(started, capsys):
    assert main(["--classroom", "--no-browser", "--port", "9000"]) == 0
    assert (started["server.address"], started["classroom"]) == ("0.0.0.0", True)
    shared = [line for line in capsys.readouterr().out.splitlines() if "Share" in line]
    assert shared == ["Share with the class: http://192.0.2.7:9000/"]
    assert launcher.net_util.get_external_ip() is launcher.net_util.get_internal_ip() is None


def test_an_address_alone_does_not_open_the_server(started, capsys):
    assert main(["--address", "192.0.2.7"]) == 2
    assert "needs --classroom" in capsys.readouterr().err
    assert started == {}


def test_a_port_in_use_is_named(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["--no-browser", "--port", str(taken.getsockname()[1])]) == 2
    assert "is in use" in capsys.readouterr().err


def test_a_reserved_port_is_passed_over_or_named(monkeypatch, capsys):
    def create_server(place):
        if place[1] < 8503:
            raise OSError(errno.EACCES, "Forbidden")
        return socket.socket()

    monkeypatch.setattr(socket, "create_server", create_server)
    assert launcher._free_port("127.0.0.1", launcher.USUAL_PORTS) == 8503
    assert main(["--no-browser", "--port", "8502"]) == 2
    assert "Port 8502 is reserved: choose another" in capsys.readouterr().err


def test_the_pages_open_from_a_network_drive(started, monkeypatch):
    assert main(["--no-browser"]) == 0
    assert PagesManager.uses_pages_directory is False
    # Streamlit refuses every full path there.
    monkeypatch.setattr(page.st, "Page", lambda path, **_: Path(path))
    paths = list(map(page._page, PAGES))
    assert all((SITE / path).is_file() and not path.is_absolute() for path in paths)


@pytest.mark.parametrize("base", ["maps", "/maps/"])
def test_every_printed_address_has_the_base_path(base):
    text = launcher.announcement("0.0.0.0", 9000, ["192.0.2.7"], classroom=True, base=base)
    assert "http://127.0.0.1:9000/maps/ " in text
    assert "http://192.0.2.7:9000/maps/\n" in text


# Starts a real command with Streamlit's two lookups pointed at a stub on loopback.
WITH_STUB = """
import runpy, sys
from urllib.request import ProxyHandler, build_opener
from streamlit import net_util
stub = sys.argv.pop(1)
def ask():
    return build_opener(ProxyHandler({})).open(stub).read().decode()
net_util.get_external_ip = net_util.get_internal_ip = ask
runpy.run_module(sys.argv.pop(1), run_name="__main__")
"""
OURS = ("uncertainty.cli", "--no-browser", "--port={port}")
STREAMLIT = ("--server.port={port}", "--server.address=127.0.0.1", "--server.headless=true")
BY_STREAMLIT = ("streamlit", "run", "app.py", *STREAMLIT)


@pytest.fixture
def stub():
    class Lookup(BaseHTTPRequestHandler):
        def do_GET(self):
            server.lookups += 1
            self.send_response(200)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Lookup) as server:
        server.lookups = 0
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@contextmanager
def running(stub, command, first="", **environment):
    """The server's process and port, from the moment that it answers. ``first`` is Python."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    start = [sys.executable, "-c", first + WITH_STUB, f"http://127.0.0.1:{stub.server_port}/"]
    arguments = [argument.format(port=port) for argument in command]
    environment |= os.environ | {"STREAMLIT_BROWSER_GATHER_USAGE_STATS": "false"}
    with subprocess.Popen(
        [*start, *arguments], cwd=SITE, env=environment, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            while process.poll() is None and not answers(port):
                time.sleep(0.02)
            yield process, port
        finally:
            process.kill()


def is_accepted(port, host, origin=None, base=""):
    """Whether the server on loopback opens a session for these headers."""
    headers = {
        "Host": host,
        "Origin": f"http://{origin or host}",
        "Connection": "Upgrade",
        "Upgrade": "websocket",
        "Sec-WebSocket-Version": "13",
        "Sec-WebSocket-Key": "A" * 22 + "==",
    }
    connection = HTTPConnection("127.0.0.1", port, timeout=90)
    connection.request("GET", f"{base}/_stcore/stream", headers=headers)
    status = connection.getresponse().status
    connection.close()
    return {101: True, 403: False}[status]


def test_the_stub_sees_the_lookup_that_another_app_makes(stub, tmp_path):
    (tmp_path / "other.py").touch()
    with running(stub, ("streamlit", "run", str(tmp_path / "other.py"), *STREAMLIT)) as (_, port):
        assert not is_accepted(port, f"127.0.0.1:{port}", "foreign.example")
    assert stub.lookups > 0


@pytest.mark.parametrize("command", [OURS, BY_STREAMLIT], ids=["command", "streamlit run"])
def test_on_loopback_foreign_names_are_refused_without_a_lookup(stub, command):
    with running(stub, command) as (process, port):
        assert not is_accepted(port, f"127.0.0.1:{port}", "foreign.example")
        assert not is_accepted(port, f"foreign.example:{port}")
        assert all(is_accepted(port, f"{name}:{port}") for name in ("127.0.0.1", "localhost"))
        process.send_signal(signal.SIGINT)
        assert f"is at http://127.0.0.1:{port}/ " in process.communicate(timeout=90)[0]
        assert process.returncode == 0 or command == BY_STREAMLIT
    assert stub.lookups == 0


@pytest.mark.parametrize("allowed", [{}, {"STREAMLIT_SERVER_ALLOWED_HOSTS": "maps.example.edu"}])
def test_a_department_server_answers_under_the_name_of_its_proxy(stub, allowed):
    command = (*OURS, "--classroom", "--address=127.0.0.1")
    with running(stub, command, LEAN, STREAMLIT_SERVER_BASE_URL_PATH="maps", **allowed) as (
        process,
        port,
    ):
        assert is_accepted(port, "maps.example.edu", base="/maps")
        assert is_accepted(port, "other.example.edu", base="/maps") is not bool(allowed)
        assert not is_accepted(port, "maps.example.edu", "foreign.example", base="/maps")
        assert f"is at http://127.0.0.1:{port}/maps/ " in process.stdout.readline()
    assert stub.lookups == 0


def test_warming_leaves_nothing_to_compute_for_the_default_view_or_a_lesson():
    scheduler, lesson = Scheduler(1, 10**9), load_lessons()[0]["what-to-reject"]
    warm(scheduler, [lesson])
    for scene in (
        explore_scene(ExploreSettings.from_query({})),
        lesson_scene(lesson, lesson.start),
    ):
        assert all(payload.key in scheduler.cache for payload in scene.jobs)
