"""One estimator's maps, at every stop of the slider."""

from uncertainty.app.dashboard import controls
from uncertainty.app.dashboard.browser import fold_button, introduction
from uncertainty.app.dashboard.page import page
from uncertainty.app.dashboard.viewer import show_viewer
from uncertainty.app.dashboard.widgets import control_row
from uncertainty.figures.views.explore.scene import explore_scene
from uncertainty.figures.views.explore.settings import ExploreSettings

with page("explore", ExploreSettings) as settings:
    introduction()
    with control_row():
        fold_button(settings.whole.title, settings.model.estimator.title)
        controls.source_controls(settings)
        controls.model_controls(settings, settings.model)
        controls.slider_controls(settings)
        # A table's user has come for the target, and the row has room for only one of the two.
        first, second = ("target", "wide") if settings.whole_table else ("wide", "target")
        with controls.more_popover():
            controls.other_model_controls(settings, settings.model)
            controls.show(settings, "resampling", *controls.ENSEMBLE, "curves", second, "log")
        controls.show(settings, first, width=controls.NARROW_WIDTH)
        controls.closing_controls(settings)
    show_viewer(explore_scene)
