"""Compare's scorecard: a few of `scorecard`'s numbers for each row, at every stop."""

from collections.abc import Iterator, Sequence
from math import isfinite, nan

import numpy as np

from uncertainty.arrays import Bools
from uncertainty.ensemble import Ensemble
from uncertainty.evaluation.agreement import agreement, jsd_map
from uncertainty.evaluation.spread import critical_ratio, parts_of
from uncertainty.figures.jobs import Job
from uncertainty.figures.scene.types import Card, CardColumn, CardDraw, CardRow, Row, Steps, Text
from uncertainty.figures.views.compare.settings import CompareSettings
from uncertainty.figures.views.sweep.jobs import Sweep
from uncertainty.figures.views.sweep.results import HeldOutMetrics
from uncertainty.figures.views.sweep.slider import SIZE
from uncertainty.figures.views.view import Numbers
from uncertainty.measures.catalog import MEASURES
from uncertainty.measures.curves import area_under_risk
from uncertainty.measures.declaration import Measure
from uncertainty.models.declaration import OWN_GROUP

FALLING = "jsd"
TRUTHS = {"aleatoric": "entropy", "epistemic": "error"}
EXACT = "exact posterior"  # No measure has such an id.

_ANYWHERE = (
    CardColumn(
        "accuracy",
        "Accuracy",
        "How often the prediction is right on held-out points: higher is better.",
        "percent",
        digits=1,
    ),
    CardColumn(
        "log_loss",
        "Log loss",
        "The surprise at the labels, in bits: lower is better.",
        digits=3,
        lower_is_better=True,
    ),
    CardColumn(
        "brier",
        "Brier score",
        "The squared error of the probabilities: lower is better.",
        digits=3,
        lower_is_better=True,
    ),
    CardColumn(
        "aurc.total_entropy",
        "Area under the risk curve",
        "The error left as total entropy rejects more and more: lower is better.",
        digits=3,
        lower_is_better=True,
    ),
)
_AGAINST_THE_TRUTH = (
    CardColumn(
        "truth_correlation.expected_entropy",
        "Agrees with the true entropy",
        "Aleatoric entropy should rank points as the true entropy does: 1 is perfect.",
    ),
    CardColumn(
        "truth_correlation.jsd",
        "Agrees with the true error",
        "The JSD should rank points as the excess loss does: 1 is perfect.",
    ),
)
_AGAINST_THE_EXACT = (
    CardColumn(
        "hmc_correlation",
        "Shaped like the exact JSD",
        "The JSD should rank the map's cells as HMC's does: a second run of HMC gets about 0.9.",
        apart=EXACT,
    ),
    CardColumn(
        "hmc_ratio",
        "As strong as the exact JSD",
        "The JSD over the whole map, divided by HMC's: 1 is right, and less is too sure.",
        lower_is_better=None,
        apart=EXACT,
    ),
)


def agreement_job(exact: Job[Ensemble], other: Job[Ensemble]) -> Job[Numbers]:
    """The exact one comes first, so that this runs where that slow fit is."""
    return Job(agreement, Job(jsd_map, exact), Job(jsd_map, other))


def _noticing(what: str, *, with_counts: bool) -> list[CardColumn]:
    ending = "than at familiar points: 1 is always, 0.5 is chance."
    by_jsd = CardColumn(
        "unfamiliar_auroc.jsd", f"Notices {what}", f"The JSD should be higher there {ending}"
    )
    by_counts = CardColumn(
        "unfamiliar_auroc.log_count_density",
        f"Notices {what} by counts",
        f"The count density should be lower there {ending}",
    )
    return [by_jsd, by_counts] if with_counts else [by_jsd]


def _own_measures() -> list[Measure]:
    return [one for one in MEASURES.values() if one.group == OWN_GROUP]


def _own_columns(measure: Measure, strange: str) -> Iterator[CardColumn]:
    id_, title = measure.id, measure.title
    meaning = "The error left as this measure rejects more and more: lower is better."
    yield CardColumn(
        f"aurc.{id_}", f"{title}: area under the risk curve", meaning, "decimal", 3, True, id_
    )
    if strange:
        meaning = "It should be higher there than at familiar points: 1 is always, 0.5 is chance."
        yield CardColumn(
            f"unfamiliar_auroc.{id_}", f"{title}: notices {strange}", meaning, apart=id_
        )
    if strange and measure.kind in TRUTHS:
        meaning = "It should rank the points as the truth does: 1 is perfect."
        title += f": agrees with the true {TRUTHS[measure.kind]}"
        yield CardColumn(f"truth_correlation.{id_}", title, meaning, apart=id_)


def stop_columns(settings: CompareSettings) -> list[CardColumn]:
    """The columns that one stop gives. A pick is a column of `scorecard`, a dot, and a measure."""
    columns, strange = [*_AGAINST_THE_EXACT * (settings.exact_row is not None), *_ANYWHERE], ""
    if truth := settings.source.truth:
        with_counts = any(model.estimator.has_density for _, model in settings.slotted_models)
        strange = "the new class" if truth.unseen else "far points"
        columns += [*_noticing(strange, with_counts=with_counts), *_AGAINST_THE_TRUTH]
    return columns + [one for measure in _own_measures() for one in _own_columns(measure, strange)]


