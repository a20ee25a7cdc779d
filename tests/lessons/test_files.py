import re

import pytest

from tests.support import opened
from uncertainty import InputError
from uncertainty.lessons.files import MORE_LESSONS, load_lessons, parse_lesson
from uncertainty.lessons.glossary import explained
from uncertainty.lessons.mistakes import PLACEHOLDER
from uncertainty.lessons.quantities import filled
from uncertainty.lessons.scene import controls_named, lesson_scene
from uncertainty.locations import ASSETS, SITE
from uncertainty.runtime.jobs import Runner
from uncertainty.views.registry import VIEWS

LESSONS, PROBLEMS = load_lessons()
EXAMPLE = re.search(r"```markdown\n(.*?)```", (SITE / "docs/teaching.md").read_text(), re.DOTALL)[1]


def test_every_lesson_file_opens():
    assert PROBLEMS == []
    assert len(LESSONS) == len(list((ASSETS / "lessons").glob("*.md")))


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)
def test_a_lessons_settings_and_controls_exist(lesson):
    settings = opened(VIEWS[lesson.figure].settings, lesson.settings)
    scene = lesson_scene(lesson, settings)
    assert [chart.id for chart in scene.charts] == lesson.charts
    assert [c.setting.id for c in controls_named(lesson.controls, settings)] == lesson.controls


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)
def test_no_number_is_typed_into_the_text(lesson):
    prose = [lesson.sections[name] for name in ("Question", "Look", "Explanation")]
    assert not re.search(r"\d", PLACEHOLDER.sub("", " ".join(prose + lesson.choices)))


def test_a_lecturer_adds_the_manuals_example_without_python(tmp_path, monkeypatch):
    (tmp_path / "13-mine.md").write_text(EXAMPLE)
    (tmp_path / "14-broken.md").write_text("Just words.")
    monkeypatch.setenv(MORE_LESSONS, str(tmp_path))
    lessons, (problem,) = load_lessons()
    assert list(lessons)[-1] == "mine"
    assert "14-broken.md" in problem
    assert re.search(r"With 30 points .* 0\.\d\d", filled(lessons["mine"], "Explanation", Runner()))
    assert lesson_scene(lessons["mine"], lessons["mine"].start).jobs


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("version = 1", "version = 2", "has version 2"),
        ("answer = 2", "answer = 7", "from 1 to 2"),
        ('figure = "explore"', 'figure = "plot"', "figure must be one of"),
        ("## Look", "## See", "lacks the section “## Look”"),
        ("{{few}}", "{{fwe}}", "uses the number fwe"),
        ("charts =", "chart =", "unknown key chart"),
        ('"mean.jsd"', '"mean.jds"', "mean.jds, which does not exist"),
        ("n = 30", "n = -3", "Training size"),
        ('"Some disagreement stays."', "0.5", "put 0.5 in quotes"),
    ],
)
def test_a_mistake_in_a_lesson_is_named(old, new, cause):
    assert old in EXAMPLE
    with pytest.raises(InputError, match=cause):
        filled(parse_lesson("mine", EXAMPLE.replace(old, new)), "Explanation", Runner())


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("estimator =", "estimater =", "estimater, in [settings]: it may be meant as estimator."),
        ("n = 500", "N = 500", "N, in the number more: it may be meant as n."),
        ('["members"]', '["membrs"]', "membrs, in controls: it may be meant as members."),
        ("{{few}}", "{{Few}}", "{{Few}} stays as it is"),
        ("[numbers]", '[further]\npage = "explor"\n[numbers]', "[further] needs a page"),
    ],
)
def test_a_lesson_with_a_misspelt_name_opens_and_says_so(old, new, cause, tmp_path, monkeypatch):
    (tmp_path / "mine.md").write_text(EXAMPLE.replace(old, new) + r"$\hat{{P}}$")
    monkeypatch.setenv(MORE_LESSONS, str(tmp_path))
    lessons, (problem,) = load_lessons()
    assert "mine" in lessons
    assert problem.startswith("The lesson mine.md: ")
    assert cause in problem


def test_the_released_lesson_has_no_mistake():
    text = (SITE / "tests/release/files/lesson.md").read_text(encoding="utf-8")
    assert parse_lesson("old", text).mistakes == []


def test_help_texts_share_the_glossary():
    help_text = explained("Members", "How many are fitted.")
    assert help_text.startswith("How many are fitted.\n\n**Member.** One fitted model.")
