"""A block for each layer, in which the models' maps stand side by side, and their legend."""

from math import ceil
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from uncertainty.figures.printing import fields
from uncertainty.figures.printing.paper import SMALL, Entry, Paper, color_of
from uncertainty.figures.printing.stills import MapGrid, ModelMaps
from uncertainty.figures.printing.ticks import Ticks, label_of, round_values, thinned
from uncertainty.figures.scene.types import ColorBar, Layer

# In ems: the side below which blocks go on a further line, for one model and for several.
_LEAST_ALONE, _LEAST_COMPARED = 11, 6.2
_LARGEST, _LARGEST_ABOVE_CHARTS, _SMALLEST = 28, 17, 2
_BAR, _GAP = 0.55, 0.35


def draw_maps(paper: Paper, grid: MapGrid, *, above_charts: bool) -> None:
    layout = _Layout(paper, grid, _LARGEST_ABOVE_CHARTS if above_charts else _LARGEST)
    for first in range(0, len(grid.layers), layout.across):
        layout.draw_line(range(first, min(first + layout.across, len(grid.layers))))
    paper.top = paper.legend(_legend(grid, paper), paper.left, paper.top, paper.room)
    paper.top = paper.write(paper.wrap(grid.frame.caption, paper.room), paper.left, paper.top)


def _legend(grid: MapGrid, paper: Paper) -> list[Entry]:
    """Where points are not marked by class, the classes' colors need entries of their own."""
    marks = [(mark, fields.MARKERS[mark.shape]) for mark in grid.marks]
    if list(grid.classes) != list(grid.marks):
        marks = [(mark, "s") for mark in grid.classes] + marks
    dot = {"linestyle": "none", "markersize": 0.6 * paper.em, "markeredgewidth": 0.7 * paper.px}
    entries: list[Entry] = [
        (mark.name, dot | {"marker": shape, "color": color_of(mark.color), "mec": fields.DARK})
        for mark, shape in marks
    ]
    if any("behind" in model.overlays.get("points", {}) for model in grid.models):
        entries.append((grid.overlays["points"], dot | {"marker": ".", "color": fields.GRAY}))
    lines = [(title, fields.LINES[id_]) for id_, title in grid.overlays.items() if id_ != "points"]
    return entries + [(title, fields.haloed(*style, paper.px)) for title, style in lines]


