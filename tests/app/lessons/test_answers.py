"""A question names the conditions under which its keyed answer is checked, and no others."""

import pytest

from tools.check_lessons import check
from tools.lesson_answers import ANSWERS
from tools.lesson_states import offered, states_of
from uncertainty.app.lessons.files import load_lessons
from uncertainty.app.lessons.quantities import filled
from uncertainty.app.lessons.steps import steps_of
from uncertainty.app.lessons.words import PLACEHOLDER
from uncertainty.figures.jobs import Runner
from uncertainty.figures.views.registry import VIEWS

LESSONS, _ = load_lessons()
each_lesson = pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)


@each_lesson
def test_a_question_and_its_predicate_have_the_same_conditions(lesson):
    _, conditions = ANSWERS[lesson.id]
    question = " ".join(filled(lesson, "Question", Runner()).split())
    assert [one.phrase for one in conditions if one.phrase not in question] == []
    values = offered(lesson, conditions)
    assert all(values.values())
    named = {setting for _, setting in PLACEHOLDER.findall(lesson.sections["Question"])}
    assert named & {*values} <= {one.setting for one in conditions}


@each_lesson
def test_the_figure_beside_the_answer_meets_the_conditions(lesson):
    shown = VIEWS[lesson.figure].settings.from_query(steps_of(lesson)[-1].settings).entries
    _, conditions = ANSWERS[lesson.id]
    assert [one for one in conditions if not one.admits(shown[one.setting].value)] == []


def test_each_stop_is_tried_with_one_control_at_a_time():
    lesson = LESSONS["loss"]
    states = states_of(lesson, offered(lesson))
    assert len(states) == 9 * (10 + 5)
    assert {tuple(one) for one in states} == {("tosses", "penalty"), ("tosses", "heads")}


def test_the_sweep_fails_an_answer_only_where_its_question_allows(monkeypatch, capsys):
    lesson = LESSONS["two-kinds"]
    assert check(lesson, Runner(), is_everywhere=True)
    assert ".#########" in capsys.readouterr().out
    monkeypatch.setitem(ANSWERS, lesson.id, (ANSWERS[lesson.id][0], ()))
    assert not check(lesson, Runner())
