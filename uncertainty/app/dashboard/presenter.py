"""A lesson on a projector: one slide at a time, from its question to the next lesson's."""

from collections.abc import Mapping
from functools import partial
from html import escape
from typing import Any

import streamlit as st
from streamlit.components import v2

from uncertainty.app.dashboard.ballot import letter
from uncertainty.app.dashboard.browser import asset
from uncertainty.app.dashboard.contents import record_finished
from uncertainty.app.dashboard.launcher import is_classroom
from uncertainty.app.dashboard.progress import Progress, Stage, progress_in
from uncertainty.app.dashboard.rooms import Poll, Question, Room, shared_votes
from uncertainty.app.dashboard.shared import shared_scene, shared_scheduler
from uncertainty.app.dashboard.viewer import show_viewer
from uncertainty.app.dashboard.visit import Visit, current_visit
from uncertainty.app.dashboard.vote import (
    attend,
    download_button,
    keep_key,
    own_room,
    show_choices,
    show_invitation,
    votes_text,
)
from uncertainty.app.dashboard.warming import start_warming_lesson
from uncertainty.app.dashboard.widgets import button, plain
from uncertainty.app.lessons.files import Lesson
from uncertainty.app.lessons.quantities import filled_text
from uncertainty.app.lessons.scene import controls_named
from uncertainty.app.lessons.settings import LessonsSettings
from uncertainty.app.lessons.slides import Slide, slides_of
from uncertainty.app.lessons.steps import steps_of
from uncertainty.errors import InputError
from uncertainty.figures.locations import ASSETS
from uncertainty.settings import Choice, Entry


def _slides(lesson: Lesson) -> list[Slide]:
    return slides_of(lesson, has_vote=is_classroom())


def _stage(slide: Slide) -> Stage:
    if slide.kind in ("question", "tally"):
        return "question"
    return "figure" if slide.kind in ("look", "step") else "explanation"


def _place(lessons: Mapping[str, Lesson], settings: Any) -> tuple[Lesson, int]:
    lesson = lessons[settings.lesson]
    return lesson, min(settings.slide, len(_slides(lesson)))


def _was_taught(visit: Visit, lesson: Lesson) -> bool:
    """This tab has shown its answer, or the room has voted on it, which a restart does not undo."""
    if (progress := visit.lessons.get(lesson.id)) and progress.stage == "explanation":
        return True
    poll = own_room().latest(lesson.id, lesson.choices) if is_classroom() else None
    return bool(poll and any(poll.tally))


def _move(visit: Visit, lessons: Mapping[str, Lesson], by: int) -> None:
    """One slide on or back. Past either end lies the neighboring lesson.

    The earlier one ends with its answer, so the way back is open only once it has been taught.
    """
    lesson, slide = _place(lessons, visit.memory.settings())
    neighbor = list(lessons).index(lesson.id) + by
    if 1 <= slide + by <= len(_slides(lesson)):
        visit.memory.change({"slide": slide + by})
    elif 0 <= neighbor < len(lessons):
        if by > 0:  # Quick presses may have passed its last slides without drawing them.
            progress_in(lesson).stage = "explanation"
        lesson = list(lessons.values())[neighbor]
        if by > 0 or _was_taught(visit, lesson):
            slide = 1 if by > 0 else len(_slides(lesson))
            visit.memory.change({"lesson": lesson.id, "slide": slide})


def _take_presses(visit: Visit, lessons: Mapping[str, Lesson], report: dict[str, Any]) -> bool:
    """The browser repeats each press until it is confirmed, so that a quick hand loses none."""
    new = [one for one in report["presses"] if one["serial"] > visit.extras.get("press", 0)]
    for press in new:
        visit.extras["press"] = press["serial"]
        if not visit.memory.settings().present:
            break
        if press["key"] == "Escape":
            visit.memory.change({"present": False})
        else:
            _move(visit, lessons, 1 if press["key"] == "PageDown" else -1)
    return bool(new)


def _state(lesson: Lesson) -> str:
    """A slide has no controls, so it names the values of those that the steps change."""
    changed = [name for name in lesson.controls if any(name in one for one in lesson.steps)]
    with current_visit().inputs.exclusive():
        entries = controls_named(changed, progress_in(lesson).memory.settings())
    return " · ".join(f"{one.setting.title}: {_value(one)}" for one in entries)


def _value(entry: Entry) -> str:
    if isinstance(entry.setting, Choice):
        return {**entry.setting.options, **entry.setting.advanced}[entry.value]
    return ("off", "on")[entry.value] if isinstance(entry.value, bool) else entry.text


def _show_clicker(lessons: Mapping[str, Lesson], lesson: Lesson, place: int) -> None:
    visit, slides = current_visit(), _slides(lesson)
    data = {
        "title": f"{list(lessons).index(lesson.id) + 1}. {lesson.title}",
        "place": f"{place} / {len(slides)}",
        "kind": slides[place - 1].kind,
        "state": _state(lesson) if slides[place - 1].step is not None else "",
        "confirmed": visit.extras.get("press", 0),
    }
    key = visit.inputs.component_key("clicker", partial(_take_presses, visit, lessons))
    component = v2.component("clicker", js=asset("clicker.js"), isolate_styles=False)
    component(key=key, data=data, on_report_change=lambda: None)


