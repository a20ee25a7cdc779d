"""What a report says: each part's finding, with the pages' own charts."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from uncertainty.arrays import label_positions
from uncertainty.data.names import shortened
from uncertainty.ensemble import HeldOut
from uncertainty.errors import listed
from uncertainty.evaluation.calibration.assessment import Assessment
from uncertainty.evaluation.judgment import assessed, measures_to_compare
from uncertainty.evaluation.scorecard import measure_scores
from uncertainty.figures.jobs import Job
from uncertainty.figures.report.page import Part
from uncertainty.figures.scene.payloads import Curves, TableCells
from uncertainty.figures.scene.types import Chart, Series
from uncertainty.figures.views.calibrate.charts import (
    AFTER,
    SCORES,
    assessment_payload,
    reliability_charts,
)
from uncertainty.figures.views.explore.review import (
    ISSUE_TITLES,
    issue_cells,
    issues_found,
    n_marked,
    n_mislabeled,
)
from uncertainty.figures.views.sweep.charts import curves_payload, rejection_chart, rejection_styles
from uncertainty.figures.views.sweep.results import HeldOutMetrics
from uncertainty.figures.views.sweep.uncertain import RANKED_BY
from uncertainty.measures.catalog import MEASURES, ONE_OF_EACH_KIND

TARGETS = (0.5, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99, 0.995, 0.999)
MOST_CLASSES, MOST_ROWS, MOST_TARGETS = 10, 100, 4
SHOWN_REJECTED = 0.2
ALIKE_AUROC, SMALL_ECE = 0.01, 0.01
NO_IDS = "The rows go by their rank here, since the report was written without --with-ids."


def report_parts(
    held: HeldOut, *, ids: bool, target: float | None = None, issues: pd.DataFrame | None = None
) -> list[Part]:
    """``issues`` take the place of ``held``'s own. Without ``ids``, no part names a row."""
    if held.y is None:
        return [_answers(held), _confidence(held), _most_uncertain(held, ids)]
    card = measure_scores(held, measures_to_compare(held.scores))
    card = card.sort_values("error_auroc", ascending=False, kind="stable")
    assessment = assessed(held.scores, label_positions(held.y, held.classes))
    issues = held.label_issues() if issues is None else issues
    return [
        _accuracy(held, assessment, n_mislabeled(issues)),
        _calibration(held, assessment),
        _rejection(held, card.index[0]),
        _measures(held, card),
        _cost(held, target),
        _suspects(issues, ids),
    ]


def _ready(payload: Curves) -> Job[Curves]:
    return Job(json.loads, json.dumps(payload))


def _table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> TableCells:
    return {"columns": columns, "rows": list(rows)}


def _percent(share: float) -> str:
    """It says 0% or 100% only if that is exact."""
    digits = next((n for n in range(1, 6) if 0 < round(100 * share, n) < 100), 1)
    return f"{share:.{digits}%}"


def _accuracy(held: HeldOut, assessment: Assessment, n_suspect: int) -> Part:
    by_class = pd.Series(held.correct).groupby(held.y).agg(["size", "mean"])
    accuracy, guess = held.correct.mean(), by_class["size"].max() / len(held.y)
    finding = (
        f"The model is right for {_percent(accuracy)} of {len(held.y):,} rows, and always "
        f"answering the commonest class would get {_percent(guess)}."
    )
    if len(by_class) > 1 and accuracy <= guess:
        finding += " So check that the rows and their labels are in the same order."
    elif n_suspect:
        finding += f" In {n_suspect:,} rows the label may be at fault: see the last part."
    scores = [f"{assessment.scores[id_]:.3f}" for id_ in ("log_loss", "brier")]
    overall = _table(
        ["Accuracy", SCORES["log_loss"], SCORES["brier"]], [[_percent(accuracy), *scores]]
    )
    weakest = by_class.sort_values("mean", kind="stable")[:MOST_CLASSES].itertuples()
    title = "Class" if len(by_class) <= MOST_CLASSES else f"The {MOST_CLASSES} hardest classes"
    rows = ([shortened(str(name)), f"{size:,}", _percent(mean)] for name, size, mean in weakest)
    explanation = (
        "Log loss and the Brier score judge the probabilities, and not just the answer. Lower is "
        "better, and 0 is perfect."
    )
    tables = [overall, _table([title, "Rows", "Right"], rows)]
    return Part("Accuracy", finding, explanation, tables=tables)


