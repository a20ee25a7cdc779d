"""The files that a page offers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from uncertainty.data.csv_text import as_csv
from uncertainty.errors import InputError
from uncertainty.figures.exports.html import offline_viewer
from uncertainty.figures.exports.scripts import script_text
from uncertainty.figures.jobs import Job, Run
from uncertainty.figures.printing.order import Order, drawing
from uncertainty.figures.scene.payloads import Failure
from uncertainty.figures.scene.types import Scene
from uncertainty.figures.views.explore.view import EXPLORE
from uncertainty.figures.views.view import CsvFile, View


@dataclass(frozen=True)
class Export:
    """A file, whose content is made from a page's settings when it is asked for."""

    name: str
    title: str
    content: Callable[[Any, Run], str]


def _csv(table: CsvFile[Any]) -> Export:
    return Export(table.file, f"{table.title} (CSV)", lambda *given: as_csv(table.make(*given)))


def exports_of(view: View[Any], *, of_table: bool = False) -> list[Export]:
    """The offline viewer, each table, and the script that writes those tables."""
    viewer = Export(f"{view.name}.html", "Offline viewer (HTML)", partial(offline_viewer, view))
    files = [viewer]
    if of_table and view is EXPLORE:  # No other page lists rows.
        named = partial(offline_viewer, view, ids=True)
        files.append(Export(f"{view.name}-with-ids.html", "With the rows' ids (HTML)", named))
    files += map(_csv, view.tables)
    if program := view.program:
        title = "Script for these numbers (Python)"
        files.append(
            Export(f"{view.name}.py", title, lambda one, _: script_text(one, program(one)))
        )
    return files


def saved_figure(scene: Scene, asked: Mapping[str, Any], run: Run) -> bytes:
    """What ``save-menu.js`` has asked for. It names its stop, since Play reports none."""

    def as_shown(job: Job[Any]) -> Any:
        try:
            return run(job)
        except InputError as error:  # The viewer, too, has the reason in the map's place.
            return Failure(error=str(error))

    if asked["stop"] not in scene.axis.values:
        raise InputError("That figure is no longer shown.")
    scene = replace(scene, view=replace(scene.view, stop=asked["stop"]))
    order = Order(asked["format"], asked["width"], asked["maps"], asked["charts"])
    return run(drawing(scene, order, as_shown))
