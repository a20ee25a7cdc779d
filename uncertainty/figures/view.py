"""What the user has chosen inside the viewer: size, layers, overlays, zoom and probe."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from uncertainty.data import Scenario, Source
from uncertainty.figures.layers import layers_for
from uncertainty.figures.packing import extent_of
from uncertainty.figures.scene import nearest
from uncertainty.figures.style import Json, plot_text
from uncertainty.grid import Grid
from uncertainty.studies.settings import Choices, Coordinates, Count, Options, Switch, as_text
from uncertainty.studies.sweep import FOUR_MAPS, MEMBERS, members_for, sizes_for

DEEPEST_ZOOM = 1e-6
REACH = 4
OVERLAYS = {
    "points": "Training points",
    "boundary": "Member's boundary",
    "boundaries": "All boundaries",
    "truth": "True boundary",
    "counts": "Count contours",
}

SIZE = Count("n", "Training size", "Points per member.", 100, 1, 1_000_000)
WIDE = Switch("wide", "Wide view", "Doubles the window, to see far from the data.", False)
PROBE = Coordinates("probe", "Probe", "The point that is looked at closely.", (), 2)
ZOOM = Coordinates("zoom", "Zoom", "Left, right, bottom and top of the maps.", (), 4)
SHOW = Choices("show", "Overlays", "What is drawn on the maps.", ("points",), OVERLAYS, 0, 5)
MEMBER = Count("member", "Member", "Whose points and boundary are drawn.", 1, 1, MEMBERS.high)
ENLARGED = Count("only", "Enlarged map", "The one map that is shown; 0 is all.", 0, 0, 4)


def is_in_reach(sides: tuple[float, ...], window: Grid) -> bool:
    """Whether left, right, bottom and top make sense here: another source's may lie anywhere."""
    reach = window.widened(REACH)
    return all(
        start <= low and high <= end and high - low >= DEEPEST_ZOOM * (end - start) / REACH
        for (low, high), (start, end) in ((sides[:2], reach.x), (sides[2:], reach.y))
    )


def read_frame(options: Options, source: Source) -> tuple[Grid, Grid]:
    """The whole window, and the part of it that the zoom shows."""
    window = source.window.widened() if options.get(WIDE) else source.window
    if (zoom := options.get(ZOOM)) and is_in_reach(zoom, window):
        return window, Grid((zoom[0], zoom[1]), (zoom[2], zoom[3]))
    return window, window


def read_probe(options: Options, window: Grid) -> tuple[float, ...]:
    """The probe, unless it is far from the window."""
    probe, reach = options.get(PROBE), window.widened(REACH)
    ranges = zip(probe, (reach.x, reach.y), strict=False)
    return probe if all(low <= value <= high for value, (low, high) in ranges) else ()


def frame_layout(source: Source, window: Grid) -> Json:
    """The maps' axes."""
    names = ["", ""] if isinstance(source, Scenario) else map(plot_text, source.feature_names)
    return {"extent": extent_of(window), "titles": list(names), "deepest": 5 * DEEPEST_ZOOM}


@dataclass(frozen=True)
class View:
    """The view of a sweep."""

    n: int
    maps: tuple[str, ...]
    show: tuple[str, ...]
    member: int
    enlarged: int
    probe: tuple[float, ...]
    window: Grid
    grid: Grid

    @classmethod
    def read(
        cls,
        options: Options,
        source: Source,
        *,
        sizes: Sequence[int] = (),
        own_layers: Mapping[str, Json] | None = None,
        default_maps: tuple[str, ...] = FOUR_MAPS,
    ) -> "View":
        """The chosen view, within what ``source`` and the page offer."""
        n = nearest(sizes or sizes_for(source), options.get(SIZE))
        options.used[SIZE.id] = as_text(n)
        layers = layers_for(len(source.classes), has_truth=isinstance(source, Scenario))
        titles = {id_: layer["title"] for id_, layer in {**(own_layers or {}), **layers}.items()}
        maps = options.get(
            Choices("maps", "Maps", "What each map shows.", default_maps, titles, 1, 4)
        )
        window, grid = read_frame(options, source)
        probe = read_probe(options, window)
        member = min(options.get(MEMBER), members_for(options, source))
        enlarged = min(options.get(ENLARGED), len(maps))
        return cls(n, maps, options.get(SHOW), member, enlarged, probe, window, grid)

    @property
    def state(self) -> Json:
        """For the viewer, under the names that a link uses."""
        return {
            "n": self.n,
            "maps": self.maps,
            "show": self.show,
            "member": self.member,
            "only": self.enlarged,
            "probe": self.probe,
            "zoom": [] if self.grid == self.window else extent_of(self.grid),
        }
