import pytest

from uncertainty.lessons.files import load_lessons
from uncertainty.lessons.slides import passages, slides_of

LESSONS, _ = load_lessons()
LONG = "word " * 50 + "end."


def test_text_is_cut_between_paragraphs_and_items_but_not_inside_them():
    item, code = f"- {LONG}\n  - nested\n\n  more", f"```\n{LONG}\n\nx\n```"
    text = f"Short.\n\nToo.\n\n{LONG} {LONG}\n\n{item}\n- {LONG}\n\n{code}"
    assert passages(text) == ["Short.\n\nToo.", f"{LONG} {LONG}", item, f"- {LONG}", code]


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)
def test_the_slides_hold_all_of_a_lesson_and_the_answer_follows_the_figure(lesson):
    slides = slides_of(lesson, has_vote=True)
    for name, text in lesson.sections.items():
        assert " ".join(s.text for s in slides if s.kind == name.lower()).split() == text.split()
    kinds = list(dict.fromkeys(slide.kind for slide in slides))
    assert kinds == ["question", "tally", "look", "step", "answer", "explanation", "formulas"]
