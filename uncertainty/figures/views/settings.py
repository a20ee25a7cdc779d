"""The settings that all pages with maps share: seed, overlays, zoom and probe."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from uncertainty.data.grid import Grid
from uncertainty.data.planes import Projection, axis_titles
from uncertainty.errors import InputError
from uncertainty.figures.plots.scales import plot_text
from uncertainty.figures.scene.packing import extent_of
from uncertainty.figures.scene.types import Frame, ViewState
from uncertainty.figures.settings.page import parameter
from uncertainty.figures.settings.sources import SourceSettings
from uncertainty.figures.views.sweep.jobs import SEED
from uncertainty.settings import Choices, Coordinates, Ids, Number, Switch

DEEPEST_ZOOM = 1e-6
REACH = 4
OVERLAYS = {
    "points": "Training points",
    "boundary": "Model's boundary",
    "boundaries": "All boundaries",
    "truth": "True boundary",
    "counts": "Count contours",
}

WIDE = Switch("wide", "Wide view", "Doubles the window, to see far from the data.", False)
PROBE = Coordinates("probe", "Probe", "The point that is looked at closely.", (), 2)
ZOOM = Coordinates("zoom", "Zoom", "Left, right, bottom and top of the maps.", (), 4)
SHOW = Choices("show", "Overlays", "What is drawn on the maps.", ("points",), OVERLAYS, 0, 5)
REJECTED = Number("rejected", "Rejected", "The share rejected, in a lesson.", 0.0, (0.0, 0.95))
HIDDEN = Ids("hidden", "Hidden curves", "Curves that are switched off in a legend.", (), 100)


def is_in_reach(sides: tuple[float, ...], window: Grid) -> bool:
    """Whether left, right, bottom and top make sense here: another source's may lie anywhere."""
    reach = window.widened(REACH)
    return all(
        start <= low and high <= end and high - low >= DEEPEST_ZOOM * (end - start) / REACH
        for (low, high), (start, end) in ((sides[:2], reach.x), (sides[2:], reach.y))
    )


def is_near(point: tuple[float, ...], window: Grid, reach: float = REACH) -> bool:
    near = window.widened(reach)
    ranges = zip(point, (near.x, near.y), strict=True)
    return all(low <= value <= high for value, (low, high) in ranges)


def zoomed(window: Grid, zoom: Sequence[float]) -> Grid:
    return Grid((zoom[0], zoom[1]), (zoom[2], zoom[3])) if zoom else window


@dataclass(frozen=True)
class MapSettings(SourceSettings):
    """Of a page that maps its source."""

    seed: int = parameter(SEED)
    wide: bool = parameter(WIDE, outdates=("window",))
    zoom: tuple[float, ...] = parameter(lambda self: self._near(ZOOM, is_in_reach), scope="window")
    probe: tuple[float, ...] = parameter(lambda self: self._near(PROBE, is_near), scope="plane")
    show: tuple[str, ...] = parameter(SHOW)
    hidden: tuple[str, ...] = parameter(HIDDEN, scope="page")

    @cached_property
    def window(self) -> Grid:
        return self.source.window.widened() if self.wide else self.source.window

    @cached_property
    def grid(self) -> Grid:
        return zoomed(self.window, self.zoom)

    @property
    def out_of_sight(self) -> tuple[str, ...]:
        if not self.zoom:
            return ()
        left, right, bottom, top = self.zoom
        is_inside = is_near(((left + right) / 2, (bottom + top) / 2), self.window, reach=1)
        return () if is_inside else (ZOOM.id,)

    def _near(
        self, setting: Coordinates, fits: Callable[[tuple[float, ...], Grid], bool]
    ) -> Coordinates:
        """``setting``, set aside where it lies far from the window, as another source's may."""

        def adjust(place: tuple[float, ...]) -> tuple[float, ...]:
            try:
                return place if place and fits(place, self.window) else ()
            except InputError:  # There is no plane, which the scene will say.
                return ()

        return replace(setting, adjust=adjust)

    def for_offline(self) -> Self:
        """The probe's curves would need a server, so it reads the nearest cell."""
        return replace(self, show=tuple(OVERLAYS), zoom=(), probe=())

    def view_state(self, stop: float) -> ViewState:
        return ViewState(stop, self.hidden, show=self.show, probe=self.probe, zoom=self.zoom)

    @property
    def frame(self) -> Frame:
        """A scenario's axes need no titles."""
        source = self.source
        titles = list(map(plot_text, axis_titles(source))) if self.whole_table else ["", ""]
        axes = source.axes if isinstance(source, Projection) else ()
        caption = " ".join(axis.sentence for axis in axes)
        return Frame(extent_of(self.window), titles, 5 * DEEPEST_ZOOM, caption)
