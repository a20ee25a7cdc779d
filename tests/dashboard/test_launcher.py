import socket

import pytest

from uncertainty.cli import main
from uncertainty.dashboard import launcher
from uncertainty.dashboard.warming import warm
from uncertainty.dashboard.workshop import Workshop
from uncertainty.lessons.figures import FIGURES
from uncertainty.lessons.files import load_lessons
from uncertainty.lessons.scene import lesson_scene
from uncertainty.studies.settings import Options


@pytest.fixture
def started(monkeypatch):
    """The flags that Streamlit would get. Nothing listens."""
    flags = {}

    def record(arguments, **_):
        flags.update(flag.removeprefix("--").split("=") for flag in arguments[2:])

    monkeypatch.setattr(launcher.cli, "main", record)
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
    assert (started["server.address"], started["with_lessons"]) == ("0.0.0.0", True)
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


def test_warming_leaves_nothing_to_compute_for_the_default_view_or_a_lesson():
    workshop, lesson = Workshop(1, 10**9), load_lessons()[0]["what-to-reject"]
    warm(workshop, [lesson])
    for scene in (FIGURES["explore"].scene(Options()), lesson_scene(lesson, lesson.options())):
        assert all(part.key in workshop.results for part in scene.parts)
