"""A target accuracy on the rejection curve, and the share of answers that it costs."""

import numpy as np

from uncertainty.figures.jobs import Job
from uncertainty.figures.scene.packing import rounded
from uncertainty.figures.scene.payloads import Curves, Words
from uncertainty.figures.scene.style import INK, line
from uncertainty.figures.scene.types import Series, Steps, Text
from uncertainty.figures.views.sweep.jobs import Sweep
from uncertainty.figures.views.sweep.results import HeldOutMetrics
from uncertainty.figures.views.sweep.uncertain import RANKED_BY
from uncertainty.settings import Choice

_PERCENTS = (50, 60, 70, 75, 80, 85, *range(90, 100), 99.5, 99.9)
TARGET = Choice(
    "target",
    "Target accuracy",
    "Marks how much must be rejected for the rest to be this accurate, and lists a table's rows.",
    "none",
    {"none": "None"} | {f"{percent / 100:g}": f"{percent:g}%" for percent in _PERCENTS},
)
CAVEAT = (
    "That is an estimate from the held-out points, and new ones can fall short. "
    "For a promise, use the command score --target-accuracy."
)


def _first_hit(metrics: HeldOutMetrics, target: float) -> int | None:
    # An accuracy that is a ratio such as 19/20 may be off by rounding.
    hits = np.flatnonzero(metrics.curves[RANKED_BY] >= target - 1e-12)
    return int(hits[0]) if len(hits) else None


def target_payload(metrics: HeldOutMetrics, target: float) -> Curves:
    shares, hit = metrics.curves["rejected"], _first_hit(metrics, target)
    share = float(shares[-1 if hit is None else hit])
    words = "not reached" if hit is None else f"costs about {share:.0%}" if hit else "already met"
    return {
        "line": {"x": rounded(shares[[0, -1]]), "y": [target, target]},
        "dot": {"x": [] if hit is None else [share], "y": [] if hit is None else [target]},
        "cost": {
            "x": [share],
            "y": [target],
            "text": [words],
            "textposition": "bottom left" if share > 0.5 else "bottom right",
        },
    }


def cost_payload(metrics: HeldOutMetrics, target: float) -> Words:
    shares, hit = metrics.curves["rejected"], _first_hit(metrics, target)
    goal = f"an accuracy of {100 * target:g}%"
    if hit is None:
        cost = f"Rejecting up to {shares[-1]:.0%} by total entropy does not reach {goal}."
    elif hit:
        cost = f"Rejecting about {shares[hit]:.0%} by total entropy reaches {goal}."
    else:
        cost = f"Nothing needs rejecting for {goal}."
    return Words(sentences=[f"{cost} {CAVEAT}"], tone="calm")


def target_series(sweep: Sweep, target: float) -> list[Series]:
    payloads = Steps(Job(target_payload, sweep.metrics(at), target) for at in sweep.stops)
    style = line(f"Target {100 * target:g}%", INK, "dash")
    unlisted = style | {"showlegend": False, "hoverinfo": "skip", "cliponaxis": False}
    dot = {"mode": "markers", "marker": {"color": INK, "size": 8}}
    # In a saved picture, the unseen marker keeps the text off the line.
    label = {"mode": "markers+text", "marker": {"size": 12, "opacity": 0}}
    return [
        Series(style, payloads, "line", id="target"),
        Series(unlisted | dot, payloads, "dot", id="target"),
        Series(unlisted | label, payloads, "cost", id="target"),
    ]


def cost_text(sweep: Sweep, target: float) -> Text:
    payloads = Steps(Job(cost_payload, sweep.metrics(at), target) for at in sweep.stops)
    return Text(payloads, "target")
