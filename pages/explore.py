"""One estimator's maps, at every training size."""

import streamlit as st

from uncertainty.dashboard import controls
from uncertainty.dashboard.page import page
from uncertainty.dashboard.viewer import show_viewer
from uncertainty.dashboard.widgets import control
from uncertainty.figures.explore import CURVES, explore_scene
from uncertainty.studies.estimators import SLOT
from uncertainty.studies.sweep import resampling_setting

with page("explore") as options:
    with controls.control_row():
        source = controls.source_controls(options)
        controls.model_controls(options, SLOT)
        with st.popover("More", icon=":material/tune:"):
            controls.other_model_controls(options, SLOT)
            control(options, resampling_setting(source, SLOT))
            controls.ensemble_controls(options)
            control(options, CURVES)
        controls.draw_controls(options)
        controls.export_controls(options, source, "explore")
    show_viewer(options, lambda: explore_scene(options, source))
