"""The shift of the test points as a setting, and what Explore, Compare and Reject draw of it."""

from collections.abc import Sequence

from uncertainty.evaluation.drift import AMOUNTS
from uncertainty.figures.jobs import Job
from uncertainty.figures.scene.payloads import Curves
from uncertainty.figures.scene.style import INK, MUTED, ROW_COLORS, line, titled
from uncertainty.figures.scene.types import Chart, Series, Steps
from uncertainty.figures.views.view import Numbers
from uncertainty.settings import Number

SHIFT = Number(
    "shift",
    "Shift",
    "How far the test points drift from the training points, with their labels; 1 is severe.",
    0.0,
    AMOUNTS,
)
ALARM_COLOR = "#e03131"
SHARES = {"tickformat": ".0%", "range": [-0.04, 1.1], "dtick": 0.25}
_ABOVE_ALL = 1.05


def drift_payload(numbers: Numbers, alpha: float) -> Curves:
    """A mark exists only at the stops where the alarm fires."""
    marks = {"fires": _ABOVE_ALL, "unlike:fires": numbers["unlike"]} if numbers["alarm"] else {}
    return {**numbers, **marks, "alpha": alpha, "promised": 1 - alpha}


def drift_steps(numbers: Sequence[Job[Numbers]], alpha: float) -> Steps[Curves]:
    return Steps(Job(drift_payload, one, alpha) for one in numbers)


def curve(
    payloads: Steps[Curves], pick: str, name: str, color: str, dash: str = "solid", id_: str = ""
) -> Series:
    """A dotted one is there for reference."""
    style = line(name, color, dash, markers=dash != "dot")
    return Series(style, payloads, pick, across=True, id=id_)


def alarm_marks(payloads: Steps[Curves], pick: str = "fires") -> Series:
    marker = {"color": ALARM_COLOR, "size": 8}
    style = {"name": "Alarm fires", "mode": "markers", "marker": marker, "hoverinfo": "x+name"}
    return Series(style, payloads, pick, across=True, id="alarm")


def shares_chart(id_: str, title: str, traces: list[Series], y: str = "") -> Chart:
    """Shares against the shift, with a cursor that follows the slider."""
    x = titled(SHIFT.title, tickformat="~g")
    return Chart(id_, title, traces, x, titled(y, **SHARES), cursor=True)


def quality_chart(payloads: Steps[Curves]) -> Chart:
    traces = [
        curve(payloads, "accuracy", "Accuracy", INK),
        curve(payloads, "calibration_error", "Calibration error", ROW_COLORS[3]),
        curve(payloads, "coverage", "Coverage", ROW_COLORS[2]),
        curve(payloads, "promised", "Promised", ROW_COLORS[2], "dot"),
        alarm_marks(payloads),
    ]
    return shares_chart("quality", "What does the shift cost?", traces)


def flagged_chart(id_: str, title: str, traces: list[Series], payloads: Steps[Curves]) -> Chart:
    """Shares of points beyond a threshold, and the share that lies there without a shift."""
    usual = curve(payloads, "alpha", "No shift", MUTED, "dot", "no_shift")
    return shares_chart(id_, title, [*traces, usual], "Test points flagged")


def alarm_chart(rows: Sequence[tuple[str, str, Steps[Curves]]]) -> Chart:
    """Each row has an id, a title and its payloads. The first row's limit is drawn."""
    traces = [
        curve(payloads, "unlike", title, color, id_=id_)
        for (id_, title, payloads), color in zip(rows, ROW_COLORS, strict=False)
    ]
    traces.append(curve(rows[0][2], "limit", "Limit", MUTED, "dot"))
    traces += [alarm_marks(payloads, "unlike:fires") for *_, payloads in rows]
    return shares_chart("alarm", "Where does the alarm fire?", traces, "Unlike every class")
