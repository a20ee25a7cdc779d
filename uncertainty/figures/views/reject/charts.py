"""The curves of the Reject page."""

from collections.abc import Sequence

import numpy as np

from uncertainty.arrays import Floats
from uncertainty.evaluation.rejection.curves import REGIONS, RuleCurve
from uncertainty.evaluation.rejection.study import ALPHAS, RejectionStudy
from uncertainty.figures.jobs import Job
from uncertainty.figures.plots.scales import plot_text
from uncertainty.figures.scene.labels import plot_names
from uncertainty.figures.scene.packing import rounded
from uncertainty.figures.scene.payloads import Curve, Curves
from uncertainty.figures.scene.style import (
    INK,
    KIND_COLORS,
    MUTED,
    ROW_COLORS,
    line,
    titled,
    translucent,
)
from uncertainty.figures.scene.types import Chart, Plotly, Series
from uncertainty.models.catalog import SLOTS

Study = Job[RejectionStudy]

# The slider's stops are among the study's levels, and closer where α is usually chosen.
STOPS = (0.0, 0.005, 0.01, 0.02, 0.03, 0.05, 0.07, *(n / 100 for n in range(10, 95, 5)))
LEVELS = [ALPHAS.index(alpha) for alpha in STOPS]
FEW_POINTS = 30
OTHER_PARTS = ("All", *map(str.capitalize, REGIONS))
METRICS = {
    "kept_accuracy": "Accuracy of the kept points",
    "set_accuracy": "True class is in the set",
    "label_precision": "Label precision",
    "discounted_accuracy": "Discounted accuracy",
    "mean_inverse_set_size": "Mean inverse set size",
    "f_beta": "F-beta",
    "rejection_rate": "Rejection rate",
}
RULES = {
    "density": ("empty_set", "Empty set", KIND_COLORS["distributional"]),
    "aleatoric": ("aleatoric", "Aleatoric", KIND_COLORS["aleatoric"]),
    "both": ("both", "Both", KIND_COLORS["total"]),
}
PERCENT = {"tickformat": ".1~%"}
RATE = titled("Rejection rate", range=[0, 1], **PERCENT)
ALPHA = titled("α", range=[0, 1])


def _noisy(name: str, x: Floats, curve: RuleCurve) -> dict[str, Curve]:
    """A curve that turns to dots where few points remain, in a band of one standard error."""
    y, error = curve.kept_accuracy, curve.standard_error
    firm, known = curve.n_kept >= FEW_POINTS, np.isfinite(y)
    frail = known & (~firm | np.append(~firm[1:], False))
    edges = np.clip([(y - error)[known], (y + error)[known][::-1]], 0, 1).ravel()
    return {
        name: {"x": rounded(x[firm]), "y": rounded(y[firm])},
        f"{name}:frail": {"x": rounded(x[frail]), "y": rounded(y[frail])},
        f"{name}:band": {"x": rounded([*x[known], *x[known][::-1]]), "y": rounded(edges)},
    }


def _metric_curve(study: RejectionStudy, metric: str, beta: float) -> RuleCurve:
    """A mean of values from 0 to 1 is at most as noisy as an accuracy."""
    metrics = study.metrics
    values = metrics.f_beta(beta) if metric == "f_beta" else getattr(metrics, metric)
    everyone = np.full(len(values), float(len(study.test)))
    counts = everyone if metric == "rejection_rate" else metrics.n_kept
    return RuleCurve(metrics.rejection_rate, values, counts)


def _with_dots(name: str, x: Floats, curve: RuleCurve) -> dict[str, Curve]:
    dots = [Curve(x=rounded([x[i]]), y=rounded([curve.kept_accuracy[i]])) for i in LEVELS]
    return _noisy(name, x, curve) | {f"{name}:dot": Curve(steps=dots)}


def metric_payload(study: RejectionStudy, metric: str, beta: float, x: str) -> Curves:
    curve = _metric_curve(study, metric, beta)
    return _with_dots("metric", study.alphas if x == "alpha" else curve.rejection_rate, curve)


def rules_payload(study: RejectionStudy) -> Curves:
    payloads = (_with_dots(id_, curve.rejection_rate, curve) for id_, curve in study.rules.items())
    return {name: data for payload in payloads for name, data in payload.items()}


def shift_payload(study: RejectionStudy) -> Curves:
    alphas, test = rounded(study.alphas), rounded(study.metrics.rejection_rate)
    return {
        "band": {"x": alphas, "y": rounded(study.band)},
        "diagonal": {"x": [0, 1], "y": [0, 1]},
        "fitting": {"x": alphas, "y": rounded(study.fitting_rejection_rate)},
        "test": {"x": alphas, "y": test},
        "dot": {"steps": [{"x": [alphas[i]], "y": [test[i]]} for i in LEVELS]},
        "tested": {"x": rounded([study.shift.alpha] * 2), "y": [0, 1]},
    }


def parts_at(study: RejectionStudy, curve: str, level: int) -> Floats:
    """A curve of `Coverage` at one level: for each class, and then for `OTHER_PARTS`."""
    coverages = study.coverage, study.overall, study.regions
    return np.concatenate([getattr(one, curve)[:, level] for one in coverages])


