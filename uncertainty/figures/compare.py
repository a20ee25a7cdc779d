"""The scene of the Compare page."""

from collections.abc import Sequence

from uncertainty.data import Scenario, Source
from uncertainty.ensemble.catalog import MEASURES
from uncertainty.figures.probe import members_chart
from uncertainty.figures.scene import Scene, Steps, series, titled
from uncertainty.figures.style import MUTED, ROW_COLORS, Json, line
from uncertainty.figures.sweep_charts import (
    PROBE_HINT,
    judged,
    rejection_chart,
    rejection_series,
    size_chart,
)
from uncertainty.figures.sweep_maps import sweep_layout
from uncertainty.figures.view import View
from uncertainty.studies.estimators import Slot
from uncertainty.studies.settings import Choice, Count, Options
from uncertainty.studies.sweep import Sweep

SLOTS = (Slot("a", "mixture"), Slot("b", "kde"), Slot("c", "adaptive-kde"), Slot("d", "knn"))
ROWS = Count("rows", "Estimators", "How many estimators are compared.", 3, 2, len(SLOTS))
REJECT_BY = Choice(
    "by",
    "Reject by",
    "The measure whose rejection curves are overlaid.",
    "total_entropy",
    {id_: measure.title for id_, measure in MEASURES.items()},
)


def compared(options: Options, source: Source) -> tuple[list[Sweep], list[str]]:
    """The sweeps and their titles, which name the resampling if the rows differ in it."""
    sweeps = [Sweep.read(options, source, slot) for slot in SLOTS[: options.get(ROWS)]]
    recipes = [sweep.recipe for sweep in sweeps]
    differ = len({recipe.resampling for recipe in recipes}) > 1
    return sweeps, [r.model.title + (f", {r.resampling}" if differ else "") for r in recipes]


def _against_size(
    pick: str, title: str, y: Json, rows: Sequence[Steps], titles: Sequence[str], prefix: str = ""
) -> Json:
    traces = [
        series(line(name, color, markers=True), parts, pick, across=True)
        for parts, name, color in zip(rows, titles, ROW_COLORS, strict=False)
    ]
    return size_chart(prefix + pick, title, traces, y)


def compare_scene(options: Options, source: Source) -> Scene:
    """A row of maps for each model, on the same training sets, and their curves overlaid."""
    sweeps, titles = compared(options, source)
    view = View.read(options, source)
    layout = sweep_layout(sweeps, titles, view)
    charts, means = layout["charts"], [judged(sweep) for sweep in sweeps]
    bits = titled("bits", type="log", dtick=1)
    charts.append(_against_size("jsd", "Mean JSD", bits, means, titles))
    if isinstance(source, Scenario):
        y = titled("Mean absolute error", rangemode="tozero")
        charts.append(_against_size("map_error", "Map error against the truth", y, means, titles))
    y = titled("Accuracy of a member", tickformat=".1~%")
    charts.append(_against_size("accuracy", "Test accuracy", y, means, titles))

    measure = MEASURES[options.get(REJECT_BY)]
    curves = [
        rejection_series(line(title, color), sweep, measure.id)
        for sweep, title, color in zip(sweeps, titles, ROW_COLORS, strict=False)
    ]
    charts.append(rejection_chart(f"Rejection: {measure.title}", curves))
    if not view.probe:
        return Scene(layout | {"hint": PROBE_HINT})

    charts.append(members_chart(sweeps, titles, view.probe))
    readouts, y = [row["readout"] for row in layout["rows"]], titled("bits", rangemode="tozero")
    for pick, kind in (("jsd", "Epistemic"), ("expected_entropy", "Aleatoric")):
        charts.append(_against_size(pick, f"{kind} at the probe", y, readouts, titles, "probe-"))
    truth = series(line("Truth", MUTED, "dot"), readouts[0], "true_entropy", across=True)
    charts[-1]["series"].append(truth)
    return Scene(layout)