def _confidence_charts(held: HeldOut, assessment: Assessment) -> list[Chart]:
    lines = [("model", "The model", AFTER, _ready(assessment_payload(assessment)))]
    diagram, counts = reliability_charts(len(held.classes), lines)
    most = float(np.log10(max(assessment.bins.counts.max(), 10)))
    y = counts.y | {"title": {"text": "Rows"}, "range": [-0.1, most + 0.2]}
    return [diagram, replace(counts, title="Rows at each confidence", y=y)]


def _calibration(held: HeldOut, assessment: Assessment) -> Part:
    bins = assessment.bins
    stated, right = (one.sum() / bins.counts.sum() for one in (bins.stated, bins.right))
    # Even true probabilities miss each bin's accuracy by about its standard error.
    noise = np.nansum(np.sqrt(np.abs(bins.stated * (1 - bins.confidence)))) / bins.counts.sum()
    if bins.ece <= max(SMALL_ECE, 2 * noise):
        verdict = "As far as these rows can tell, the model's confidence can be taken at its word"
    elif abs(stated - right) < bins.ece / 2:
        verdict = "The model is too sure of some rows, and not sure enough of others"
    else:
        verdict = f"The model is {'too sure' if stated > right else 'not sure enough'}"
    finding = (
        f"{verdict}: it states {_percent(stated)} on average, and {_percent(right)} are right. "
        f"The calibration error is {100 * bins.ece:.1f} percentage points."
    )
    if unknown := len(held.y) - int(bins.counts.sum()):
        finding += f" This and the scores above leave out {unknown:,} rows of an unknown class."
    explanation = (
        "Confidence is the probability of the predicted class. Rows are put in ten bins by it, and "
        "the calibration error (ECE) is the mean gap between a bin's confidence and its accuracy."
    )
    return Part("Calibration", finding, explanation, _confidence_charts(held, assessment))


def _rejection(held: HeldOut, best: str) -> Part:
    ids = [id_ for id_ in dict.fromkeys((*ONE_OF_EACH_KIND, best)) if id_ in held.scores]
    curves = {str(id_): one.to_numpy() for id_, one in held.rejection_curves(ids).items()}
    payload = _ready(curves_payload(HeldOutMetrics(curves, {}, ())))
    series = [
        Series(
            style | {"name": MEASURES[id_].title} if id_ in ids else style, payload, f"curve:{id_}"
        )
        for id_, style in rejection_styles(ids).items()
    ]
    chart = rejection_chart("Does rejecting the uncertain help?", series)
    before, after = np.interp([0, SHOWN_REJECTED], curves["rejected"], curves[RANKED_BY])
    finding = (
        f"Leaving the most uncertain {SHOWN_REJECTED:.0%} of the rows unanswered, by total "
        f"entropy, takes the accuracy from {_percent(before)} to {_percent(after)}."
    )
    if held.correct.all():
        finding = "Every answer is right, so there is nothing to gain by rejecting any."
    explanation = (
        "Each line rejects rows by one measure of uncertainty, and higher is better. Aleatoric "
        "measures see classes that overlap, epistemic ones see members that disagree, and total "
        "ones see both. The best case rejects the wrong answers first."
    )
    return Part("Rejecting uncertain rows", finding, explanation, [replace(chart, legend="side")])


def _measures(held: HeldOut, card: pd.DataFrame) -> Part:
    title, aurocs = "Which measure finds errors best", card["error_auroc"]
    if aurocs.isna().all():
        state = "right" if held.correct.all() else "wrong"
        return Part(title, f"Every answer is {state}, so no measure can be told from another.")
    names = [MEASURES[id_].title for id_ in card.index]
    finding = (
        f"{names[0]} finds errors best: given a wrong and a right answer, it doubts the wrong one "
        f"more in {_percent(aurocs.iloc[0])} of cases."
    )
    if alike := names[1 : int((aurocs >= aurocs.iloc[0] - ALIKE_AUROC).sum())]:
        others = listed(alike) if len(alike) < 3 else f"{len(alike)} others"
        finding += f" Within one point of that: {others}."
    each = zip(names, aurocs, card["aurc"], strict=True)
    rows = ([name, f"{auroc:.3f}", f"{aurc:.4f}"] for name, auroc, aurc in each)
    explanation = (
        "AUROC is that share: 1 is perfect, and 0.5 is chance. AURC is the error rate of the "
        "answered rows, averaged over all shares of rejection, so lower is better."
    )
    return Part(title, finding, explanation, tables=[_table(["Measure", "AUROC", "AURC"], rows)])