def coverage_payload(study: RejectionStudy) -> Curves:
    """Each part's coverage, and two standard errors around what is expected, less the promise.

    So the axis holds only the differences, and need not follow the slider from 100% down to 10%.
    """
    count = len(study.classes) + len(OTHER_PARTS)
    places, gaps = np.arange(count), np.full(count, np.nan)
    observed, chance = [], []
    for level, alpha in zip(LEVELS, STOPS, strict=True):
        expected = parts_at(study, "expected", level)
        margin = 2 * parts_at(study, "standard_error", level)
        ends = np.clip([expected - margin, expected + margin, gaps], 0, 1).T.ravel()
        shares, promise = parts_at(study, "observed", level), 1 - alpha
        y = rounded(shares - promise)
        observed.append(Curve(x=places.tolist(), y=y, customdata=rounded(shares)))
        chance.append(Curve(x=places.repeat(3).tolist(), y=rounded(ends - promise)))
    return {
        "observed": {"steps": observed},
        "chance": {"steps": chance},
        "promise": {"x": [-0.5, count - 0.5], "y": [0, 0]},
    }


def _band(name: str, color: str) -> Plotly:
    return {
        "name": plot_text(name),
        "mode": "none",
        "fill": "toself",
        "fillcolor": translucent(color, 0.16),
        "hoverinfo": "skip",
    }


def _dot(name: str, color: str) -> Plotly:
    return {"name": plot_text(name), "mode": "markers", "marker": {"color": color, "size": 9}}


def _noisy_series(id_: str, name: str, color: str, payload: Job[Curves], pick: str) -> list[Series]:
    unlisted = {"showlegend": False}
    return [
        Series(_band(name, color) | unlisted, payload, f"{pick}:band", id=id_),
        Series(line(name, color), payload, pick, id=id_),
        Series(line(name, color, "dot") | unlisted, payload, f"{pick}:frail", id=id_),
        Series(_dot(name, color) | unlisted, payload, f"{pick}:dot", id=id_),
    ]


def metric_chart(
    studies: Sequence[Study], titles: Sequence[str], metric: str, beta: float, x: str
) -> Chart:
    traces = []
    for study, title, color, slot in zip(studies, titles, ROW_COLORS, SLOTS, strict=False):
        payload = Job(metric_payload, study, metric, beta, x)
        traces += _noisy_series(slot.name, title, color, payload, "metric")
    title = f"F-beta with β = {beta:g}" if metric == "f_beta" else METRICS[metric]
    return Chart("metric", title, traces, ALPHA if x == "alpha" else RATE, PERCENT, steady=True)


def rules_chart(study: Study) -> Chart:
    payload = Job(rules_payload, study)
    traces = [one for id_, style in RULES.items() for one in _noisy_series(*style, payload, id_)]
    y = titled("Accuracy of the rest", **PERCENT)
    return Chart("rules", "Which rule should reject?", traces, RATE, y, steady=True)


def shift_chart(study: Study, *, pooled: bool) -> Chart:
    """Above the band, more is rejected than chance explains. The alarm tests no pooled sets."""
    payload, test = Job(shift_payload, study), "#e03131"
    traces = [
        Series(_band("No shift", "#808080") | {"fill": "tozeroy"}, payload, "band", id="no_shift"),
        Series(line("α", MUTED, "dot"), payload, "diagonal"),
        Series(line("Tested α", INK, "dash") | {"hoverinfo": "x"}, payload, "tested"),
        Series(line("Fitting points", ROW_COLORS[0]), payload, "fitting", id="fitting_points"),
        Series(line("Test points", test), payload, "test", id="test_points"),
        Series(_dot("Test points", test) | {"showlegend": False}, payload, "dot", id="test_points"),
    ]
    traces = [one for one in traces if not (pooled and one.pick == "tested")]
    return Chart("shift", "Is more rejected than α?", traces, ALPHA, RATE)


def coverage_chart(study: Study, classes: Sequence[object]) -> Chart:
    payload, bar = Job(coverage_payload, study), {"color": MUTED, "dash": "solid", "width": 9}
    hover = {"hovertemplate": "Coverage %{customdata:.1%}<extra></extra>"}
    traces = [
        Series(line("Promised", MUTED) | {"line": bar, "opacity": 0.45}, payload, "chance"),
        Series(line("1 − α", INK, "dot"), payload, "promise"),
        Series(_dot("Test points", ROW_COLORS[2]) | hover, payload, "observed", id="test_points"),
    ]
    count = len(classes)
    labels = plot_names(classes, 14)  # Plotly turns names that lack room. It would hide long ones.
    divide = {
        "type": "line",
        "x0": count - 0.5,
        "x1": count - 0.5,
        "yref": "paper",
        "y0": 0,
        "y1": 1,
    }
    layout = {"shapes": [divide | {"line": {"color": MUTED, "width": 1}}]}
    labels, count = [*labels, *OTHER_PARTS], count + len(OTHER_PARTS)
    names = {"tickvals": list(range(count)), "ticktext": labels, "ticklabeloverflow": "allow"}
    x = names | {"range": [-0.5, count - 0.5], "showgrid": False}
    y = titled("Coverage − (1 − α)", tickformat="+.1~%")
    return Chart("coverage", "Whose class is in the set?", traces, x, y, steady=True, layout=layout)
