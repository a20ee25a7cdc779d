"""Several estimators on the same training sets."""

from uncertainty.dashboard import controls
from uncertainty.dashboard.page import page
from uncertainty.dashboard.viewer import show_viewer
from uncertainty.dashboard.widgets import control_row
from uncertainty.views.compare.scene import compare_scene
from uncertainty.views.compare.settings import CompareSettings

with page("compare", CompareSettings) as settings:
    with control_row():
        controls.source_controls(settings)
        for slot, model in settings.slotted_models:
            controls.model_popover(settings, slot, model)
        controls.slider_controls(settings)
        with controls.more_popover():
            controls.show(settings, "rows", "by", *controls.ENSEMBLE)
        controls.show(settings, "wide")
        controls.closing_controls()
    show_viewer(compare_scene)
