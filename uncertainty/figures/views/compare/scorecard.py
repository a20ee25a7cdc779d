"""Compare's scorecard: a few of `scorecard`'s numbers for each row, at every stop."""

from collections.abc import Sequence
from math import isfinite

import numpy as np

from uncertainty.arrays import Bools
from uncertainty.ensemble import Ensemble
from uncertainty.evaluation.spread import critical_ratio, parts_of
from uncertainty.figures.jobs import Job
from uncertainty.figures.scene.types import Card, CardColumn, CardDraw, CardRow, Row, Steps, Text
from uncertainty.figures.views.compare.settings import CompareSettings
from uncertainty.figures.views.sweep.jobs import Sweep
from uncertainty.figures.views.sweep.results import HeldOutMetrics
from uncertainty.figures.views.sweep.slider import SIZE
from uncertainty.figures.views.view import Numbers
from uncertainty.measures.curves import area_under_risk

FALLING = "jsd"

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


def stop_columns(settings: CompareSettings) -> list[CardColumn]:
    """The columns that one fit gives. A pick is a column of `scorecard`, a dot, and a measure."""
    if not (truth := settings.source.truth):
        return list(_ANYWHERE)
    with_counts = any(model.estimator.has_density for _, model in settings.slotted_models)
    noticing = _noticing("the new class" if truth.unseen else "far points", with_counts=with_counts)
    return [*_ANYWHERE, *noticing, *_AGAINST_THE_TRUTH]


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


def card_draws(settings: CompareSettings, sweep: Sweep) -> list[CardDraw]:
    sweeps = [sweep, *map(sweep.with_seed, settings.seeds[1:])]
    return [CardDraw(*_steps(settings, one)) for one in sweeps]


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
        "near 100% is good.",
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
