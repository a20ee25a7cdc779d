"""A figure of a fixed width that is filled from the top, with all lengths in points.

Matplotlib's own layouts neither wrap a title nor hold still from one frame of a GIF to the next.
"""

import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D, BboxTransformTo, ScaledTranslation

INK, MUTED, GRID = "#1f2029", "#7b7c84", "#e6e6e8"
LEADING, SMALL = 1.25, 0.9  # In ems: a line's height, and the size of lesser texts.
# The size of type at the widths of a column, a page, a slide and a poster.
_WIDTHS, _EMS = (240, 500, 960, 2880), (7, 8, 14, 42)
_LEAST_SLIDE, _PAGE_HEIGHT = 700, 620
_MOST_LETTERS = 600
Color = tuple[float, float, float, float]
Entry = tuple[str, dict[str, Any]]  # In a legend: a name, and the properties of its `Line2D`.


def color_of(css: str) -> Color:
    if css.startswith("rgb"):
        red, green, blue, *alpha = map(float, re.findall(r"[\d.]+", css))
        return red / 255, green / 255, blue / 255, alpha[0] if alpha else 1
    return to_rgba({"ink": INK, "muted": MUTED, "transparent": "none"}.get(css, css))


class Paper:
    """``top`` is how far down it is filled. ``px`` is what a pixel of the viewer becomes."""

    def __init__(self, width: float, printable: Callable[[str], str]) -> None:
        self.figure, self.width, self.printable = Figure(), width, printable
        self.em = float(np.interp(width, _WIDTHS, _EMS))
        self.px, self.line = self.em / 13, LEADING * self.em
        self.top = self.left = self.em / 2
        self.room = width - 2 * self.left
        self.is_slide = width >= _LEAST_SLIDE
        self.tallest = width * 9 / 16 if self.is_slide else _PAGE_HEIGHT
        corner = ScaledTranslation(0, 1, BboxTransformTo(self.figure.bbox))
        self._place = Affine2D().scale(1 / 72, -1 / 72) + self.figure.dpi_scale_trans + corner
        self._boxes: dict[Axes, tuple[float, float, float, float]] = {}

    def measure(self, text: str, size: float = SMALL, *, bold: bool = False) -> float:
        font = FontProperties(size=size * self.em, weight="bold" if bold else "normal")
        lines = filter(None, self.printable(text).split("\n"))
        widths = (text_to_path.get_text_width_height_descent(one, font, False)[0] for one in lines)
        return max(widths, default=0)

    def wrap(
        self, text: str, room: float, size: float = SMALL, *, bold: bool = False, most: int = 6
    ) -> list[str]:
        """Up to ``most`` lines that fit. The last ends in an ellipsis if something is left out."""
        rest, lines = " ".join(text.split())[:_MOST_LETTERS], list[str]()
        while rest and len(lines) < most:
            end, dots = len(rest), "…" * (len(lines) == most - 1)
            if self.measure(rest, size, bold=bold) <= room:
                return [*lines, rest]
            while end > 1 and (width := self.measure(rest[:end] + dots, size, bold=bold)) > room:
                end = max(1, min(end - 1, int(end * room / width) + 2))
            space = rest.rfind(" ", 0, end + 1)
            end = space if space > 0 and not dots else end
            lines.append(rest[:end] + dots)
            rest = rest[end:].lstrip()
        return lines

    def write(
        self,
        lines: Sequence[str],
        x: float,
        top: float,
        size: float = SMALL,
        *,
        bold: bool = False,
        **look: Any,
    ) -> float:
        """Return where the lines end."""
        look |= {"size": size * self.em, "weight": "bold" if bold else "normal"}
        for i, line in enumerate(lines):
            baseline = top + (i + 0.75) * self.line
            self.figure.text(x, baseline, self.printable(line), transform=self._place, **look)
        return top + len(lines) * self.line

    def write_upward(self, text: str, left: float, middle: float) -> None:
        look: dict[str, Any] = {"rotation": 90, "rotation_mode": "anchor", "ha": "center"}
        self.write([text], left + 0.75 * self.line, middle - 0.75 * self.line, **look)

    def stroke(self, x: Sequence[float], y: Sequence[float], **look: Any) -> None:
        self.figure.add_artist(Line2D(x, y, transform=self._place, **look))

    def legend(self, entries: Sequence[Entry], left: float, top: float, room: float) -> float:
        """Entries side by side, in as many lines as they need. Return where they end."""
        x, end = 0.0, top
        for name, look in entries:
            sample = (0.9 if look.get("linestyle") == "none" else 1.7) * self.em
            lines = self.wrap(name, room - sample - 0.4 * self.em, most=3) or [""]
            width = sample + 0.4 * self.em + max(map(self.measure, lines))
            if x and x + width > room:
                x, top = 0, end
            places = [left + x + share * sample for share in (0, 0.5, 1)]
            self.stroke(places, [top + self.line / 2] * 3, markevery=[1], **look)
            end = max(end, self.write(lines, places[-1] + 0.4 * self.em, top))
            x += width + self.em
        return end

    def axes(self, left: float, top: float, width: float, height: float) -> Axes:
        axes = self.figure.add_axes((0, 0, 1, 1), xticks=[], yticks=[])
        pad = 0.2 * self.em
        axes.tick_params(labelsize=SMALL * self.em, length=pad, pad=pad, width=0.7 * self.px)
        axes.spines[:].set_linewidth(0.7 * self.px)
        axes.set_autoscale_on(False)
        self._boxes[axes] = left, top, width, height
        return axes

    def cut(self, height: float) -> Figure:
        """The finished figure."""
        self.figure.set_size_inches(self.width / 72, height / 72)
        for axes, (left, top, across, down) in self._boxes.items():
            bottom = 1 - (top + down) / height
            axes.set_position((left / self.width, bottom, across / self.width, down / height))
        return self.figure
