"""Short lessons, each around one live figure."""

import streamlit as st

from uncertainty.dashboard import controls
from uncertainty.dashboard.browser import share_button
from uncertainty.dashboard.contents import show_contents
from uncertainty.dashboard.lesson import show_lesson
from uncertainty.dashboard.page import page
from uncertainty.dashboard.visit import current_visit
from uncertainty.dashboard.widgets import button, control_row, plain
from uncertainty.lessons.files import load_lessons
from uncertainty.lessons.glossary import definitions, glossary
from uncertainty.lessons.settings import CONTENTS, LessonsSettings

with page("lessons", LessonsSettings) as settings:
    visit, (lessons, problems) = current_visit(), load_lessons()
    with control_row():
        controls.show(settings, "lesson", width=420)
        with st.popover("Glossary", icon=":material/menu_book:"):
            st.markdown(definitions(list(glossary())))
        share_button(visit)
    for problem in problems + visit.memory.problems:
        st.warning(plain(problem))
    if settings.lesson == CONTENTS:
        show_contents(lessons.values())
        st.stop()
    later = list(lessons)[list(lessons).index(settings.lesson) + 1 :]
    if show_lesson(lessons[settings.lesson]) and later:
        button(plain(f"Next: {lessons[later[0]].title}"), visit.memory.change, {"lesson": later[0]})
