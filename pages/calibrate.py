"""Whether a model's probabilities mean what they say."""

import streamlit as st

from uncertainty.app.dashboard import controls
from uncertainty.app.dashboard.browser import fold_button
from uncertainty.app.dashboard.page import page
from uncertainty.app.dashboard.viewer import show_viewer
from uncertainty.app.dashboard.widgets import control_row
from uncertainty.figures.views.calibrate.scene import calibrate_scene
from uncertainty.figures.views.calibrate.settings import CalibrateSettings

with page("calibrate", CalibrateSettings) as settings:
    with control_row():
        fold_button(settings.whole.title, settings.model.estimator.title)
        controls.source_controls(settings)
        controls.model_controls(settings, settings.model)
        with st.popover("Calibration", icon=":material/straighten:", key="calibration"):
            controls.show(settings, "calibrator", "calibration", "class", "alpha", "score")
        with controls.more_popover():
            controls.other_model_controls(settings, settings.model)
            controls.show(settings, "resampling", *controls.ENSEMBLE)
        controls.show(settings, "wide")
        controls.closing_controls(settings)
    show_viewer(calibrate_scene)
