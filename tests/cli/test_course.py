import pytest

from uncertainty import InputError
from uncertainty.app.lessons.folder import MORE_LESSONS
from uncertainty.app.workers.scheduler import Scheduler
from uncertainty.cli import course, main
from uncertainty.cli.writing import whole_folder

LESSON = """+++
version = 1
title = "Mine"
figure = "coin"
charts = ["bits"]
choices = ["Yes", "No"]
answer = 1
numbers = { bits = { of = "coin.total" } }
+++
## Question
## Look
## Explanation
It is {{bits}} bits.
"""


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs the command on lessons of these texts, and gives its status and all that it said."""
    monkeypatch.setenv(MORE_LESSONS, str(tmp_path))
    monkeypatch.setattr(course, "_scheduler", lambda _: Scheduler(1, 10**8))

    def run(*flags, **lessons):
        for id_, text in lessons.items():
            (tmp_path / f"{id_}.md").write_text(text)
        status = main(["course", "--out", str(tmp_path / "site"), *flags])
        return status, "".join(capsys.readouterr())

    return run


def test_it_writes_the_chosen_lessons_over_its_earlier_output(run, tmp_path):
    assert run("--lessons", "old", old=LESSON, broken="")[0] == 0
    status, said = run("--lessons", "mine", "two-kinds", mine=LESSON)
    assert (status, said[:15]) == (0, "Wrote 2 lessons")
    pages = tmp_path / "site/lessons"
    assert sorted(path.name for path in pages.iterdir()) == ["mine.html", "two-kinds.html"]
    assert "It is 1.00 bits." in (pages / "mine.html").read_text(encoding="utf-8")
    assert not list(tmp_path.glob(".*"))


@pytest.mark.slow
def test_it_names_every_mistake_before_it_computes(run, tmp_path, monkeypatch):
    monkeypatch.setattr(course, "_scheduler", None)
    status, said = run(a=LESSON.replace("coin.total", "coin.totl").replace('["bits', '["bit'), b="")
    assert status == 2
    assert all(part in said for part in ("coin.totl", "no bit in", "b.md is left out"))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.md", "b.md"]
    assert "no lesson nosuch: use two-kinds" in run("--lessons", "nosuch")[1]


def test_a_number_that_only_a_fit_shows_to_be_missing_stops_it(run, tmp_path):
    entry = '"sets.new_share", scenario = "cross", estimator = "gaussian"'
    status, said = run("--lessons", "mine", mine=LESSON.replace('"coin.total"', entry))
    assert status == 2
    assert "The lesson mine: The number bits is of sets.new_share" in said
    assert [path.name for path in tmp_path.iterdir()] == ["mine.md"]


def write(out, text, error=None):
    with whole_folder(str(out)) as draft:
        (draft / "index.html").write_text(text)
        if error:
            raise error


@pytest.mark.parametrize("error", [InputError, KeyboardInterrupt, SystemExit])
def test_a_folder_is_written_whole_or_not_at_all(error, tmp_path):
    write(out := tmp_path / "site", "earlier")
    with pytest.raises(error):
        write(out, "half", error())
    assert (list(tmp_path.iterdir()), (out / "index.html").read_text()) == ([out], "earlier")


@pytest.mark.parametrize("name", ["CNAME", "files.txt"])
def test_a_folder_with_somebody_elses_file_is_left_alone(name, tmp_path):
    write(out := tmp_path / "site", "earlier")
    (out / name).write_text("index.html")
    with pytest.raises(InputError, match="which this command did not write"):
        write(out, "new")
    assert [(out / one).read_text() for one in (name, "index.html")] == ["index.html", "earlier"]


@pytest.mark.parametrize(
    ("out", "cause"), [(".", "current folder"), ("a", "not a folder"), ("b/c", "cannot be written")]
)
def test_a_path_that_cannot_take_a_folder_is_refused(out, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a").touch()
    with pytest.raises(InputError, match=cause):
        write(out, "new")
