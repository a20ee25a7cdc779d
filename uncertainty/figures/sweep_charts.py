"""The curves under a sweep's maps."""

from uncertainty.figures.packing import rounded
from uncertainty.figures.scene import Steps, chart, series, titled
from uncertainty.figures.style import Json
from uncertainty.studies.jobs import Job
from uncertainty.studies.steps import REJECTED_SHARES, Judgement
from uncertainty.studies.sweep import Sweep

PROBE_HINT = "Click or tap a map to see what the members say at that point."


def curves_part(judgement: Judgement) -> Json:
    """Every rejection curve, and every mean."""
    step = float(REJECTED_SHARES[1])
    curves = {
        f"curve:{id_}": {"x0": 0, "dx": step, "y": rounded(curve)}
        for id_, curve in judgement.curves.items()
    }
    return curves | judgement.means


def judged(sweep: Sweep, measure: str = "jsd") -> Steps:
    """The held-out results that include ``measure``, at every size."""
    return Steps(Job(curves_part, sweep.judgement(n, measure)) for n in sweep.ensembles)


def rejection_series(style: Json, sweep: Sweep, id_: str) -> Json:
    """The rejection curve of a measure, or the baseline ``"random"`` or ``"oracle"``."""
    return series(style, judged(sweep, id_), f"curve:{id_}")


def rejection_chart(title: str, traces: list[Json], **more: object) -> Json:
    """Accuracy against the rejected share."""
    x = titled("Rejected, most uncertain first", tickformat=".0%", range=[0, 0.95])
    y = titled("Accuracy of the rest", tickformat=".1~%")
    return chart("rejection", title, traces, x, y, steady=True, **more)


def size_chart(id_: str, title: str, traces: list[Json], y: Json) -> Json:
    """Values against the training size, with a cursor that follows the slider."""
    sizes = [30, 100, 300, 1000, 5000, 20_000, 100_000]
    x = titled("Training size N", type="log", tickvals=sizes, tickformat="d")
    return chart(id_, title, traces, x, y, cursor=True)
