"""A figure in a lesson's own words, and without the maps and curves that it does not speak of."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from uncertainty.app.lessons.lines import KeyLines, Mistake
from uncertainty.errors import listed
from uncertainty.figures.plots.scales import plot_text
from uncertainty.figures.scene.types import Chart, Scene, Series
from uncertainty.models.catalog import SLOTS

KINDS = ("maps", "captions", "rows", "charts", "curves")
Names = Mapping[str, Mapping[str, str]]


def _curve_ids(series: Series) -> tuple[str, str, str]:
    """Its id, its measure or rule, and its name in the legend."""
    return series.id, series.subject, series.style.get("name", "")


def _ids(scene: Scene) -> dict[str, list[str]]:
    rows = [slot.name for slot, _ in zip(SLOTS, scene.rows, strict=False)]
    curves = [id_ for chart in scene.charts for one in chart.series for id_ in _curve_ids(one)]
    ids = [*scene.layers], [*scene.layers], rows, [chart.id for chart in scene.charts], curves
    return dict(zip(KINDS, ids, strict=True))


def check_names(names: Mapping[str, object], lines: KeyLines) -> None:
    for kind, table in names.items():
        if kind not in KINDS:
            sentence = f"Its [names] has the unknown key {kind}: use {listed(KINDS)}."
            raise Mistake(lines.of("names", kind), sentence).refusal()
        for id_, name in table.items() if isinstance(table, dict) else [("", None)]:
            if not isinstance(name, str):
                sentence = f'In its [names], give each of the {kind} as {kind}.ID = "…".'
                raise Mistake(lines.of("names", kind, id_), sentence).refusal()


def unused_names(names: Names, scenes: Iterable[Scene]) -> list[tuple[str, str]]:
    """Those that none of a figure's states has a use for. It takes no more scenes than it needs."""
    unused, others = [(kind, id_) for kind in names for id_ in names[kind]], iter(scenes)
    while unused and (scene := next(others, None)):
        had = _ids(scene)
        unused = [(kind, id_) for kind, id_ in unused if id_ not in had[kind]]
    return unused


def renamed(scene: Scene, names: Names) -> Scene:
    maps, captions, rows, charts, curves = (names.get(kind, {}) for kind in KINDS)
    named = [(row, rows.get(slot.name)) for row, slot in zip(scene.rows, SLOTS, strict=False)]
    # Where rows are compared, a row's curves have its id.
    of_rows = rows if len(scene.rows) > 1 else {}

    def name_of(series: Series) -> str | None:
        return next((curves[id_] for id_ in _curve_ids(series) if id_ in curves), None)

    def curve(series: Series) -> Series:
        name = name_of(series) or of_rows.get(series.id)
        return replace(series, style=series.style | {"name": plot_text(name)}) if name else series

    def chart(one: Chart) -> Chart:
        kept = [curve(series) for series in one.series if name_of(series) != ""]
        return replace(one, title=charts.get(one.id, one.title), series=kept)

    layers = {
        id_: replace(one, plain=maps.get(id_, one.plain), meaning=captions.get(id_, one.meaning))
        for id_, one in scene.layers.items()
    }
    titled = [replace(row, title=name or row.title) for row, name in named]
    scene = replace(scene, layers=layers, rows=titled, charts=list(map(chart, scene.charts)))
    if shown := [id_ for id_ in scene.view.maps if maps.get(id_) != ""]:
        return replace(scene, view=replace(scene.view, maps=shown))
    view = replace(scene.view, maps=())
    return replace(scene, view=view, rows=(), frame=None, marks=(), shape="charts")
