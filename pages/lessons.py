"""Short lessons, each around one live figure, and their table of contents."""

import streamlit as st

from uncertainty.app.dashboard import controls
from uncertainty.app.dashboard.browser import share_button
from uncertainty.app.dashboard.contents import show_contents
from uncertainty.app.dashboard.lesson import show_lesson
from uncertainty.app.dashboard.page import page
from uncertainty.app.dashboard.presenter import present, present_button
from uncertainty.app.dashboard.visit import current_visit
from uncertainty.app.dashboard.widgets import button, control_row, plain
from uncertainty.app.lessons.files import CONTENTS, Lesson, load_lessons
from uncertainty.app.lessons.folder import lesson_files
from uncertainty.app.lessons.glossary import definitions, glossary
from uncertainty.app.lessons.settings import LessonsSettings


def study(settings: LessonsSettings, lessons: dict[str, Lesson], problems: list[str]) -> None:
    visit = current_visit()
    lesson = lessons.get(settings.lesson)
    with control_row():
        controls.show(settings, "lesson", width=460)
        if lesson:
            button("All lessons", visit.memory.change, {"lesson": CONTENTS}, icon=":material/apps:")
            present_button(lesson)
        with st.popover("Glossary", icon=":material/menu_book:"):
            st.markdown(definitions(list(glossary())))
        share_button(visit)
    # A link to a lesson that is left out is not at fault itself.
    is_left_out = len(lessons) < len(dict(lesson_files()))
    for problem in problems + visit.memory.problems * (not is_left_out):
        st.warning(plain(problem))
    later = list(lessons)[list(lessons).index(lesson.id) + 1 :] if lesson else []
    if not lesson:
        show_contents(lessons.values())
    elif show_lesson(lesson) and later:
        button(plain(f"Next: {lessons[later[0]].title}"), visit.memory.change, {"lesson": later[0]})


with page("lessons", LessonsSettings) as settings:
    lessons, problems = load_lessons()
    if settings.present:
        present(lessons, settings)
        visit = current_visit()
        # A slide has no room for warnings. A link is refused if an edit has broken its lesson.
        if not visit.has_run_before and (
            visit.memory.problems or lessons[settings.lesson].mistakes
        ):
            for problem in problems:
                st.toast(plain(problem), duration="long")
    else:
        study(settings, lessons, problems)
