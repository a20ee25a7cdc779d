"""What is asked for: some parts of a scene, in a format, at a width."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from uncertainty.errors import InputError
from uncertainty.figures.jobs import Given, Job, Run
from uncertainty.figures.printing.stills import Still, stills_of
from uncertainty.figures.scene.types import Scene

FORMATS = ("pdf", "svg", "png", "gif")
WIDTHS = {"slide": "13.333in", "page": "17.5cm", "column": "8.5cm"}
_POINTS = {"cm": 72 / 2.54, "mm": 72 / 25.4, "in": 72.0, "pt": 1.0}
_LEAST_CM, _MOST_CM = 6, 100


def width_in_points(text: str) -> float:
    """One of `WIDTHS`, or a length.

    >>> width_in_points("3.5in")
    252.0
    """
    length = re.fullmatch(rf"(\d+\.?\d*) ?({'|'.join(_POINTS)})", WIDTHS.get(text, text))
    points = float(length[1]) * _POINTS[length[2]] if length else 0
    if not _LEAST_CM <= round(points / _POINTS["cm"], 6) <= _MOST_CM:
        raise InputError(
            f"A figure's width is {', '.join(WIDTHS)}, or a length from {_LEAST_CM}cm to "
            f"{_MOST_CM}cm in {', '.join(_POINTS)}, not {text!r}."
        )
    return points


@dataclass(frozen=True)
class Order:
    """``charts`` are ids. A GIF has every stop, and the other formats the scene's own."""

    format: str
    width: str = "slide"
    maps: bool = True
    charts: Sequence[str] = ()

    def __post_init__(self) -> None:
        if self.format not in FORMATS:
            raise InputError(f"A figure is one of {', '.join(FORMATS)}, not {self.format!r}.")
        width_in_points(self.width)


def drawing(scene: Scene, order: Order, run: Run) -> Job[bytes]:
    """The job that makes the file's content, from the payloads that ``run`` gives."""
    stops = scene.axis.values if order.format == "gif" else [scene.view.stop]
    stills = stills_of(scene, stops, run, maps=order.maps, charts=order.charts)
    return Job(_drawn, Given(stills), order.format, width_in_points(order.width))


def _drawn(stills: Sequence[Still], format_: str, width: float) -> bytes:
    from uncertainty.figures.printing.files import file_of

    return file_of(stills, format_, width)
