"""What the viewer shows at one stop, as plain values that can travel to a worker."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from html import unescape
from typing import Any

from uncertainty.errors import InputError
from uncertainty.figures.jobs import Run
from uncertainty.figures.scene.types import Chart, Frame, Layer, Mark, Plotly, Scene, Series, Steps

Payload = Mapping[str, Any]
PayloadAt = Callable[[Any, int], Payload]
_LEAST_FILL, _LEAST_SPAN = 0.65, 0.05


@dataclass(frozen=True)
class ModelMaps:
    """One model's map for each layer, its overlays by name, and each map's value at the probe."""

    title: str
    color: str
    fields: Sequence[Payload]
    overlays: dict[str, Payload]
    readings: Sequence[float | None]


@dataclass(frozen=True)
class MapGrid:
    """The ``frame`` is that of the zoom. ``overlays`` has the titles of those that are shown."""

    frame: Frame
    layers: Sequence[Layer]
    models: Sequence[ModelMaps]
    classes: Sequence[Mark]
    marks: Sequence[Mark]
    overlays: dict[str, str]
    probe: Sequence[float]
    regions: Sequence[float]


@dataclass(frozen=True)
class Plot:
    """A chart whose series have become ``traces``, with their data.

    ``stops`` are the slider's, if it is the x axis. ``rule`` is the x of the cursor or the probe.
    """

    chart: Chart
    traces: Sequence[Plotly]
    stops: Sequence[float]
    rule: float | None
    reading: str


@dataclass(frozen=True)
class Still:
    about: str
    stop: str
    maps: MapGrid | None
    plots: Sequence[Plot]


def plain(markup: str) -> str:
    """The words that `plot_text` has escaped for Plotly."""
    return unescape(markup.replace("<br>", "\n"))


def stills_of(
    scene: Scene, stops: Sequence[float], run: Run, *, maps: bool, charts: Sequence[str]
) -> list[Still]:
    """It runs only the jobs that these parts need at these stops."""
    known: dict[str, Payload] = {}

    def at(lazy: Any, step: int) -> Payload:
        job = lazy[step] if isinstance(lazy, Steps) else lazy
        if job.key not in known:
            known[job.key] = run(job)
        return known[job.key]

    def has_failed(chart: Chart) -> bool:
        """The viewer then hides it, and the maps give the reason."""
        steps = [scene.axis.values.index(scene.view.stop), *range(len(scene.axis.values))]
        return all("error" in at(one.payloads, step) for step in steps for one in chart.series)

    wanted = [one for one in scene.charts if one.id in charts and not has_failed(one)]
    about, stills = ", ".join(filter(None, (scene.source, scene.subject))), []
    for step in map(scene.axis.values.index, stops):
        grid = _grid(scene, at, step) if maps and scene.rows else None
        plots = [_plot(scene, one, at, step) for one in wanted]
        if not (grid or plots):
            raise InputError("That figure is no longer shown.")
        stop = f"{scene.axis.symbol} = {scene.axis.values[step]:.12g}"
        stills.append(Still(about, stop, grid, plots))
    return stills


def _grid(scene: Scene, at: PayloadAt, step: int) -> MapGrid:
    view = scene.view
    assert scene.frame
    ids = [view.maps[view.only - 1]] if view.only else view.maps
    shown = [name for name in view.show if any(name in row.overlays for row in scene.rows)]
    models = [
        ModelMaps(
            row.title,
            row.color,
            [at(row.fields[id_], step) for id_ in ids],
            {name: at(row.overlays[name], step) for name in shown if name in row.overlays},
            [at(row.readout, step).get(id_) if row.readout else None for id_ in ids],
        )
        for row in scene.rows
    ]
    titles = list(map(plain, scene.frame.titles))
    frame = replace(scene.frame, extent=view.zoom or scene.frame.extent, titles=titles)
    layers = [scene.layers[id_] for id_ in ids]
    names = {name: scene.overlays.get(name, "") for name in shown}
    return MapGrid(
        frame, layers, models, scene.classes, scene.marks, names, view.probe, view.regions
    )


def _plot(scene: Scene, chart: Chart, at: PayloadAt, step: int) -> Plot:
    stops, view = scene.axis.values, scene.view
    steps = range(len(stops))

    def data(series: Series, step: int) -> Plotly:
        if series.across:
            y = [at(series.payloads, i).get(series.pick) for i in steps]
            return {"x": stops, "y": y} if any(value is not None for value in y) else {}
        curve = at(series.payloads, step).get(series.pick, {})
        return dict(curve["steps"][step] if "steps" in curve else curve)

    shown = [s for s in chart.series if f"{chart.id}.{s.id}".replace("_", "-") not in view.hidden]
    traces = [one.style | own for one in shown if (own := data(one, step))]
    y = chart.y
    if chart.steady:
        listed = [one for one in shown if one.style.get("showlegend", True)]
        values = [[v for one in listed for v in data(one, i).get("y", ())] for i in steps]
        y = {"range": steady_range(values, step)} | y
    rule, reading = stops[step] if chart.cursor else None, ""
    if chart.reading and view.probe:
        read = at(chart.series[0].payloads, step).get(chart.reading, {})
        places = zip(read.get("x", ()), read.get("text", ()), strict=True)
        rule, reading = min(places, key=lambda one: abs(one[0] - view.probe[0]), default=(None, ""))
    is_across = any(one.across for one in chart.series)
    return Plot(replace(chart, series=(), y=y), traces, stops if is_across else (), rule, reading)


def steady_range(stops: Sequence[Sequence[float | None]], step: int) -> list[float] | None:
    """The range that like stops share, from each stop's values. ``ranges.js`` has the same rule."""
    ends, narrowest = list[float](), float("inf")
    for i in reversed(range(len(stops))):
        if not (values := [value for value in stops[i] if value is not None]):
            continue
        own = [min(values), max(values)]
        joint, span = [min(ends + own), max(ends + own)], max(_LEAST_SPAN, own[1] - own[0])
        narrowest = min(narrowest, span)
        if narrowest >= _LEAST_FILL * (joint[1] - joint[0]):
            ends = joint
        elif i < step:
            break
        else:
            ends, narrowest = own, span
    if not ends:
        return None
    margin = 0.04 * (ends[1] - ends[0] or 0.1)
    return [ends[0] - margin, ends[1] + margin]
