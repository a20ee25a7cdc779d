"""Signals, and streams that take little or nothing."""

import io
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from uncertainty.cli import main

ROOT = Path(__file__).parents[2]
FULL = Path("/dev/full")
# The real `main`, with a light command in place of `maps` that signals itself at a known step.
STOPPED = """
import signal, sys, types
from uncertainty import cli
from uncertainty.cli.own_files import MAPS
from uncertainty.cli.writing import whole_file

step, name, out = sys.argv[1:]
signal.signal(signal.Signals[name], signal.SIG_IGN if step == "ignored" else signal.SIG_DFL)

def add_arguments(parser):
    if step == "starting":
        try:
            signal.raise_signal(signal.Signals[name])
        except BaseException as error:
            raise ImportError("as from a library that is loading") from error

def run(given):
    with whole_file(out, MAPS, force=True) as draft:
        draft.write_text("new")
        signal.raise_signal(signal.Signals[name])

sys.modules["uncertainty.cli.maps"] = types.SimpleNamespace(add_arguments=add_arguments, run=run)
sys.argv[1:] = ["maps"]
sys.exit(cli.main())
"""


def stopped(step, stop, folder):
    (out := folder / "out.csv").write_text("earlier")
    command = [sys.executable, "-c", STOPPED, step, stop.name, out]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert (result.stdout, result.stderr, list(folder.iterdir())) == ("", "", [out])
    return result.returncode, out.read_text()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM], ids=lambda stop: stop.name)
@pytest.mark.parametrize("step", ["starting", "writing"])
def test_a_signal_ends_a_command_in_silence_and_leaves_no_draft(step, stop, tmp_path):
    assert stopped(step, stop, tmp_path) == (128 + stop, "earlier")


def test_an_ignored_signal_stays_ignored(tmp_path):
    assert stopped("ignored", signal.SIGINT, tmp_path) == (0, "new")


@pytest.fixture
def table(tmp_path):
    (path := tmp_path / "t.csv").write_text("λ,kind\n1.5,u\n2.5,v\n", encoding="utf-8")
    return str(path)


@pytest.mark.skipif(not FULL.exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("flags", [[], ["--json"], ["--help"]], ids=str)
def test_a_full_disk_for_standard_output_gives_one_line(flags, table, capsys, monkeypatch):
    # Closing flushes, as Python does on exit.
    with FULL.open("w") as full, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", full)
        assert main(["inspect", table, *flags]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert "Standard output cannot be written: no space" in line


@pytest.mark.skipif(not FULL.exists(), reason="needs a device that is always full")
def test_a_full_disk_for_notes_costs_no_result(tmp_path, monkeypatch):
    out = tmp_path / "maps.npz"
    with FULL.open("w") as full, monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", full)
        assert main(["maps", "iris", "--out", str(out), "--estimator", "gaussian"]) == 0
    assert out.exists()


def test_what_the_encoding_lacks_is_escaped(table, monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(written := io.BytesIO(), "cp1252"))
    assert main(["inspect", table]) == 0
    assert b"  \\u03bb: 2" in written.getvalue()
