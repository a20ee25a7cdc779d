"""The curves of the Reject page."""

from collections.abc import Sequence

import numpy as np

from uncertainty.arrays import Floats
from uncertainty.figures.packing import rounded
from uncertainty.figures.scene import Part, chart, series, titled
from uncertainty.figures.style import (
    INK,
    KIND_COLORS,
    MUTED,
    ROW_COLORS,
    Json,
    line,
    plot_text,
    translucent,
)
from uncertainty.studies.jobs import Job
from uncertainty.studies.rejection import ALPHAS, RejectionStudy
from uncertainty.studies.rejection_curves import RuleCurve

Study = Job[RejectionStudy]

# The slider's stops are among the study's levels, and closer where α is usually chosen.
STOPS = (0.0, 0.005, 0.01, 0.02, 0.03, 0.05, 0.07, *(n / 100 for n in range(10, 95, 5)))
LEVELS = [ALPHAS.index(alpha) for alpha in STOPS]
FEW_POINTS = 30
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
    "density": ("Empty set", KIND_COLORS["distributional"]),
    "aleatoric": ("Aleatoric", KIND_COLORS["aleatoric"]),
    "both": ("Both", KIND_COLORS["total"]),
}
PERCENT = {"tickformat": ".1~%"}
RATE = titled("Rejection rate", range=[0, 1], **PERCENT)
ALPHA = titled("α", range=[0, 1])


def _noisy(name: str, x: Floats, curve: RuleCurve) -> Json:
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


def _with_dots(name: str, x: Floats, curve: RuleCurve) -> Json:
    dots = [{"x": rounded([x[i]]), "y": rounded([curve.kept_accuracy[i]])} for i in LEVELS]
    return _noisy(name, x, curve) | {f"{name}:dot": {"steps": dots}}


def metric_part(study: RejectionStudy, metric: str, beta: float, x: str) -> Json:
    """One set metric against α or the rejection rate."""
    curve = _metric_curve(study, metric, beta)
    return _with_dots("metric", study.alphas if x == "alpha" else curve.rejection_rate, curve)


def rules_part(study: RejectionStudy) -> Json:
    """Each rule's accuracy against the share that it really rejects."""
    parts = (_with_dots(rule, curve.rejection_rate, curve) for rule, curve in study.rules.items())
    return {name: data for part in parts for name, data in part.items()}


def shift_part(study: RejectionStudy) -> Json:
    """Rejection rates against α, and what chance explains."""
    alphas, test = rounded(study.alphas), rounded(study.metrics.rejection_rate)
    return {
        "band": {"x": alphas, "y": rounded(study.band)},
        "diagonal": {"x": [0, 1], "y": [0, 1]},
        "fitting": {"x": alphas, "y": rounded(study.fitting_rejection_rate)},
        "test": {"x": alphas, "y": test},
        "dot": {"steps": [{"x": [alphas[i]], "y": [test[i]]} for i in LEVELS]},
    }


def coverage_part(study: RejectionStudy) -> Json:
    """Each class's coverage, the promise, and two standard errors around what is expected."""
    coverage, count = study.coverage, len(study.classes)
    places, gaps = np.arange(count), np.full(count, np.nan)
    observed, chance = [], []
    for level in LEVELS:
        expected, margin = coverage.expected[:, level], 2 * coverage.standard_error[:, level]
        ends = np.clip([expected - margin, expected + margin, gaps], 0, 1).T.ravel()
        observed.append({"x": places.tolist(), "y": rounded(coverage.observed[:, level])})
        chance.append({"x": places.repeat(3).tolist(), "y": rounded(ends)})
    promises = [{"x": [-0.5, count - 0.5], "y": [1 - alpha] * 2} for alpha in STOPS]
    return {
        "observed": {"steps": observed},
        "chance": {"steps": chance},
        "promise": {"steps": promises},
    }


def _band(name: str, color: str) -> Json:
    return {
        "name": plot_text(name),
        "mode": "none",
        "fill": "toself",
        "fillcolor": translucent(color, 0.16),
        "hoverinfo": "skip",
    }


def _dot(name: str, color: str) -> Json:
    return {"name": plot_text(name), "mode": "markers", "marker": {"color": color, "size": 9}}


def _noisy_series(name: str, color: str, part: Part, pick: str) -> list[Json]:
    unlisted = {"showlegend": False}
    return [
        series(_band(name, color) | unlisted, part, f"{pick}:band"),
        series(line(name, color), part, pick),
        series(line(name, color, "dot") | unlisted, part, f"{pick}:frail"),
        series(_dot(name, color) | unlisted, part, f"{pick}:dot"),
    ]


def metric_chart(
    studies: Sequence[Study], titles: Sequence[str], metric: str, beta: float, x: str
) -> Json:
    """One set metric for several estimators."""
    traces = [
        trace
        for study, title, color in zip(studies, titles, ROW_COLORS, strict=False)
        for trace in _noisy_series(title, color, Job(metric_part, study, metric, beta, x), "metric")
    ]
    title = f"F-beta with β = {beta:g}" if metric == "f_beta" else METRICS[metric]
    return chart("metric", title, traces, ALPHA if x == "alpha" else RATE, PERCENT, steady=True)


def rules_chart(study: Study) -> Json:
    """The three rules at equal rejection rates."""
    part = Job(rules_part, study)
    traces = [trace for id_, style in RULES.items() for trace in _noisy_series(*style, part, id_)]
    y = titled("Accuracy of the rest", **PERCENT)
    return chart("rules", "Which rule should reject?", traces, RATE, y, steady=True)


def shift_chart(study: Study) -> Json:
    """Above the band, more is rejected than chance explains."""
    part, test = Job(shift_part, study), "#e03131"
    styles = {
        "band": _band("No shift", "#808080") | {"fill": "tozeroy"},
        "diagonal": line("α", MUTED, "dot"),
        "fitting": line("Fitting points", ROW_COLORS[0]),
        "test": line("Test points", test),
        "dot": _dot("Test points", test) | {"showlegend": False},
    }
    traces = [series(style, part, pick) for pick, style in styles.items()]
    return chart("shift", "Is more rejected than α?", traces, ALPHA, RATE)


def coverage_chart(study: Study, classes: Sequence[object]) -> Json:
    """Each class's coverage against the promise."""
    part, bar = Job(coverage_part, study), {"color": MUTED, "dash": "solid", "width": 9}
    styles = {
        "chance": line("Chance", MUTED) | {"line": bar, "opacity": 0.45},
        "promise": line("Promised 1 − α", INK, "dot"),
        "observed": _dot("Test points", ROW_COLORS[2]),
    }
    traces = [series(style, part, pick) for pick, style in styles.items()]
    names = {"tickvals": list(range(len(classes))), "ticktext": list(map(plot_text, classes))}
    x = names | {"range": [-0.5, len(classes) - 0.5], "showgrid": False}
    y = titled("Coverage", range=[0, 1.04], **PERCENT)
    return chart("coverage", "Is each class in its own set?", traces, x, y)