def _cost(held: HeldOut, target: float | None) -> Part:
    title, accuracy = "What a target accuracy costs", held.correct.mean()
    higher = [one for one in TARGETS if one > accuracy][:MOST_TARGETS]
    # The first that removes a good part of the errors.
    target = target or next((one for one in higher if 1 - one < 0.7 * (1 - accuracy)), TARGETS[-1])
    order = np.argsort(-held.scores[RANKED_BY], kind="stable")
    doubt, correct, total = held.scores[RANKED_BY][order], held.correct[order], len(order)
    counts = {one: n_marked(doubt, correct, one) for one in sorted({*higher, target})}
    goal, count = f"{100 * target:g}%", counts[target]
    if count == total:
        finding = f"Not even the surest rows reach an accuracy of {goal}."
    elif count:
        finding = (
            f"For an accuracy of {goal}, a person has to review the {count:,} most uncertain "
            f"rows, which is {_percent(count / total)} of all."
        )
    else:
        finding = f"The model reaches an accuracy of {goal} without any review."
    rows = (
        [f"{100 * one:g}%", f"{n:,} ({_percent(n / total)})", f"{doubt[n]:.3g} bits"]
        if n < total
        else [f"{100 * one:g}%", "not reached", ""]
        for one, n in counts.items()
    )
    explanation = (
        "The accuracy is that of the rows that are not reviewed. These are estimates from the "
        "rows at hand, and no promise: new rows can fall short."
    )
    table = _table(["Target", "Rows to review", "Total entropy above"], rows)
    return Part(title, finding, explanation, tables=[table])


def _listing(
    index: pd.Index, ids: bool, titles: Sequence[str], cells: Iterable[Sequence[str]]
) -> TableCells:
    names = [str(name or "Row") for name in index.names] if ids else ["Rank"]
    keys = index.to_frame().astype(str).to_numpy().tolist()
    keys = keys if ids else [[str(rank)] for rank in range(1, len(index) + 1)]
    rows = ([*map(str, key), *row] for key, row in zip(keys, cells, strict=True))
    return _table([*names, *titles], rows)


def _suspects(issues: pd.DataFrame, ids: bool) -> Part:
    first = issues.dropna(subset="suspicion")[:MOST_ROWS]
    explanation = (
        f"These are the {len(first):,} most suspect. Suspicion is 1 − the probability that the "
        "model gives to the label. A row may just be hard, so look before you change a label."
    )
    table = _listing(first.index, ids, ISSUE_TITLES, issue_cells(first))
    explanation += "" if ids else f" {NO_IDS}"
    return Part("Labels that may be wrong", issues_found(issues), explanation, tables=[table])


def _answers(held: HeldOut) -> Part:
    counts, total = pd.Series(held.predicted).value_counts(), len(held.predicted)
    finding = (
        f"The commonest prediction is {shortened(str(counts.index[0]))}, for "
        f"{_percent(counts.iloc[0] / total)} of {total:,} rows. Without labels, this report cannot "
        "say how many are right."
    )
    shown = counts.iloc[:MOST_CLASSES].items()
    rows = ([shortened(str(name)), f"{n:,}", _percent(n / total)] for name, n in shown)
    return Part("Predictions", finding, tables=[_table(["Predicted", "Rows", "Share"], rows)])


def _confidence(held: HeldOut) -> Part:
    assessment = assessed(held.scores, held.scores.predicted_codes)
    stated, counts = assessment.bins.stated, assessment.bins.counts
    finding = (
        f"The model states a confidence of {_percent(stated.sum() / counts.sum())} on average, and "
        f"more than 90% for {_percent(counts[-1] / counts.sum())} of the rows."
    )
    explanation = "Confidence is the probability of the predicted class. A model can overstate it."
    return Part("Confidence", finding, explanation, _confidence_charts(held, assessment)[1:])


def _most_uncertain(held: HeldOut, ids: bool) -> Part:
    measures = [id_ for id_ in (RANKED_BY, "jsd") if id_ in held.scores]
    rows = held.to_frame(measures)
    first = rows.sort_values(RANKED_BY, ascending=False, kind="stable")[:MOST_ROWS]
    finding = (
        f"The {len(first):,} most uncertain rows have a total entropy of "
        f"{first[RANKED_BY].iloc[-1]:.2f} bits or more, against {rows[RANKED_BY].median():.2f} for "
        "the median row."
    )
    cells = (
        [shortened(str(predicted)), *(f"{one:.2f} bits" for one in bits)]
        for predicted, *bits in first.itertuples(index=False)
    )
    table = _listing(first.index, ids, ["Predicted", *(MEASURES[m].title for m in measures)], cells)
    return Part("Rows to review", finding, "" if ids else NO_IDS, tables=[table])
