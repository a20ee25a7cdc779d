import os
import re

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
    assert "The lesson mine: Line 8: The number bits is of sets.new_share" in said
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


def test_publishing_again_leaves_alone_what_is_not_ours(run, tmp_path):
    site = tmp_path / "site"
    (site / ".git/refs/tags").mkdir(parents=True)
    (site / "CNAME").write_text("example.org")
    assert run("--lessons", "mine", "old", mine=LESSON, old=LESSON)[0] == 0
    page, index = site / "lessons/mine.html", site / "index.html"
    index.write_bytes(mine := index.read_bytes() + b"<p>Due on Monday.</p>")
    page.write_bytes(page.read_bytes().replace(b"\n", b"\r\n"))  # As Git does on Windows.
    (site / "lessons/notes.pdf").write_text("notes")
    (site / "latest").symlink_to("lessons")
    for title in ("Second", "Third"):
        status, said = run("--lessons", "mine", mine=LESSON.replace("Mine", title))
        assert (status, index.read_bytes()) == (0, mine)
        assert "Left as you changed it: index.html." in said
        assert title in page.read_text(encoding="utf-8")
    assert sorted(one.name for one in (site / "latest").iterdir()) == ["mine.html", "notes.pdf"]
    assert (site / "CNAME").read_text() == "example.org"
    assert (site / ".git/refs/tags").is_dir()
    index.unlink()
    assert "Left as" not in run("--lessons", "mine")[1]
    assert "Third" in index.read_text(encoding="utf-8")


def test_an_edited_page_keeps_the_files_that_it_loads_for_as_long_as_it_stays(run, tmp_path):
    def loaded():
        return {
            tmp_path / "site" / one for one in re.findall(r"files/\w+\.js", page.read_text("utf-8"))
        }

    run("--lessons", "mine", mine=LESSON)
    page = tmp_path / "site/lessons/mine.html"
    page.write_bytes(page.read_bytes() + b"Mine")
    run("--lessons", "mine", mine=LESSON.replace("numbers", "settings = { heads = 0.75 }\nnumbers"))
    earlier = loaded()
    assert all(one.exists() for one in earlier)
    page.unlink()
    run("--lessons", "mine")
    assert {one.exists() for one in earlier - loaded()} == {False}


@pytest.mark.parametrize(("age", "text"), [(1, "new"), (-1, "earlier")])
def test_a_listing_of_version_1_covers_the_files_that_are_older(age, text, tmp_path):
    (tmp_path / "index.html").write_text("earlier")
    signature = "Uncertainty Maps wrote these files, and may replace them:"
    (tmp_path / "files.txt").write_text(f"{signature}\nindex.html\n")
    os.utime(
        tmp_path / "index.html", (time := (tmp_path / "files.txt").stat().st_mtime - age, time)
    )
    write(tmp_path, "new")
    assert (tmp_path / "index.html").read_text() == text


@pytest.mark.parametrize("name", ["index.html", "files.txt"])
def test_a_folder_that_is_in_other_use_is_left_alone(name, tmp_path):
    (tmp_path / name).write_text("index.html")
    with pytest.raises(InputError, match="which this command did not write"):
        write(tmp_path, "new")
    assert [one.read_text() for one in tmp_path.iterdir()] == ["index.html"]


def test_a_question_for_a_number_takes_its_bounds_along(run, tmp_path):
    text = LESSON.replace('choices = ["Yes", "No"]\nanswer = 1', 'answer = "bits"\ntolerance = 0.1')
    assert run("--lessons", "mine", mine=text.replace("{{bits}}", "some"))[0] == 0
    page = (tmp_path / "site/lessons/mine.html").read_text(encoding="utf-8")
    assert re.search(r'"low": ?0.9, ?"high": ?1.1\b', page)
    assert "1.00, to within 0.1." in page


@pytest.mark.parametrize(
    ("out", "cause"), [(".", "current folder"), ("a", "not a folder"), ("b/c", "cannot be written")]
)
def test_a_path_that_cannot_take_a_folder_is_refused(out, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a").touch()
    with pytest.raises(InputError, match=cause):
        write(out, "new")
