"""A lesson's figure shows what its words quote, and its words do not give the answer away."""

import json
import re
from collections import Counter
from dataclasses import replace

import pytest

from uncertainty.app.lessons.files import load_lessons
from uncertainty.app.lessons.quantities import formatted, number, numbers_job, pattern_of
from uncertainty.app.lessons.readouts import digits_payload
from uncertainty.app.lessons.scene import lesson_scene
from uncertainty.app.lessons.steps import steps_of
from uncertainty.app.lessons.words import PLACEHOLDER
from uncertainty.figures.jobs import Job, Runner
from uncertainty.figures.scene.types import Steps
from uncertainty.figures.views.registry import VIEWS

LESSONS, _ = load_lessons()
each_lesson = pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)


def at_its_stop(scene, lazy):
    return lazy[scene.axis.values.index(scene.view.stop)] if isinstance(lazy, Steps) else lazy


def printed_numbers(scene, run):
    """In readouts, texts and titles, and at the probe, where the viewer keeps three digits."""
    sources = [one.values for one in scene.readouts] + [one.payloads for one in scene.texts]
    words = [run(at_its_stop(scene, one)) for one in sources if one]
    words += [one.title for one in (*scene.charts, *scene.rows)]
    for probe in (run(at_its_stop(scene, row.readout)) for row in scene.rows if row.readout):
        words += [formatted(probe[id_], ".3g") for id_ in scene.view.maps if id_ in probe]
    return re.findall(r"−?\d+(?:[.,]\d+)*%?", json.dumps(words, ensure_ascii=False))


def unseen_numbers(lesson):
    """A readout that is the number's very job shows it, so most lessons need no fit here."""
    states = [lesson.settings, *(step.settings for step in steps_of(lesson))]
    scenes = [lesson_scene(lesson, VIEWS[lesson.figure].settings.from_query(one)) for one in states]
    shown = {at_its_stop(scene, one.values).key for scene in scenes for one in scene.readouts}
    quoted = PLACEHOLDER.findall(lesson.sections["Explanation"])
    run, unseen = Runner(), []
    for name in dict.fromkeys(name for name, setting in quoted if not setting):
        entry, pattern = lesson.numbers[name], pattern_of(lesson, name)
        job = numbers_job(name, {**lesson.settings, **entry})
        if Job(digits_payload, job, entry["of"].partition(".")[2], pattern).key not in shown:
            text = formatted(number(lesson, name, run), pattern)
            unseen += [] if any(text in printed_numbers(one, run) for one in scenes) else [name]
    return unseen


@pytest.mark.slow
@each_lesson
def test_every_number_of_the_explanation_is_in_the_figure_at_its_start_or_a_step(lesson):
    assert unseen_numbers(lesson) == []


def test_a_number_whose_step_is_gone_is_missed():
    lesson = LESSONS["two-kinds"]
    shorter = replace(lesson, steps=lesson.steps[:1])
    assert unseen_numbers(shorter) == ["epistemic_after", "aleatoric_after"]


@each_lesson
def test_a_lesson_asks_a_question_and_has_a_few_steps(lesson):
    assert lesson.title.endswith("?")
    assert 1 <= len(lesson.steps) <= 4


def test_neither_the_longest_choice_nor_one_place_is_usually_right():
    lessons = LESSONS.values()
    longest = [one.choices[one.answer - 1] == max(one.choices, key=len) for one in lessons]
    assert sum(longest) <= len(lessons) / 2
    assert max(Counter(one.answer for one in lessons).values()) <= len(lessons) / 2
