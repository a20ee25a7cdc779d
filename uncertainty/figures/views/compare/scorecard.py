"""Compare's scorecard: a few of `scorecard`'s numbers for each row, at every stop."""

from collections.abc import Sequence
from math import isfinite

from uncertainty.ensemble import Ensemble
from uncertainty.figures.jobs import Job
from uncertainty.figures.scene.types import Card, CardColumn, CardRow, Row, Steps, Text
from uncertainty.figures.views.compare.settings import CompareSettings
from uncertainty.figures.views.sweep.jobs import Sweep
from uncertainty.figures.views.sweep.results import HeldOutMetrics
from uncertainty.figures.views.sweep.slider import SIZE
from uncertainty.figures.views.view import Numbers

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


def card_payload(metrics: HeldOutMetrics, ensemble: Ensemble) -> Numbers:
    """Only the far points are new to the members. A number that is not defined is left out."""
    evidence = metrics.evidence
    assert evidence
    noticed = evidence.unfamiliar_aurocs(ensemble, ("jsd", "log_count_density"))
    numbers = {
        "accuracy": metrics.means["accuracy"],
        "aurc.total_entropy": evidence.aurc("total_entropy"),
        **{f"unfamiliar_auroc.{id_}": value for id_, value in noticed.items()},
        "truth_correlation.expected_entropy": evidence.truth_correlation("expected_entropy"),
        "truth_correlation.jsd": evidence.truth_correlation("jsd"),
        FALLING: metrics.means[FALLING],
    }
    return {pick: value for pick, value in numbers.items() if isfinite(value)}


def end_payload(ensemble: Ensemble) -> Numbers:
    return {FALLING: float(ensemble.held_out().scores[FALLING].mean())}


def card_steps(settings: CompareSettings, sweep: Sweep) -> list[Steps[Numbers]]:
    """For each stop: a row's numbers, and its mean JSD at the least N and at the greatest."""
    values = Steps(Job(card_payload, sweep.metrics(at), fit) for at, fit in sweep.judges.items())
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
        CardRow(row.title, row.color, *card_steps(settings, sweep))
        for row, sweep in zip(rows, settings.sweeps, strict=True)
    ]
    card = Card([*stop_columns(settings), fall], lines, "The best of each column is bold.")
    return Text(None, "scorecard", "Scorecard", card=card)
