"""Prediction sets, and when rejecting helps."""

import streamlit as st

from uncertainty.dashboard import controls
from uncertainty.dashboard.page import page
from uncertainty.dashboard.viewer import show_viewer
from uncertainty.dashboard.widgets import control
from uncertainty.data import Scenario
from uncertainty.figures.reject import ALONG, BETA, METRIC, reject_scene
from uncertainty.figures.view import WIDE
from uncertainty.studies import rejection_plan as plan
from uncertainty.studies.estimators import SLOT
from uncertainty.studies.sweep import SEED

with page("reject") as options:
    with controls.control_row():
        source = controls.whole_source_controls(options, plan.DEFAULT_SOURCE)
        controls.model_controls(options, SLOT)
        with st.popover("New class", icon=":material/add_circle:"):
            if isinstance(source, Scenario):
                for setting in plan.new_class_settings(source):
                    control(options, setting)
            if len(source.classes) > 2:
                control(options, plan.hide_setting(source))
            elif not isinstance(source, Scenario):
                st.caption("Hiding a class takes a table with three classes or more.")
        with st.popover("Curves", icon=":material/show_chart:"):
            if control(options, METRIC) == "f_beta":
                control(options, BETA)
            control(options, ALONG)
            control(options, plan.AGAINST)
            control(options, plan.ALEATORIC)
        with st.popover("More", icon=":material/tune:"):
            controls.other_model_controls(options, SLOT)
            if isinstance(source, Scenario):
                control(options, plan.TRAIN)
            control(options, plan.CONFORMITY)
            control(options, SEED)
            control(options, WIDE)
        controls.new_draw_button(options)
        controls.export_controls(options, source, "reject")
    show_viewer(options, lambda: reject_scene(options, source))
