"""The curves and tables of the Calibrate page."""

from collections.abc import Sequence

import numpy as np

from uncertainty.ensemble import Ensemble
from uncertainty.evaluation.calibration.assessment import (
    UNCALIBRATED,
    Answers,
    Assessment,
    partition_notes,
)
from uncertainty.evaluation.calibration.partition import Partition
from uncertainty.evaluation.calibration.scores import BIN_EDGES
from uncertainty.evaluation.conformal.p_values import scarce_calibration_notes
from uncertainty.figures.jobs import Job
from uncertainty.figures.scene.labels import plot_names
from uncertainty.figures.scene.packing import rounded
from uncertainty.figures.scene.payloads import Curve, Curves, Words
from uncertainty.figures.scene.style import (
    INK,
    KIND_COLORS,
    MUTED,
    ROW_COLORS,
    line,
    titled,
    translucent,
)
from uncertainty.figures.scene.types import Chart, Lazy, Series, Steps, Text
from uncertainty.figures.views.calibrate.cells import REACH, interval_curves
from uncertainty.figures.views.calibrate.jobs import CALIBRATOR, CalibrationSweep
from uncertainty.figures.views.sweep.charts import size_chart

SCORES = {"brier": "Brier score", "log_loss": "Log loss (bits)", "ece": "Calibration error (ECE)"}
NAMES = {UNCALIBRATED: "Uncalibrated", **CALIBRATOR.options, "truth": "Truth"}
SET_NAMES = {"probability": "On p(k|x)", "density": "Cautious"}
BEFORE, AFTER, BAND = ROW_COLORS[1], ROW_COLORS[0], translucent(KIND_COLORS["epistemic"], 0.35)
DOTS = {"color": MUTED, "width": 1, "dash": "dot"}
# A bin with fewer of the test points is noise that would catch the eye; only its count is drawn.
LEAST_BIN_SHARE = 0.01
DIAGONAL = {"type": "line", "x0": 0, "y0": 0, "x1": 1, "y1": 1, "layer": "below", "line": DOTS}
ODDS_TICKS = {"10⁻¹⁰⁰": -230.26, "0.01": -4.595, "0.5": 0, "0.99": 4.595, "1−10⁻¹⁰⁰": 230.26}
UNIT = {"range": [-0.02, 1.05], "dtick": 0.25}


def assessment_payload(assessment: Assessment) -> Curves:
    bins, used = assessment.bins, assessment.bins.counts > 0
    firm = bins.counts >= LEAST_BIN_SHARE * bins.counts.sum()
    x, y, counts = (rounded(one[firm]) for one in (bins.confidence, bins.accuracy, bins.counts))
    stairs = np.repeat(np.where(used, bins.counts, np.nan), 2)
    return {
        **assessment.scores,
        "reliability": Curve(x=x, y=y, customdata=counts),
        "counts": {"x": rounded(np.repeat(BIN_EDGES, 2)[1:-1]), "y": rounded(stairs)},
    }


def interval_payload(answers: Answers, method: str, code: int) -> Curves:
    curves = interval_curves(answers, method, code)
    x, edges = rounded(curves["place"]), [*curves["low"], *curves["high"][::-1]]
    return {
        "band": {"x": x + x[::-1], "y": rounded(edges)},
        "stated": {"x": x, "y": rounded(curves["stated"])},
        "calibrated": {"x": x, "y": rounded(curves["calibrated"])},
    }


def _assessed(study: CalibrationSweep, method: str) -> Steps[Curves]:
    return Steps(Job(assessment_payload, study.assessments(n)[method]) for n in study.answers)


def reliability_charts(
    n_classes: int, lines: Sequence[tuple[str, str, str, Lazy[Curves]]]
) -> list[Chart]:
    """The diagram and its counts. A line has an id, a name, a color and `assessment_payload`s."""
    # The most probable class has at least 1/K.
    least = float(BIN_EDGES[np.searchsorted(BIN_EDGES, 1 / n_classes, side="right") - 1])
    x = titled("Stated confidence", range=[least - 0.01, 1.01], tickformat=".0%")
    y = titled("Share that is right", tickformat=".0%", **UNIT)
    hover = {"hovertemplate": "%{y:.1%} right at %{x:.1%}<br>%{customdata:.3~r} points"}
    curves, counts = [], []
    for id_, name, color, payloads in lines:
        large = line(name, color, markers=True) | hover | {"marker": {"color": color, "size": 8}}
        curves.append(Series(large, payloads, "reliability", id=id_))
        counts.append(Series(line(name, color), payloads, "counts", id=id_))
    count_axis = titled("Points", type="log", range=[-0.1, 3.4], dtick=1, tickformat="~g")
    title = "Reliability: below the line is too sure"
    return [
        Chart("reliability", title, curves, x, y, layout={"shapes": [DIAGONAL]}),
        Chart("counts", "Test points in each bin", counts, x, count_axis, width=0.8),
    ]


