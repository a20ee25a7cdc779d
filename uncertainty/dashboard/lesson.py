"""One lesson, step by step: question, prediction, figure, explanation."""

from dataclasses import dataclass
from functools import partial

import streamlit as st

from uncertainty.dashboard.controls import PICKER_WIDTH
from uncertainty.dashboard.page import PAGES, link_to, plain
from uncertainty.dashboard.viewer import show_viewer
from uncertainty.dashboard.widgets import control
from uncertainty.dashboard.workshop import shared_workshop
from uncertainty.lessons.figures import FIGURES, controls_named
from uncertainty.lessons.files import Lesson
from uncertainty.lessons.quantities import filled
from uncertainty.lessons.scene import lesson_scene
from uncertainty.studies.settings import Options


@dataclass
class Progress:
    """How far one visitor has come. The figure has options of its own, apart from the pages'."""

    options: Options
    prediction: int | None = None
    is_explained: bool = False


def _write(lesson: Lesson, section: str) -> None:
    with st.container(key=f"prose-{section}"):
        with st.spinner("Computing the numbers"):
            markdown = filled(lesson, section, shared_workshop())
        st.markdown(markdown)


def _ask(lesson: Lesson, progress: Progress) -> None:
    _write(lesson, "Question")
    with st.container(key="prose-prediction"):
        if progress.prediction is not None:
            st.markdown(f"**Your prediction:** {lesson.choices[progress.prediction]}")
            return
        places = range(len(lesson.choices))
        chosen = st.radio("Your prediction", places, None, lesson.choices.__getitem__, lesson.id)
        commit = partial(setattr, progress, "prediction", chosen)
        st.button("Commit and look", type="primary", disabled=chosen is None, on_click=commit)


def _further(lesson: Lesson, options: Options) -> None:
    if FIGURES[lesson.figure].has_page:
        link_to(lesson.figure, f"Open this figure on {PAGES[lesson.figure]}", options.used)
    elif (page := lesson.further.get("page")) in PAGES:
        settings = Options({k: v for k, v in lesson.further.items() if k != "page"}).texts
        link_to(page, f"See the same idea on {PAGES[page]}", settings)


def _explain(lesson: Lesson, progress: Progress) -> None:
    verdict = "You predicted it." if progress.prediction == lesson.answer - 1 else "Not quite."
    with st.container(key="prose-verdict"):
        st.markdown(f"#### {verdict}\n**The answer:** {lesson.choices[lesson.answer - 1]}")
    _write(lesson, "Explanation")
    if "Formulas" in lesson.sections:
        with st.container(key="prose-more"), st.expander("The formulas"):
            _write(lesson, "Formulas")


def show_lesson(lesson: Lesson, link: Options) -> bool:
    """Show as much as the visitor has reached, and return whether that is the end."""
    started: dict[str, Progress] = st.session_state.setdefault("lessons", {})
    progress = started.setdefault(lesson.id, Progress(lesson.options()))
    st.subheader(plain(lesson.title), anchor=False)
    _ask(lesson, progress)
    if progress.prediction is None:
        return False
    _write(lesson, "Look")
    options = progress.options
    options.used.clear()
    with st.container(horizontal=True, vertical_alignment="bottom", key="lesson-controls"):
        for setting in controls_named(lesson.controls, lesson.figure, options):
            control(options, setting, PICKER_WIDTH + 40)
    footer = partial(_further, lesson, options) if progress.is_explained else None
    show_viewer(options, partial(lesson_scene, lesson, options), link, footer)
    if progress.is_explained:
        _explain(lesson, progress)
    else:
        st.button(
            "Explain", type="primary", on_click=setattr, args=(progress, "is_explained", True)
        )
    return progress.is_explained
