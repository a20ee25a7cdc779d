"""A short walk in a second browser: the dashboard, and then the static course from disk."""

import pytest

from tests.browser.quick_lessons import with_few_members
from tests.browser.test_course import LESSONS, with_few_sizes
from tests.browser.test_explore import QUICKEST, numbers
from uncertainty.cli import course, main

PICTURE = "$('.map canvas').toDataURL()"


@pytest.fixture
def one_lesson(tmp_path, monkeypatch):
    quick = {"two-kinds": with_few_members(LESSONS["two-kinds"])}
    monkeypatch.setattr(course, "load_lessons", lambda _: (quick, []))
    monkeypatch.setattr(course, "Figures", with_few_sizes)
    assert main(["course", "--out", str(tmp_path / "course"), "--jobs", "1"]) == 0
    return (tmp_path / "course" / "index.html").as_uri()


def linked(user, name):
    return numbers(user.until(f"new URLSearchParams(location.search).get('{name}')"))


def test_a_student_explores_and_then_finishes_a_lesson_on_disk(server, one_lesson, firefox):
    user = firefox
    user.open(server + QUICKEST)
    user.complete()
    assert user.value("document.querySelectorAll('.map .main-svg .xtick').length") >= 8
    before = user.value(PICTURE)
    user.press("ArrowRight")
    user.until("location.search.includes('n=150')")
    user.until(f"{PICTURE} !== '{before}'")
    user.click(".map canvas", (0.2, 0.3), (0.5, 0.6), (0.7, 0.8))
    assert linked(user, "zoom") == pytest.approx([-5.5, 3.25, -2.5, 6.25], abs=0.2)
    user.value("$('.map .head button').focus()")
    user.press("Tab", "ArrowUp")
    assert linked(user, "probe") == pytest.approx([-1.125, 2.05], abs=0.2)
    user.until("/Class overlap: .* bits/.test($('.voice').textContent)")

    user.open(one_lesson)
    for selector in ("a[data-lesson]", "#choices input", "#commit"):
        user.click(selector)
    user.complete()
    user.click("#explain")
    user.until("!$('#explanation').hidden && !$('iframe')")
    user.click("header a")
    user.until("$('a[data-lesson]')?.dataset.state === '✓ Done'")
