"""The visitor's own table or scenario."""

import streamlit as st

from uncertainty.dashboard.editor import scenario_section
from uncertainty.dashboard.page import link_to, page
from uncertainty.dashboard.uploads import table_section
from uncertainty.dashboard.widgets import control
from uncertainty.studies.settings import Choice

KIND = Choice(
    "bring",
    "Bring your own",
    "A table holds real examples; a scenario is made up, so its truth is known.",
    "table",
    {"table": "Table", "scenario": "Scenario"},
    compact=True,
)

with page("data") as options:
    top = st.container(horizontal=True, vertical_alignment="bottom", key="controls")
    with top:
        kind = control(options, KIND)
    (table_section if kind == "table" else scenario_section)(options)
    if options.own:
        with top:
            link_to("explore", "Map it on Explore")
            link_to("reject", "Judge it on Reject")
