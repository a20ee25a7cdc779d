"""Short lessons, each around one live figure."""

import streamlit as st

from uncertainty.dashboard.controls import control_row
from uncertainty.dashboard.lesson import show_lesson
from uncertainty.dashboard.page import page, plain
from uncertainty.dashboard.widgets import control
from uncertainty.lessons.files import load_lessons
from uncertainty.lessons.glossary import definitions, glossary
from uncertainty.studies.settings import Choice

with page("lessons") as options:
    lessons, problems = load_lessons()
    ids = list(lessons)
    titles = {id_: f"{place + 1}. {lessons[id_].title}" for place, id_ in enumerate(ids)}
    picker = Choice("lesson", "Lesson", "Each takes about five minutes.", ids[0], titles)
    with control_row():
        chosen = options.used["lesson"] = control(options, picker, 420)
        with st.popover("Glossary", icon=":material/menu_book:"):
            st.markdown(definitions(list(glossary())))
    for problem in problems + options.problems:
        st.warning(plain(problem))
    if show_lesson(lessons[chosen], options) and chosen != ids[-1]:
        following = ids[ids.index(chosen) + 1]
        label = plain(f"Next: {lessons[following].title}")
        st.button(label, on_click=options.set, args=("lesson", following))
    options.used["lesson"] = chosen
