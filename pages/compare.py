"""Several estimators on the same training sets."""

import streamlit as st

from uncertainty.dashboard import controls
from uncertainty.dashboard.page import page
from uncertainty.dashboard.viewer import show_viewer
from uncertainty.dashboard.widgets import control
from uncertainty.figures.compare import REJECT_BY, ROWS, SLOTS, compare_scene

with page("compare") as options:
    with controls.control_row():
        source = controls.source_controls(options)
        for slot in SLOTS[: options.get(ROWS)]:
            controls.model_popover(options, slot, source)
        with st.popover("More", icon=":material/tune:"):
            control(options, ROWS)
            control(options, REJECT_BY)
            controls.ensemble_controls(options)
        controls.draw_controls(options)
        controls.export_controls(options, source, "compare")
    show_viewer(options, lambda: compare_scene(options, source))
