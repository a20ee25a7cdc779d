import pytest

from uncertainty.app.lessons.files import load_lessons
from uncertainty.app.lessons.slides import passages, slides_of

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


def test_a_passage_is_shown_with_the_step_that_has_its_numbers():
    slides = slides_of(LESSONS["bias-variance-noise"], has_vote=False)
    steps = {one.text[:8]: one.step for one in slides if one.kind == "explanation"}
    assert [steps[start] for start in ("- **Narr", "- **Wide", "- **One ", "Disagree")] == [
        0,
        1,
        2,
        2,
    ]
