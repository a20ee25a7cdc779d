"""Several estimators on the same training sets."""

from functools import partial

import streamlit as st

from uncertainty.dashboard import controls
from uncertainty.dashboard.browser import fold_button
from uncertainty.dashboard.page import page
from uncertainty.dashboard.viewer import show_viewer
from uncertainty.dashboard.visit import current_visit
from uncertainty.dashboard.widgets import PICKER_WIDTH, control_row, widget
from uncertainty.views.compare.presets import choose_preset, preset_entry
from uncertainty.views.compare.scene import compare_scene
from uncertainty.views.compare.settings import CompareSettings

with page("compare", CompareSettings) as settings:
    with control_row():
        fold_button(
            settings.whole.title, *(model.estimator.title for _, model in settings.slotted_models)
        )
        choose = partial(choose_preset, current_visit().memory)
        widget(preset_entry(settings), choose, PICKER_WIDTH + 55)
        controls.source_controls(settings)
        controls.slider_controls(settings)
        with controls.more_popover():
            controls.show(settings, "rows", "by", *controls.ENSEMBLE, "log")
        controls.show(settings, "wide")
        controls.closing_controls(settings)
    with st.container(horizontal=True, key="rows"):
        for slot, model in settings.slotted_models:
            controls.model_popover(settings, slot, model)
    show_viewer(compare_scene)