def _lead_phones(room: Room, lesson: Lesson, slide: Slide, text: str) -> tuple[Poll | None, str]:
    """Bring the room to this slide. Returns the lesson's poll, and what is amiss with the votes."""
    question = Question(lesson.id, lesson.title, text, tuple(lesson.choices), lesson.answer - 1)
    try:
        # A run that was overtaken must not open a vote that the next slide has closed.
        with current_visit().inputs.exclusive():
            attend(room)
            if _stage(slide) == "question":
                poll: Poll | None = room.put_up(question, is_open=slide.kind == "question")
            else:
                poll = room.close(lesson.id, lesson.choices)
    except InputError as error:
        return None, str(error)
    return poll, shared_votes().problem


def _ask(lesson: Lesson, text: str, poll: Poll | None) -> None:
    with st.container(key="slide-text"):
        st.markdown(text)
        show_choices(lesson.choices, poll.tally if poll and not poll.is_open else None)
    if poll and poll.is_open:
        with st.container(key="slide-vote"):
            show_invitation(own_room(), poll)


def _words(lesson: Lesson, slide: Slide, poll: Poll | None) -> str:
    if slide.kind == "step":
        return plain(slide.text)
    if slide.kind != "answer":
        return filled_text(lesson, slide.text, shared_scheduler())
    answer = f"**The answer is {letter(lesson.answer - 1)}.** {slide.text}"
    if not (poll and any(poll.tally)):
        return answer
    return f"{answer}\n\nIt got {poll.tally[lesson.answer - 1]} of {votes_text(sum(poll.tally))}."


def _go_to_step(lesson: Lesson, progress: Progress, step: int | None) -> None:
    """What the lecturer has changed by hand stays until the step changes."""
    with current_visit().inputs.exclusive():
        if step is not None and step != progress.step:
            progress.memory.open(steps_of(lesson)[step - 1].settings if step else lesson.settings)
            progress.step = step


def _layout(lesson: Lesson, slide: Slide) -> str:
    """Where slides.css puts the words. Rows of maps need the height, so they go beside those."""
    if slide.step is None:
        is_vote = slide.kind == "question" and is_classroom()
        return "vote" if is_vote else "tally" if slide.kind == "tally" else "words"
    scene = shared_scene(lesson, lesson.start)
    is_grid = len(scene.rows) > 1 and len(scene.view.maps) > 1
    return "tall" if is_grid else "wide"


def _tell(lesson: Lesson, slide: Slide, poll: Poll | None) -> None:
    with st.container(key="slide-text"):
        st.markdown(_words(lesson, slide, poll))
        st.empty()  # Or the choices would stay until the figure has come,
    st.empty()  # and so would the QR code.
    if slide.step is not None:
        with st.container(key="slide-figure"):
            show_viewer(partial(shared_scene, lesson), progress_in(lesson).memory)


def present_button(lesson: Lesson) -> None:
    """Goes on from the slide that was left, or else from as far as the visitor has come."""

    def start() -> None:
        progress = progress_in(lesson)
        stages = [_stage(slide) for slide in _slides(lesson)]
        is_current = stages[progress.slide - 1 : progress.slide] == [progress.stage]
        slide = progress.slide if is_current else stages.index(progress.stage) + 1
        current_visit().memory.change({"present": True, "slide": slide})

    label = "Present, with a vote" if is_classroom() else "Present"
    explanation = "For a projector. PageDown and PageUp go through the lesson, and Escape ends it."
    button(label, start, help=explanation, icon=":material/co_present:", key="present")


def present(lessons: Mapping[str, Lesson], settings: LessonsSettings) -> None:
    lesson, place = _place(lessons, settings)
    slide, progress = _slides(lesson)[place - 1], progress_in(lesson)
    if slide.kind == "question" and not (progress.is_warmed or is_classroom()):
        progress.is_warmed = True
        start_warming_lesson(lesson)
    progress.slide, progress.stage = place, _stage(slide)
    _go_to_step(lesson, progress, slide.step)
    st.html(ASSETS / "dashboard" / "slides.css")
    _show_clicker(lessons, lesson, place)
    is_asking, poll = progress.stage == "question", None
    text = filled_text(lesson, slide.text, shared_scheduler()) if is_asking else ""
    with st.container():
        if is_classroom():
            keep_key(own_room())
            poll, problem = _lead_phones(own_room(), lesson, slide, text)
            with st.container(key="slide-tallies", horizontal=True, vertical_alignment="center"):
                if is_asking:
                    download_button(own_room())
                else:
                    st.empty()  # Or the button would stay until the figure has come.
                if is_asking and problem:
                    st.html(f'<p role="alert">{escape(problem)}</p>')
        if progress.stage == "explanation":
            record_finished(lesson)
    with st.container(key=f"layout-{_layout(lesson, slide)}"):
        if is_asking:
            _ask(lesson, text, poll)
        else:
            _tell(lesson, slide, poll)
