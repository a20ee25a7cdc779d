"""Which files a command may replace, and what a killed one leaves."""

import errno
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from filelock import FileLock

from uncertainty import InputError
from uncertainty.cli import main, maps
from uncertainty.cli.own_files import FEATURES, MAPS, SCORES
from uncertainty.cli.writing import whole_file, whole_folder

ROOT = Path(__file__).parents[2]
QUICK = "--estimator gaussian --members 2"
MAP, SCORE = f"maps t.csv {QUICK} --out", f"score t.csv t.csv {QUICK} --out"
# Writes a file or a folder, and waits at the n-th move or removal, or else in its work.
WAITING = """
import sys
from uncertainty.cli.own_files import MAPS
from uncertainty.cli.writing import whole_file, whole_folder

out, steps = sys.argv[1], int(sys.argv[2])

def step(event, _=()):
    global steps
    if event in ("work", "os.rename", "shutil.rmtree") and (steps := steps - 1) == -1:
        print(flush=True)
        input()

with whole_file(out, MAPS) if out.endswith(".csv") else whole_folder(out) as draft:
    (draft / "index.html" if draft.is_dir() else draft).write_text("new")
    step("work")
    sys.addaudithook(step)
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def table():
    classes = ["a", '"b,""c""\nd"']
    rows = (f"{k % 7}.5,{k % 11}.25,{classes[k % 2]},p{k}" for k in range(30))
    Path("t.csv").write_text("\n".join(["u,v,class,id", *rows]))


def status(command):
    return main(command.split())


def names():
    return sorted(path.name for path in Path().iterdir())


@pytest.mark.parametrize(
    "command",
    [f"{MAP} o.html", f"{MAP} o.csv", f"{MAP} o.npz", f"{SCORE} o.csv", f"{SCORE} o.csv --keep id"],
)
def test_only_force_replaces_a_foreign_file_and_our_own_needs_none(command, table, capsys):
    out = Path(command.partition("--out")[2].split()[0])
    out.write_bytes(mine := b"item,cost\n\xff,900\n")
    assert (status(command), out.read_bytes()) == (2, mine)
    assert "add --force" in capsys.readouterr().err
    assert [status(f"{command} --force"), status(command)] == [0, 0]
    assert names() == [out.name, "t.csv"]


def test_another_commands_output_is_foreign(table):
    assert [status(f"{one} o.csv") for one in (SCORE, MAP)] == [0, 2]
    assert [status(f"{one} p.csv") for one in (MAP, SCORE)] == [0, 2]
    assert not MAPS[".html"](ROOT / "assets" / "course" / "page.html")


def test_scores_with_a_column_that_somebody_added_are_foreign():
    (path := Path("o.csv")).write_text("row,prediction,set,set_size,reason,remark,checked\n")
    assert not SCORES[".csv"](path)


def test_force_spares_an_input(table):
    assert status(f"{SCORE} t.csv --force") == 2


def test_the_refusal_comes_before_the_work(table, monkeypatch):
    monkeypatch.setattr(maps, "load_source", lambda *_: pytest.fail("It has started."))
    Path("o.csv").write_text("mine")
    assert status(f"{MAP} o.csv") == 2


def test_a_file_that_appears_during_the_work_is_spared():
    with pytest.raises(InputError, match="--force"), whole_file("o.csv", FEATURES):
        Path("o.csv").write_text("mine")
    assert (names(), Path("o.csv").read_text()) == (["o.csv"], "mine")


@contextmanager
def waiting(out, steps=0):
    command = [sys.executable, "-c", WAITING, Path(out).absolute(), str(steps)]
    with subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as run:
        try:
            assert run.stdout.readline()
            yield run
        finally:
            run.kill()


def write_site(text="earlier"):
    with whole_folder("site") as draft:
        (draft / "index.html").write_text(text)


def next_run():
    with whole_file("next.csv", MAPS):
        pass
    Path("next.csv").unlink()


@pytest.mark.parametrize("out", ["o.csv", "site"])
def test_the_next_run_removes_a_killed_ones_draft_but_not_a_live_ones(out):
    with waiting(out):
        drafted = names()
        next_run()
        assert names() == drafted != []
    next_run()
    assert names() == []


@pytest.mark.parametrize(("steps", "text"), [(1, "earlier"), (2, "earlier"), (3, "new")])
def test_a_kill_between_two_moves_loses_no_folder(steps, text):
    write_site()
    with waiting("site", steps):
        pass
    next_run()
    assert (names(), Path("site/index.html").read_text()) == (["site"], text)


def test_a_folder_that_stepped_aside_is_kept_if_its_place_is_taken():
    write_site()
    with waiting("site", 2):
        Path("site").mkdir()
    write_site("new")
    assert [Path(name, "index.html").read_text() for name in names()] == ["new", "earlier"]


def test_a_drive_without_locks_or_real_paths_is_written_to(monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.ENOLCK, "Not on this drive")

    with monkeypatch.context() as patch:
        patch.setattr(FileLock, "acquire", refuse)
        patch.setattr(os.path, "realpath", refuse)
        with whole_file("o.csv", MAPS) as draft:
            write_site()
            draft.write_text("new")
    assert (names(), Path("o.csv").read_text()) == (["o.csv", "site"], "new")


def test_the_current_folder_is_known_under_another_name(tmp_path, monkeypatch):
    Path("drive/site").mkdir(parents=True)
    Path("share").symlink_to("drive")
    monkeypatch.chdir("drive/site")
    with pytest.raises(InputError, match="current folder"), whole_folder(f"{tmp_path}/share/site"):
        pass
