"""Charts in lines. It reads those of Plotly's terms that our scenes use."""

import re
from collections.abc import Sequence
from math import ceil
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from uncertainty.arrays import Floats
from uncertainty.figures.printing.paper import GRID, MUTED, SMALL, Entry, Paper, color_of
from uncertainty.figures.printing.stills import Plot, plain
from uncertainty.figures.printing.ticks import Ticks, label_of, round_powers, round_values, thinned
from uncertainty.figures.scene.types import Plotly

_DASHES = {"dot": (2, 2), "dash": (5, 3), "dashdot": (6, 2, 2, 2), "longdash": (10, 4)}
_LEAST_WIDTH, _LEAST_ON_SLIDES, _GUTTER = 19, 16, 1.2  # In ems.
_MOST_STOPS_AS_TICKS = 6


def draw_charts(paper: Paper, plots: Sequence[Plot]) -> None:
    """Those that lead come first, on lines of their own. All lines are about equally full."""
    least = paper.em * (_LEAST_ON_SLIDES if paper.is_slide else _LEAST_WIDTH)
    most = max(1, int(paper.room / least))
    lines: list[Sequence[Plot]] = []
    for leads in (True, False):
        if group := [plot for plot in plots if plot.chart.leads == leads]:
            across = ceil(len(group) / ceil(len(group) / most))
            lines += [group[first : first + across] for first in range(0, len(group), across)]
    for i, line in enumerate(lines):
        _draw_line(paper, line, len(lines) - i)


def _draw_line(paper: Paper, plots: Sequence[Plot], lines_left: int) -> None:
    step = (paper.room + _GUTTER * paper.em) / len(plots)
    width, em = step - _GUTTER * paper.em, paper.em
    lefts, ends = [paper.left + i * step for i in range(len(plots))], []
    for plot, left in zip(plots, lefts, strict=True):
        title = paper.wrap(plot.chart.title, width, 1, bold=True)
        end = paper.write(title, left, paper.top, 1, bold=True)
        ends.append(paper.legend(_legend(plot, paper.px), left, end, width))
    top = max(ends) + 0.5 * em
    fitting = (paper.tallest - paper.top) / lines_left - (top - paper.top) - 4.5 * em
    names = max(len(plot.chart.y.get("ticktext", ())) for plot in plots)
    height = max(min(0.55 * width, fitting), 9 * em, names * paper.line)
    each = zip(plots, lefts, strict=True)
    paper.top = max(_draw(paper, plot, left, top, width, height) for plot, left in each) + 0.5 * em


class _Scale:
    """An axis. Values are turned into places on it, so that Matplotlib's own is always linear."""

    def __init__(self, axis: Plotly, values: Sequence[Any], stops: Sequence[float] = ()) -> None:
        self.axis, self.stops, self.type = axis, list(stops), axis.get("type")
        self.is_shown = axis.get("visible", True)
        self.title = plain(axis.get("title", {}).get("text", ""))
        self.range = axis.get("range") or self._around(self.places(stops or values))

    def places(self, values: Sequence[Any]) -> Floats:
        numbers = np.array(values, dtype=float)
        if self.type == "category":
            return np.searchsorted(self.stops, numbers).astype(float)
        return np.log10(np.where(numbers > 0, numbers, np.nan)) if self.type == "log" else numbers

    def _around(self, places: Floats) -> list[float]:
        known = places[np.isfinite(places)].tolist() or [0, 1]
        from_zero = self.axis.get("rangemode") == "tozero" and min(known) >= 0
        low, high = 0 if from_zero else min(known), max(known)
        margin = 0.05 * (high - low) if high - low > 1e-9 * abs(high) else 0.1 * abs(high) or 1
        return [0 if from_zero else low - margin, high + margin]

    @property
    def ticks(self) -> Ticks:
        axis, (low, high) = self.axis, sorted(self.range)
        if self.type == "category" or 0 < len(self.stops) <= _MOST_STOPS_AS_TICKS:
            values = self.stops
        elif "tickvals" in axis:
            values = axis["tickvals"]
        elif self.type == "log":
            values = round_powers(low, high)
        else:
            values = round_values(low, high, 6, axis.get("dtick"))
        labels = axis.get("ticktext") or [label_of(v, axis.get("tickformat", "")) for v in values]
        ticks = zip(self.places(values).tolist(), map(plain, labels), strict=True)
        return [one for one in ticks if self.is_shown and low - 1e-9 <= one[0] <= high + 1e-9]

    def per_unit(self, length: float) -> float:
        return float(length / (self.range[1] - self.range[0]))


def _x_of(trace: Plotly) -> Sequence[Any]:
    steps = trace.get("x0", 0) + trace.get("dx", 1) * np.arange(len(trace.get("y", ())))
    return list(trace.get("x", steps))


