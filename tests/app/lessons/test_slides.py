from dataclasses import replace

import pytest

from tools.lesson_states import offered
from uncertainty.app.lessons.files import load_lessons
from uncertainty.app.lessons.slides import passages, shows, slides_of
from uncertainty.app.lessons.steps import steps_of
from uncertainty.app.lessons.words import PLACEHOLDER

LESSONS, _ = load_lessons()


def test_text_is_cut_between_paragraphs_and_items_but_not_inside_them():
    item, code = "- Words.\n  - nested\n\n  more", "```\nWords.\n\nx\n```"
    text = f"Short.\n\nTwo\nlines.\n\n{item}\n- Words.\n\n{code}"
    assert passages(text) == ["Short.", "Two\nlines.", item, "- Words.", code]


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)
def test_the_slides_hold_all_of_a_lesson_and_the_answer_follows_the_figure(lesson):
    slides = slides_of(lesson, has_vote=True)
    for name, text in lesson.sections.items():
        assert " ".join(s.text for s in slides if s.kind == name.lower()).split() == text.split()
    kinds = list(dict.fromkeys(slide.kind for slide in slides))
    assert kinds == ["question", "tally", "look", "step", "answer", "explanation", "formulas"]


def steps_beside(lesson):
    return [one.step for one in slides_of(lesson, has_vote=False) if one.kind == "explanation"]


@pytest.mark.parametrize(
    ("lesson_id", "steps"),
    [
        ("bias-variance-noise", [0, 0, 1, 2, 2]),
        ("network-doubt", [4, 4, 4, 3]),  # Step 3 changes two rows, and each number only one.
        ("new-class", [1, 3, 2]),
        ("real-images", [3, 1, 2, 2]),
        ("bootstrap", [2, 0, 0, 0, 0]),  # Words without a number go on about few points.
        ("error-predictor", [4, 4, 2, 3]),  # Step 2 differs from 4 by its zoom alone.
        ("intervals", [3, 1, 2, 2]),
    ],
)
def test_a_passage_is_shown_with_the_step_that_has_its_numbers(lesson_id, steps):
    assert steps_beside(LESSONS[lesson_id]) == steps


def test_numbers_that_no_step_has_are_shown_without_a_figure():
    lesson = LESSONS["new-class"]
    assert steps_beside(replace(lesson, steps=lesson.steps[1:])) == [None, 2, 1]


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)
def test_a_slides_numbers_are_its_figures_or_those_of_a_stop_that_it_names(lesson):
    states = [lesson.settings, *(one.settings for one in steps_of(lesson))]
    slider = next(iter(offered(lesson)))
    for slide in slides_of(lesson, has_vote=False):
        if slide.kind == "explanation":
            state, quoted = states[slide.step], PLACEHOLDER.findall(slide.text)
            named = [
                lesson.settings | lesson.numbers[name] for name, key in quoted if key == slider
            ]
            near = [state, *(state | {slider: one[slider]} for one in named)]
            for name in (name for name, setting in quoted if not setting):
                assert any(shows(lesson, name, one) for one in near), name
