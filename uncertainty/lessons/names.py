"""A figure in a lesson's own words, and without the curves that the lesson does not speak of."""

from collections.abc import Mapping
from dataclasses import replace

from uncertainty.errors import InputError, listed
from uncertainty.estimators.models import SLOTS
from uncertainty.plots.scales import plot_text
from uncertainty.scene.types import Chart, Scene, Series

KINDS = ("maps", "captions", "rows", "charts", "curves")
Names = Mapping[str, Mapping[str, str]]


def _curve_id(series: Series) -> str:
    """A curve's band and dot go by its id too."""
    return series.pick.removeprefix("curve:").partition(":")[0]


def _ids(scene: Scene) -> dict[str, list[str]]:
    rows = [slot.name for slot, _ in zip(SLOTS, scene.rows, strict=False)]
    curves = [_curve_id(series) for chart in scene.charts for series in chart.series]
    ids = [*scene.layers], [*scene.layers], rows, [chart.id for chart in scene.charts], curves
    return dict(zip(KINDS, ids, strict=True))


def check_names(names: Mapping[str, object]) -> None:
    for kind, table in names.items():
        if kind not in KINDS:
            raise InputError(f"Its [names] has the unknown key {kind}: use {listed(KINDS)}.")
        if not isinstance(table, dict) or not all(isinstance(one, str) for one in table.values()):
            raise InputError(f"In its [names], give each of the {kind} as {kind}.ID = “…”.")


def unused_names(names: Names, scenes: list[Scene]) -> list[str]:
    """Those that none of a figure's states has a use for."""
    had = [_ids(scene) for scene in scenes]
    wanted = ((kind, id_) for kind, table in names.items() for id_ in table)
    return [f"{kind}.{id_}" for kind, id_ in wanted if not any(id_ in one[kind] for one in had)]


def renamed(scene: Scene, names: Names) -> Scene:
    maps, captions, rows, charts, curves = (names.get(kind, {}) for kind in KINDS)
    named = [(row, rows.get(slot.name)) for row, slot in zip(scene.rows, SLOTS, strict=False)]
    # A row's curves have its color.
    by_color = {row.color: name for row, name in named if name and len(scene.rows) > 1}

    def curve(series: Series) -> Series:
        color = (series.style.get("line") or series.style.get("marker") or {}).get("color")
        name = curves.get(_curve_id(series)) or by_color.get(color)
        return replace(series, style=series.style | {"name": plot_text(name)}) if name else series

    def chart(one: Chart) -> Chart:
        kept = [curve(series) for series in one.series if curves.get(_curve_id(series)) != ""]
        return replace(one, title=charts.get(one.id, one.title), series=kept)

    layers = {
        id_: replace(one, title=maps.get(id_, one.title), meaning=captions.get(id_, one.meaning))
        for id_, one in scene.layers.items()
    }
    titled = [replace(row, title=name or row.title) for row, name in named]
    return replace(scene, layers=layers, rows=titled, charts=list(map(chart, scene.charts)))
