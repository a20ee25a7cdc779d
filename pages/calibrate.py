"""Whether a model's probabilities mean what they say."""

import streamlit as st

from uncertainty.dashboard import controls
from uncertainty.dashboard.page import page
from uncertainty.dashboard.viewer import show_viewer
from uncertainty.dashboard.widgets import control
from uncertainty.figures.calibrate import SCORE, calibrate_scene
from uncertainty.studies import calibration
from uncertainty.studies.estimators import SLOT
from uncertainty.studies.sweep import resampling_setting

with page("calibrate") as options:
    with controls.control_row():
        source = controls.source_controls(options)
        controls.model_controls(options, SLOT)
        with st.popover("Calibration", icon=":material/straighten:"):
            control(options, calibration.CALIBRATOR)
            control(options, calibration.CALIBRATION_POINTS)
            control(options, calibration.class_setting(source))
            control(options, calibration.ALPHA)
            control(options, SCORE)
        with st.popover("More", icon=":material/tune:"):
            controls.other_model_controls(options, SLOT)
            control(options, resampling_setting(source, SLOT))
            controls.ensemble_controls(options)
        controls.draw_controls(options)
        controls.export_controls(options, source, "calibrate")
    show_viewer(options, lambda: calibrate_scene(options, source))
