"""One lesson, step by step: question, prediction, figure, explanation."""

from functools import partial

import streamlit as st

from uncertainty.app.dashboard.browser import reveal
from uncertainty.app.dashboard.contents import record_finished
from uncertainty.app.dashboard.page import link_to
from uncertainty.app.dashboard.progress import Progress, progress_in
from uncertainty.app.dashboard.shared import shared_scene, shared_scheduler
from uncertainty.app.dashboard.viewer import show_viewer
from uncertainty.app.dashboard.visit import current_visit
from uncertainty.app.dashboard.widgets import PICKER_WIDTH, button, control, plain
from uncertainty.app.lessons.files import Lesson
from uncertainty.app.lessons.quantities import filled
from uncertainty.app.lessons.reading import accepted, filled_answer, reading_label
from uncertainty.app.lessons.scene import controls_named
from uncertainty.figures.settings.memory import Memory
from uncertainty.figures.views.registry import PAGES
from uncertainty.settings import as_text


def _write(lesson: Lesson, section: str) -> None:
    with st.container(key=f"prose-{section}"):
        with st.spinner("Computing the numbers"):
            markdown = filled(lesson, section, shared_scheduler())
        st.markdown(markdown)


def _ask(lesson: Lesson, progress: Progress) -> None:
    _write(lesson, "Question")
    with st.container(key="prose-prediction"):
        if progress.stage != "question":
            if progress.prediction is not None:
                st.markdown(f"**Your prediction:** {lesson.choices[progress.prediction]}")
            return
        places = range(len(lesson.choices))
        chosen, choose = progress.chosen, partial(setattr, progress, "chosen")
        key = current_visit().inputs.key(f"prediction-{lesson.id}", chosen, choose, lesson.choices)
        st.radio("Your prediction", places, chosen, lesson.choices.__getitem__, key)
        button("Commit and look", progress.commit, type="primary", disabled=chosen is None)


def _take_reading(lesson: Lesson, progress: Progress) -> None:
    typed, take = progress.typed, partial(setattr, progress, "typed")
    key = current_visit().inputs.key(f"reading-{lesson.id}", typed, take)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        label = reading_label(lesson)
        st.number_input(label, value=typed, step=0.01, format="%g", key=key, width=340)
        button("Check", progress.check, type="primary")


def _verdict(lesson: Lesson, progress: Progress) -> str:
    if progress.reading is not None:
        is_right = progress.reading in accepted(lesson, shared_scheduler())
        heading = "You read it right." if is_right else "Not quite."
        return f"#### {heading}\n**Your reading:** {as_text(progress.reading)}\n"
    verdicts = {None: "", lesson.answer - 1: "#### You predicted it."}
    return verdicts.get(progress.prediction, "#### Not quite.")


def _further(lesson: Lesson, memory: Memory) -> None:
    if lesson.figure in PAGES:
        link_to(lesson.figure, f"Open this figure on {PAGES[lesson.figure]}", memory.address)
    elif (page := str(lesson.further.get("page"))) in PAGES:
        settings = {k: as_text(value) for k, value in lesson.further.items() if k != "page"}
        link_to(page, f"See the same idea on {PAGES[page]}", settings)


def _explain(lesson: Lesson, progress: Progress) -> None:
    with st.container(key="prose-verdict"):
        answer = filled_answer(lesson, shared_scheduler())
        st.markdown(f"{_verdict(lesson, progress)}\n**The answer:** {answer}")
    with st.container(key="script-explained"):
        record_finished(lesson)
        reveal("prose-verdict")
    _write(lesson, "Explanation")
    if "Formulas" in lesson.sections:
        with st.container(key="prose-more"), st.expander("The formulas"):
            _write(lesson, "Formulas")


def show_lesson(lesson: Lesson) -> bool:
    """Show as much as the visitor has reached, and return whether that is the end."""
    progress = progress_in(lesson)
    st.subheader(plain(lesson.title), anchor=False)
    _ask(lesson, progress)
    if progress.stage == "question":
        return False
    _write(lesson, "Look")
    with st.container(key="script-look"):
        if not lesson.asked:  # Or its question would scroll away unread.
            reveal("prose-Look")
    memory = progress.memory
    with current_visit().inputs.exclusive():
        settings = memory.settings()
    with st.container(horizontal=True, vertical_alignment="bottom", key="lesson-controls"):
        for entry in controls_named(lesson.controls, settings):
            control(memory, entry, PICKER_WIDTH + 40)
    is_explained = progress.stage == "explanation"
    footer = partial(_further, lesson, memory) if is_explained else None
    with st.container(key="lesson-figure"):
        show_viewer(partial(shared_scene, lesson), memory, footer=footer)
    if is_explained:
        _explain(lesson, progress)
    elif lesson.asked:
        _take_reading(lesson, progress)
    else:
        button("Explain", setattr, progress, "stage", "explanation", type="primary")
    return is_explained