def _by_labels(metrics: HeldOutMetrics, chosen: Bools) -> dict[str, float]:
    assert metrics.evidence
    assert metrics.answers
    correct, answers = metrics.evidence.correct[chosen], metrics.answers[chosen]
    doubt = metrics.evidence.doubts["total_entropy"][chosen]
    return {
        "accuracy": float(correct.mean()),
        "log_loss": answers.log_loss,
        "brier": answers.brier,
        "aurc.total_entropy": area_under_risk(doubt, correct),
    }


def card_payload(metrics: HeldOutMetrics, ensemble: Ensemble, in_parts: bool) -> Numbers:
    """Only the far points are new to the members. A number that is not defined is left out.

    All draws are judged by the same labels, whose luck shows only from one part to the next.
    """
    evidence = metrics.evidence
    assert evidence
    assert metrics.answers
    noticed = evidence.unfamiliar_aurocs(ensemble, ("jsd", "log_count_density"))
    numbers = {
        **_by_labels(metrics, np.ones_like(evidence.correct)),
        **{f"unfamiliar_auroc.{id_}": value for id_, value in noticed.items()},
        "truth_correlation.expected_entropy": evidence.truth_correlation("expected_entropy"),
        "truth_correlation.jsd": evidence.truth_correlation("jsd"),
        FALLING: metrics.means[FALLING],
    }
    for part, chosen in parts_of(ensemble, metrics.answers) if in_parts else ():
        numbers |= {f"{pick}@{part}": one for pick, one in _by_labels(metrics, chosen).items()}
    return {pick: value for pick, value in numbers.items() if isfinite(value)}


def end_payload(ensemble: Ensemble) -> Numbers:
    return {FALLING: float(ensemble.held_out().scores[FALLING].mean())}


def measure_payload(metrics: HeldOutMetrics, ensemble: Ensemble, id_: str) -> Numbers:
    evidence = metrics.evidence
    assert evidence
    numbers = {
        f"aurc.{id_}": evidence.aurc(id_),
        f"unfamiliar_auroc.{id_}": evidence.unfamiliar_aurocs(ensemble, [id_]).get(id_, nan),
        f"truth_correlation.{id_}": evidence.truth_correlation(id_),
    }
    return {pick: value for pick, value in numbers.items() if isfinite(value)}


def card_draws(settings: CompareSettings, sweep: Sweep) -> list[CardDraw]:
    exact = sweep if settings.exact_row is None else settings.sweeps[settings.exact_row]
    draws = []
    for seed in settings.seeds:
        own, other = (s if seed == settings.seed else s.with_seed(seed) for s in (sweep, exact))
        apart = {
            id_: Steps(
                Job(measure_payload, own.metrics(at, id_), fit, id_)
                for at, fit in own.judges.items()
            )
            for id_ in (measure.id for measure in _own_measures())
        }
        if exact is not sweep:
            apart[EXACT] = Steps(
                map(agreement_job, other.ensembles.values(), own.ensembles.values())
            )
        values, first, last = _steps(settings, own)
        draws.append(CardDraw(values, first, last, apart))
    return draws


def _steps(settings: CompareSettings, sweep: Sweep) -> list[Steps[Numbers]]:
    """For each stop: a row's numbers, and its mean JSD at the least N and at the greatest."""
    fits, in_parts = sweep.judges.items(), settings.draws > 1
    values = Steps(Job(card_payload, sweep.metrics(at), fit, in_parts) for at, fit in fits)
    if settings.slider == SIZE.id:
        return [values, *(Steps([values[end]] * len(values)) for end in (0, -1))]
    ends = map(sweep.at_size, (settings.sizes[0], settings.sizes[-1]))
    return [values, *(Steps(Job(end_payload, f) for f in end.judges.values()) for end in ends)]


def scorecard_text(settings: CompareSettings, rows: Sequence[Row]) -> Text:
    fall = CardColumn(
        FALLING,
        "Epistemic falls by",
        f"The mean JSD should vanish from N = {settings.sizes[0]:,} to {settings.sizes[-1]:,}: "
        "near 100% is good, and below 0 it rose.",
        "fall",
        digits=1,
    )
    lines = [
        CardRow(row.title, row.color, card_draws(settings, sweep))
        for row, sweep in zip(rows, settings.sweeps, strict=True)
    ]
    caption, margin = "One draw, so a lead may be chance: ask for several under More.", None
    if settings.draws > 1:
        caption = (
            f"Mean ± standard deviation of {settings.draws} draws. "
            "A number is bold if it beats all others by more than chance."
        )
        margin = critical_ratio(settings.draws)
    card = Card([*stop_columns(settings), fall], lines, caption, margin)
    return Text(None, "scorecard", "Scorecard", card=card)