class _Layout:
    """One model has each color bar above its map. Several share one at their right."""

    def __init__(self, paper: Paper, grid: MapGrid, largest: float) -> None:
        self.paper, self.grid = paper, grid
        em, count, layers = paper.em, len(grid.models), len(grid.layers)
        self.is_alone = count == 1
        bottom, top = grid.frame.extent[2:]
        y_labels = map(label_of, round_values(bottom, top))
        self.margin = max(map(paper.measure, y_labels)) + 0.5 * em
        self.margin += 1.2 * paper.line * bool(grid.frame.titles[1])
        labels = [label for layer in grid.layers if layer.bar for label in layer.bar.labels]
        bar = (_GAP + _BAR + 0.4) * em + max(map(paper.measure, labels)) if labels else 0
        self.aside = 1.4 * em if self.is_alone else bar + 0.6 * em
        least = em * (_LEAST_ALONE if self.is_alone else _LEAST_COMPARED)
        room = paper.room - self.margin + 0.6 * em
        for self.across in (n for n in range(layers, 0, -1) if layers % n == 0):
            side = (room / self.across - self.aside + _GAP * em) / count - _GAP * em
            if side >= least:
                break
        tallest = (paper.tallest - paper.top - 5 * em) / ceil(layers / self.across) - 4.5 * em
        self.size = max(_SMALLEST * em, min(side, largest * em, max(tallest, least)))
        self.block = count * (self.size + _GAP * em) - _GAP * em
        spare = room - self.across * (self.block + self.aside)
        self.left = paper.left + self.margin + spare / 2

    def draw_line(self, slots: range) -> None:
        """The blocks of these layers. Only the first line names the models."""
        paper, grid, size = self.paper, self.grid, self.size
        lefts = {slot: self.left + i * (self.block + self.aside) for i, slot in enumerate(slots)}
        top = max(self._heading(grid.layers[slot], left) for slot, left in lefts.items())
        step = size + _GAP * paper.em
        places = [
            (slot, model, left + i * step)
            for slot, left in lefts.items()
            for i, model in enumerate(grid.models)
        ]
        if slots.start == 0:
            top = self._titles([place[1:] for place in places], top)
        bars = {slot: bar for slot in slots if (bar := grid.layers[slot].bar)}
        top += paper.line + (_BAR + _GAP + 0.3) * paper.em if bars and self.is_alone else 0
        for slot, bar in bars.items():
            self._bar(bar, lefts[slot], top)
        is_last = slots.stop == len(grid.layers)
        for i, (slot, model, left) in enumerate(places):
            axes = paper.axes(left, top, size, size)
            self._map(axes, model, slot, left, top)
            self._ticks(axes, has_x=is_last, has_y=i == 0)
        paper.top = top + size + 0.6 * paper.em + paper.line * is_last
        x_title, y_title = grid.frame.titles
        for line in paper.wrap(y_title, size + 2 * paper.em, most=1):
            paper.write_upward(line, self.left - self.margin, top + size / 2)
        if is_last and x_title:
            lines = paper.wrap(x_title, self.block, most=3)
            for left in lefts.values():
                end = paper.write(
                    lines, left + self.block / 2, paper.top - 0.4 * paper.em, ha="center"
                )
            paper.top = end + 0.3 * paper.em

    def _heading(self, layer: Layer, left: float) -> float:
        paper, room = self.paper, self.block + self.aside - 0.7 * self.paper.em
        title = paper.wrap(layer.plain or layer.title, room, 1, bold=True)
        more = ", ".join(filter(None, (layer.plain and layer.title, layer.unit)))
        end = paper.write(title, left, paper.top, 1, bold=True)
        return paper.write(paper.wrap(more, room), left, end) + 0.15 * paper.em

    def _titles(self, places: list[tuple[ModelMaps, float]], top: float) -> float:
        """Each above a line in its model's color, which its curves have too."""
        paper = self.paper
        titles = [paper.wrap(model.title, self.size) for model, _ in places]
        if not any(titles):
            return top
        end = top + paper.line * max(map(len, titles))
        for lines, (model, left) in zip(titles, places, strict=True):
            paper.write(lines, left, end - paper.line * len(lines))
            look = {"color": color_of(model.color), "linewidth": 2.5 * paper.px}
            paper.stroke([left, left + self.size], [end + 2 * paper.px] * 2, **look)
        return end + 5 * paper.px

    def _bar(self, bar: ColorBar, left: float, top: float) -> None:
        paper, size = self.paper, self.size
        thick, gap = _BAR * paper.em, _GAP * paper.em
        ticks, shades = list(zip(bar.positions, bar.labels, strict=True)), np.linspace(0, 1, 256)
        if self.is_alone:
            axes, image = paper.axes(left, top - gap - thick, size, thick), shades[None]
            axes.xaxis.tick_top()
            self._label_x(axes, ticks, 0, 1)
        else:
            axes, image = paper.axes(left + self.block + gap, top, thick, size), shades[:, None]
            axes.yaxis.tick_right()
            axes.set_yticks(*zip(*thinned(ticks, size, lambda _: paper.em), strict=True))
        colors = fields.colormap_of(bar)
        axes.imshow(image, colors, extent=(0, 1, 0, 1), origin="lower", aspect="auto")
        axes.set(xlim=(0, 1), ylim=(0, 1), frame_on=False)

    def _label_x(self, axes: Axes, ticks: Ticks, low: float, high: float) -> None:
        """As many as fit. A label that would reach a neighbor's moves inward from its tick."""
        paper, shifts, middles = self.paper, {}, []
        reach = (self.aside - 0.5 * paper.em if self.is_alone else 0) / 2
        for place, label in ticks:
            x, half = self.size * (place - low) / (high - low), paper.measure(label) / 2
            shifts[label] = (x - half < -reach) - (x + half > self.size + reach)
            middles.append((x + shifts[label] * half, label))
        fitting = thinned(middles, 1, lambda label: paper.measure(label) + 0.5 * paper.em)
        kept = {label for _, label in fitting}
        axes.set_xticks(*zip(*(tick for tick in ticks if tick[1] in kept), strict=True))
        for text in axes.get_xticklabels():
            text.set(horizontalalignment=("right", "center", "left")[shifts[text.get_text()] + 1])

    def _ticks(self, axes: Axes, *, has_x: bool, has_y: bool) -> None:
        left, right, bottom, top = self.grid.frame.extent
        x, y = (
            [(v, label_of(v)) for v in round_values(*ends)]
            for ends in ((left, right), (bottom, top))
        )
        if has_x:
            self._label_x(axes, x, left, right)
        if has_y:
            shown = thinned(y, self.size / (top - bottom), lambda _: self.paper.line)
            axes.set_yticks(*zip(*shown, strict=True))
        axes.set(xlim=(left, right), ylim=(bottom, top))

    def _map(self, axes: Axes, model: ModelMaps, slot: int, left: float, top: float) -> None:
        paper, grid, size, payload = self.paper, self.grid, self.size, model.fields[slot]
        room, inset = size - paper.em, paper.em / 2
        if "values" not in payload:
            reason = payload.get("error") or payload["missing"]
            lines = paper.wrap(reason, room, most=int(room / paper.line))
            paper.write(lines, left + inset, top + (size - len(lines) * paper.line) / 2)
            return
        fields.paint_field(axes, payload, grid.layers[slot], grid.classes)
        fields.paint_overlays(axes, grid, model, size, min(paper.px, max(size / 200, paper.px / 2)))
        if (value := model.readings[slot]) is not None:
            patch: dict[str, Any] = {
                "color": "white",
                "alpha": 0.85,
                "pad": 1.5 * paper.px,
                "lw": 0,
            }
            lines = paper.wrap(_reading(value, grid.layers[slot], grid), room, most=1)
            paper.write(lines, left + inset, top + inset / 2, SMALL, bbox=patch)


def _reading(value: float, layer: Layer, grid: MapGrid) -> str:
    """The value at the probe, in words."""
    if not layer.bar:
        return grid.classes[int(value)].name if layer.type == "class" else ""
    if layer.bar.warp != "power":
        return f"{label_of(float(f'{value:.3g}'))} {layer.unit}"
    # Far from the data the count itself underflows, while its logarithm is still exact.
    count = f"1e−{-value:.0f}" if value < -300 else label_of(float(f"{10**value:.3g}"))
    return f"{count} {layer.unit}"
