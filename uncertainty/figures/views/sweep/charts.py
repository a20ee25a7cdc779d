"""The curves under a sweep's maps."""

from collections.abc import Sequence

import numpy as np

from uncertainty.figures.jobs import Job
from uncertainty.figures.plots.colors import KIND_COLORS, measure_strokes
from uncertainty.figures.plots.scales import plot_text
from uncertainty.figures.scene.packing import rounded
from uncertainty.figures.scene.payloads import Curve, Curves
from uncertainty.figures.scene.style import INK, MUTED, line, titled
from uncertainty.figures.scene.types import Axis, Chart, Plotly, Series, Steps
from uncertainty.figures.views.sweep.jobs import Sweep
from uncertainty.figures.views.sweep.results import HeldOutMetrics
from uncertainty.figures.views.sweep.slider import SIZE
from uncertainty.measures.catalog import MEASURES

PROBE_HINT = "Click or tap a map to see what each model says at that point."
MOST_TICKS = 7
LEAST_LOG_RATIO = 20  # Of the last stop to the first.


def curves_payload(metrics: HeldOutMetrics) -> Curves:
    curves = {
        f"curve:{id_}": Curve(x0=0, dx=float(metrics.curves["rejected"][1]), y=rounded(accuracy))
        for id_, accuracy in metrics.curves.items()
        if id_ != "rejected"
    }
    return {**curves, **metrics.means}


def metrics_steps(sweep: Sweep, measure: str = "jsd") -> Steps[Curves]:
    """The held-out results that include ``measure``, at every stop."""
    return Steps(Job(curves_payload, sweep.metrics(at, measure)) for at in sweep.stops)


def rejection_series(style: Plotly, sweep: Sweep, id_: str) -> Series:
    """The rejection curve of a measure, or the baseline ``"random"`` or ``"oracle"``."""
    return Series(style, metrics_steps(sweep, id_), f"curve:{id_}")


def rejection_chart(title: str, traces: list[Series]) -> Chart:
    x = titled("Rejected, most uncertain first", tickformat=".0%", range=[0, 0.95])
    y = titled("Accuracy of the rest", tickformat=".1~%")
    return Chart("rejection", title, traces, x, y, steady=True)


def size_chart(id_: str, title: str, traces: list[Series], y: Plotly) -> Chart:
    """Values against the training size, with a cursor that follows the slider."""
    sizes = [30, 100, 300, 1000, 5000, 20_000, 100_000]
    x = titled("Training size N", type="log", tickvals=sizes, tickformat="d")
    return Chart(id_, title, traces, x, y, cursor=True)


def axis_chart(axis: Axis, id_: str, title: str, traces: list[Series], y: Plotly) -> Chart:
    """Values against whatever the slider moves, with a cursor that follows it."""
    if axis.id == SIZE.id:
        return size_chart(id_, title, traces, y)
    x = titled(plot_text(axis.label), tickformat="~g", **_scale(axis.values))
    return Chart(id_, title, traces, x, y, cursor=True)


def _scale(stops: Sequence[float]) -> Plotly:
    """Logarithmic for geometric stops. If these include zero, they are spaced evenly."""
    positive = [stop for stop in stops if stop > 0]
    is_wide = len(positive) > 1 and positive[-1] >= LEAST_LOG_RATIO * positive[0]
    if not is_wide or np.median(positive) > positive[-1] / 3 + positive[0]:
        return {"type": "linear"}
    if len(positive) < len(stops):
        return {"type": "category"}
    powers = range(int(np.floor(np.log10(stops[0]))), int(np.log10(stops[-1])) + 1)
    for digits in ((1, 2, 5), (1, 3), (1,)):
        round_ones = (float(f"{digit}e{power}") for power in powers for digit in digits)
        ticks = [tick for tick in round_ones if stops[0] <= tick <= stops[-1]]
        if len(ticks) <= MOST_TICKS:
            break
    return {"type": "log", "tickvals": ticks[:: -(-len(ticks) // MOST_TICKS)]}


def rejection_styles(ids: Sequence[str]) -> dict[str, Plotly]:
    """A line for each of these measures, and for the two baselines."""
    strokes = measure_strokes(ids).items()
    styles = {id_: line(MEASURES[id_].plain or title, *look) for id_, (title, *look) in strokes}
    oracle = line("Best case (oracle)", INK, "dot")
    return styles | {"oracle": oracle, "random": line("Random", MUTED, "dot")}


def both_kinds(payloads: Steps[Curves]) -> list[Series]:
    """Aleatoric and epistemic uncertainty, and the truth, with a point from each stop."""
    aleatoric, epistemic = KIND_COLORS["aleatoric"], KIND_COLORS["epistemic"]
    curves = (
        ("aleatoric", "expected_entropy", line("Overlap (aleatoric)", aleatoric, markers=True)),
        ("epistemic", "jsd", line("Disagreement (epistemic)", epistemic, markers=True)),
        ("truth", "true_entropy", line("Truth", aleatoric, "dot")),
    )
    return [Series(style, payloads, pick, across=True, id=id_) for id_, pick, style in curves]
