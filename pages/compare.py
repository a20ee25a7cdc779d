"""Several estimators on the same training sets."""

from functools import partial

from uncertainty.app.dashboard import controls
from uncertainty.app.dashboard.browser import fold_button
from uncertainty.app.dashboard.page import page
from uncertainty.app.dashboard.viewer import show_viewer
from uncertainty.app.dashboard.visit import current_visit
from uncertainty.app.dashboard.widgets import PICKER_WIDTH, control_row, widget
from uncertainty.figures.views.compare.presets import choose_preset, preset_entry
from uncertainty.figures.views.compare.scene import compare_scene
from uncertainty.figures.views.compare.settings import CompareSettings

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
            controls.show(settings, "rows", "draws", "by", *controls.ENSEMBLE, "log")
        controls.show(settings, "wide")
        controls.closing_controls(settings)
    controls.model_popovers(settings, settings.slotted_models)
    show_viewer(compare_scene)
