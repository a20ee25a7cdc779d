"""Prediction sets, and when rejecting helps."""

import streamlit as st

from uncertainty.app.dashboard import controls
from uncertainty.app.dashboard.browser import fold_button
from uncertainty.app.dashboard.page import page
from uncertainty.app.dashboard.viewer import show_viewer
from uncertainty.app.dashboard.widgets import control_row
from uncertainty.figures.views.reject.scene import reject_scene
from uncertainty.figures.views.reject.settings import RejectSettings

with page("reject", RejectSettings) as settings:
    with control_row():
        fold_button(settings.whole.title, settings.model.estimator.title)
        controls.source_controls(settings)
        controls.model_controls(settings, settings.model)
        if settings.whole.truth:
            controls.show(settings, "slider", width=controls.NARROW_WIDTH)
        if settings.slider != "alpha":
            controls.show(settings, "alpha", width=controls.NARROW_WIDTH)
        with st.popover("New class", icon=":material/add_circle:", key="new-class"):
            controls.show(settings, "new.share", "new.x", "new.y", "new.spread")
            if len(settings.whole.classes) > 2:
                controls.show(settings, "hide")
            elif not settings.new:
                st.caption("Hiding a class takes a table with three classes or more.")
        with st.popover("Curves", icon=":material/show_chart:", key="curves"):
            controls.show(settings, "metric")
            if settings.metric == "f_beta":
                controls.show(settings, "beta")
            controls.show(settings, "along", "against", "aleatoric")
        with controls.more_popover():
            controls.other_model_controls(settings, settings.model)
            controls.show(settings, "train", "noise", "shift", "conformity", "seed", "wide")
        controls.closing_controls(settings)
    show_viewer(reject_scene)