def _draw(paper: Paper, plot: Plot, left: float, top: float, width: float, height: float) -> float:
    """One chart below its legend. Return where it ends."""
    chart, em = plot.chart, paper.em
    x = _Scale(chart.x, [value for trace in plot.traces for value in _x_of(trace)], plot.stops)
    y = _Scale(chart.y, [value for trace in plot.traces for value in trace.get("y", ())])
    y_ticks = thinned(y.ticks, y.per_unit(height), lambda _: em)
    if not chart.y.get("showticklabels", True):
        y_ticks = [(place, "") for place, _ in y_ticks]
    y_title = paper.wrap(y.title, height + 2 * em, most=2)
    margin = max((paper.measure(label) for _, label in y_ticks), default=0) + 0.7 * em
    # The plot of a GIF stays in place while short labels come and go.
    margin = max(margin, 3.5 * em * chart.steady) + len(y_title) * paper.line
    inner = width - margin - em
    axes = paper.axes(left + margin, top, inner, height)
    for i, line in enumerate(y_title):
        paper.write_upward(line, left + i * paper.line, top + height / 2)
    x_ticks = thinned(x.ticks, x.per_unit(inner), lambda label: paper.measure(label) + 0.5 * em)
    end = top + height + 0.3 * em + paper.line * bool(x_ticks)
    if len(x_ticks) < len(x.ticks) and chart.x.get("ticklabeloverflow") == "allow":
        x_ticks = thinned(x.ticks, x.per_unit(inner), lambda _: SMALL * em)  # Names are turned.
        axes.tick_params(axis="x", labelrotation=90)
        end += max(paper.measure(label) for _, label in x_ticks) - paper.line
    for axis, scale, ticks in ((axes.xaxis, x, x_ticks), (axes.yaxis, y, y_ticks)):
        axis.set_ticks([one[0] for one in ticks], [paper.printable(one[1]) for one in ticks])
        if scale.axis.get("showgrid", True):
            axis.grid(color=GRID, linewidth=0.8 * paper.px)
    axes.set(xlim=x.range, ylim=y.range, axisbelow=True)
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines["left"].set_visible(y.is_shown)
    axes.spines["bottom"].set_visible(x.is_shown)
    if "scaleanchor" in chart.y:
        axes.set_aspect("equal")
    _decorate(paper, axes, chart.layout)
    if plot.rule is not None:
        axes.axvline(x.places([plot.rule])[0], color=MUTED, linewidth=paper.px, zorder=1)
    for trace in plot.traces:
        _trace(paper, axes, trace, x.places(_x_of(trace)), y.places(trace.get("y", ())))
    end = paper.write(paper.wrap(x.title, inner), left + margin + inner / 2, end, ha="center")
    return paper.write(paper.wrap(plot.reading, width), left, end)


def _look(style: Plotly, px: float) -> dict[str, Any]:
    """A trace's line and markers, as the properties of a `Line2D`."""
    mode, line, marker = style.get("mode", "lines"), style.get("line", {}), style.get("marker", {})

    def color(part: Plotly) -> tuple[float, ...]:
        *channels, alpha = color_of(part.get("color", "ink"))
        return *channels, alpha * style.get("opacity", 1) * part.get("opacity", 1)

    look: dict[str, Any] = {"linestyle": "none"}
    if "lines" in mode and (width := line.get("width", 2)):
        dashes = (0, _DASHES[line["dash"]]) if line.get("dash") in _DASHES else "solid"
        look = {"linestyle": dashes, "color": color(line), "linewidth": width * px}
    if "markers" in mode:
        shape, scale = ("*", 1.5) if marker.get("symbol") == "star" else ("o", 1)
        look |= {"marker": shape, "markersize": scale * marker.get("size", 6) * px}
        look |= {"markerfacecolor": color(marker), "markeredgewidth": 0}
    return look


def _fill(style: Plotly) -> tuple[float, float, float, float]:
    if "fillcolor" in style:
        return color_of(style["fillcolor"])
    return *color_of(style["line"]["color"])[:3], 0.5


def _legend(plot: Plot, px: float) -> list[Entry]:
    listed = [one for one in plot.traces if one.get("name") and one.get("showlegend", True)]
    entries: list[Entry] = []
    for one in listed:
        look = {"color": _fill(one), "linewidth": 9 * px} if "fill" in one else _look(one, px)
        if (entry := (plain(one["name"]), look)) not in entries:
            entries.append(entry)
    return entries


def _trace(paper: Paper, axes: Axes, trace: Plotly, x: Floats, y: Floats) -> None:
    if not len(x):
        return
    if "text" in trace:  # Below its point, unless that is near the axis.
        is_left, (low, high) = trace.get("textposition", "").endswith("left"), axes.get_ylim()
        is_low, gap = y[0] - low < 0.15 * (high - low), 4 * paper.px
        axes.annotate(
            paper.printable(trace["text"][0]),
            (x[0], y[0]),
            (-gap if is_left else gap, gap if is_low else -gap),
            textcoords="offset points",
            ha="right" if is_left else "left",
            va="bottom" if is_low else "top",
            size=SMALL * paper.em,
            weight="bold",
            bbox={"color": "white", "alpha": 0.8, "pad": paper.px, "linewidth": 0},
        )
        return
    if trace.get("fill") == "tozeroy":
        axes.fill_between(x, y, color=_fill(trace), linewidth=0, zorder=2)
    elif "fill" in trace:
        points = np.column_stack([x, y])
        for piece in np.split(points, np.flatnonzero(np.isnan(x + y))):
            if len(known := piece[~np.isnan(piece).any(axis=1)]):
                axes.fill(*known.T, color=_fill(trace), linewidth=0, zorder=2)
    axes.plot(x, y, **_look(trace, paper.px))


def _decorate(paper: Paper, axes: Axes, layout: Plotly) -> None:
    """Fixed lines, polygons and labels."""
    for shape in layout.get("shapes", ()):
        if shape["type"] == "path":
            corners = np.array(re.findall(r"([^MLZ,]+),([^MLZ,]+)", shape["path"]), dtype=float)
            x, y = np.vstack([corners, corners[:1]]).T
        else:
            x, y = [shape["x0"], shape["x1"]], [shape["y0"], shape["y1"]]
        place = axes.get_xaxis_transform() if shape.get("yref") == "paper" else axes.transData
        axes.plot(x, y, transform=place, zorder=1, **_look(shape, paper.px))
    for note in layout.get("annotations", ()):
        axes.annotate(
            paper.printable(plain(note["text"])),
            (note["x"], note["y"]),
            (0, note.get("yshift", 0) * paper.px),
            textcoords="offset points",
            ha="center",
            va="center",
            size=SMALL * paper.em,
        )
