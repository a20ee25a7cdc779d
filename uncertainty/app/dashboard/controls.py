"""Groups of controls that several pages share. All are drawn from the page's settings."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial

import streamlit as st

from uncertainty.app.dashboard.browser import share_button, start_download
from uncertainty.app.dashboard.shared import shared_scheduler
from uncertainty.app.dashboard.visit import Visit, current_visit
from uncertainty.app.dashboard.widgets import PICKER_WIDTH, Width, button, control, plain
from uncertainty.figures.exports.files import Export, exports_of
from uncertainty.figures.exports.html import holdings
from uncertainty.figures.settings.page import PageSettings
from uncertainty.figures.settings.sources import ChosenSettings, FileNeeded, SourceSettings
from uncertainty.figures.views.compare.settings import numbered
from uncertainty.figures.views.registry import VIEWS
from uncertainty.figures.views.sweep.jobs import SEED
from uncertainty.figures.views.sweep.slider import SIZE, SLIDER
from uncertainty.models.catalog import Model, Slot
from uncertainty.settings import Choice

ENSEMBLE = ("noise", "shift", "members", "seed", "prior")
# With these, the usual row of controls fits on one line of a laptop.
NARROW_WIDTH, SLIDER_WIDTH = 130, 150


def show(settings: PageSettings, *names: str, width: Width = "stretch") -> None:
    """The settings with these names in a link. One that has no control just now is left out."""
    for name in names:
        if entry := settings.controls.get(name):
            control(current_visit().memory, entry, width)


def source_controls(settings: SourceSettings) -> None:
    show(settings, "scenario", width=PICKER_WIDTH)
    if settings.plane:
        with st.popover("Plane", icon=":material/scatter_plot:", key="plane"):
            show(settings, "plane", "x", "y", "judge")


def model_controls(settings: PageSettings, model: Model) -> None:
    """The estimator and its main settings, for the row of controls."""
    main = model.estimator.settings[: model.estimator.prominent]
    show(settings, "estimator", width=PICKER_WIDTH)
    for one in main:
        show(settings, one.id, width=PICKER_WIDTH if isinstance(one, Choice) else SLIDER_WIDTH)


def other_model_controls(settings: PageSettings, model: Model) -> None:
    show(settings, *(one.id for one in model.estimator.settings[model.estimator.prominent :]))


def model_popovers(settings: PageSettings, models: Iterable[tuple[Slot, Model]]) -> None:
    with st.container(horizontal=True, key="rows"):
        for row, (slot, model) in enumerate(models):
            with st.popover(numbered(row, plain(model.estimator.title)), key=f"model-{slot.name}"):
                names = [*(one.id for one in model.estimator.settings), "resampling"]
                show(settings, slot.name, *map(slot.key, names))


def slider_controls(settings: PageSettings) -> None:
    """What the slider moves, and the training size while that is something else."""
    is_usual = settings.entries[SLIDER.id].is_default
    show(settings, SLIDER.id, width=NARROW_WIDTH if is_usual else PICKER_WIDTH)
    show(settings, SIZE.id, width=NARROW_WIDTH)


def more_popover() -> st.delta_generator.DeltaGenerator:
    return st.popover("More", icon=":material/tune:", key="more")


def closing_controls(settings: ChosenSettings) -> None:
    """New draw, Export and Share, with which every row of controls ends."""
    visit = current_visit()
    explanation = "Draws other training points, to show how much is chance."
    button("New draw", _next_seed, visit, help=explanation, icon=":material/casino:")
    with st.popover("Export", icon=":material/download:", key="export"):
        notice = holdings(settings.whole)
        for export in exports_of(VIEWS[visit.page], of_table=bool(notice)):
            button(export.title, _export, visit, export, width="stretch")
        if notice:
            st.caption(notice)
        st.caption("For PDF, SVG, PNG and GIF, use Save above the figure.")
    share_button(visit)


def _next_seed(visit: Visit) -> None:
    seed = int(visit.memory.texts.get(SEED.id, SEED.default))
    visit.memory.change({SEED.id: (seed + 1) % (SEED.high + 1)})


def _export(visit: Visit, export: Export) -> None:
    """From the settings as they are at the click, whatever changes while it is being made."""
    with suppress(FileNeeded):  # The file has gone meanwhile, and the page is about to ask for it.
        settings = visit.memory.settings()
        run = partial(shared_scheduler(), owner=settings.owner)
        start_download(visit, export.name, partial(export.content, settings, run))
