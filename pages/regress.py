"""The two kinds of uncertainty around a fitted curve."""

from uncertainty.app.dashboard import controls
from uncertainty.app.dashboard.browser import fold_button
from uncertainty.app.dashboard.page import page
from uncertainty.app.dashboard.viewer import show_viewer
from uncertainty.app.dashboard.widgets import PICKER_WIDTH, control_row
from uncertainty.figures.views.regress.scene import regress_scene
from uncertainty.figures.views.regress.settings import RegressSettings

with page("regress", RegressSettings) as settings:
    with control_row():
        fold_button(settings.whole.title, *(model.estimator.title for model in settings.models))
        controls.show(settings, "scenario", "along", width=PICKER_WIDTH)
        controls.show(settings, "models", width=controls.NARROW_WIDTH)
        controls.show(settings, "band", width=PICKER_WIDTH + 55)
        with controls.more_popover():
            controls.show(settings, "alpha", "covered", "members", "seed", "fresh", "parts")
        controls.closing_controls(settings)
    controls.model_popovers(settings, zip(settings.slots, settings.models, strict=True))
    show_viewer(regress_scene)