def assessment_charts(study: CalibrationSweep, score: str) -> list[Chart]:
    """The reliability diagram, its counts, and one score against the training size."""
    lines = [
        ("uncalibrated", NAMES[UNCALIBRATED], BEFORE, _assessed(study, UNCALIBRATED)),
        (study.method, NAMES[study.method], AFTER, _assessed(study, study.method)),
    ]
    scores = [
        Series(line(name, color, markers=True), payloads, score, across=True, id=id_)
        for id_, name, color, payloads in lines
    ]
    if study.partition.source.truth:
        truth = line(NAMES["truth"], INK, "dot")
        scores.append(Series(truth, _assessed(study, "truth"), score, across=True, id="truth"))
    return [
        *reliability_charts(len(study.partition.source.classes), lines),
        size_chart("score", SCORES[score], scores, titled("Lower is better", rangemode="tozero")),
    ]


def interval_chart(study: CalibrationSweep) -> Chart:
    payloads = Steps(
        Job(interval_payload, answers, study.method, study.code)
        for answers in study.answers.values()
    )
    band = line("Venn-Abers", BAND) | {"fill": "toself", "fillcolor": BAND, "hoverinfo": "skip"}
    calibrated = line(NAMES[study.method], AFTER) | {"hoverinfo": "y"}
    traces = [
        Series(band | {"line": {"width": 0, "color": BAND}}, payloads, "band", id="venn_abers"),
        Series(line("Stated", MUTED, "dot") | {"hoverinfo": "y"}, payloads, "stated"),
        Series(calibrated, payloads, "calibrated", id=study.method),
    ]
    name = plot_names(study.partition.source.classes, 22)[study.code]
    ticks = {"tickvals": np.arcsinh(list(ODDS_TICKS.values())).tolist(), "ticktext": [*ODDS_TICKS]}
    x = titled(f"Stated p({name})", range=[-REACH, REACH], tickangle=0, **ticks)
    y = titled("Calibrated", **UNIT)
    return Chart("intervals", "Venn-Abers intervals", traces, x, y)


def scores_table_payload(methods: tuple[str, ...], *assessments: Assessment) -> Words:
    rows = [
        [NAMES[method], *(f"{assessment.scores[score]:.3f}" for score in SCORES)]
        for method, assessment in zip(methods, assessments, strict=True)
    ]
    return Words(table={"columns": ["Prediction", *SCORES.values()], "rows": rows})


def sets_table_payload(results: dict[str, dict[str, float]], alpha: float) -> Words:
    columns = [f"Sets at α = {alpha:g}", "Hold the true class", "Mean size", "Empty"]
    rows = [
        [SET_NAMES[id_], f"{one['coverage']:.1%}", f"{one['set_size']:.2f}", f"{one['empty']:.1%}"]
        for id_, one in results.items()
    ]
    return Words(table={"columns": columns, "rows": rows})


def notes_payload(
    ensemble: Ensemble, answers: Answers, partition: Partition, alpha: float
) -> Words:
    scarce = scarce_calibration_notes(ensemble.classes.tolist(), answers.counts, alpha)
    return Words(sentences=[*partition_notes(partition, answers), *scarce, *ensemble.notes])


def calibration_texts(study: CalibrationSweep) -> list[Text]:
    scores, sets, notes = [], [], []
    for n, fit in study.sweep.ensembles.items():
        assessments = study.assessments(n)
        scores.append(Job(scores_table_payload, tuple(assessments), *assessments.values()))
        sets.append(Job(sets_table_payload, study.sets(n), study.alpha))
        notes.append(Job(notes_payload, fit, study.answers[n], study.partition_job, study.alpha))
    return [Text(Steps(jobs)) for jobs in (scores, sets, notes)]
