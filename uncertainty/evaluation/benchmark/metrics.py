"""The columns of a benchmark. A new one is a function of a `Run`, and a line in a table here."""

from collections.abc import Callable, Iterable
from functools import partial
from math import nan
from typing import Literal, NamedTuple

from uncertainty.errors import one_of
from uncertainty.evaluation.benchmark.trials import Run
from uncertainty.measures.catalog import MEASURES

Better = Literal["higher", "lower", "neither"]


class Metric(NamedTuple):
    """``function`` gives NaN where the number is not defined."""

    title: str
    better: Better
    function: Callable[[Run], float]


def _mean(measure: str, run: Run) -> float:
    return float(run.held.scores[measure].mean())


def _aurc(measure: str, run: Run) -> float:
    return run.evidence(measure).aurc(measure)


def _error_auroc(measure: str, run: Run) -> float:
    return run.evidence(measure).error_auroc(measure)


def _unfamiliar_auroc(measure: str, run: Run) -> float:
    return run.evidence(measure).unfamiliar_aurocs(run.ensemble, [measure]).get(measure, nan)


def _truth_correlation(measure: str, run: Run) -> float:
    return run.evidence(measure).truth_correlation(measure)


METRICS = {
    "accuracy": Metric("Accuracy", "higher", lambda run: float(run.held.correct.mean())),
    "log_loss": Metric("Log loss (bits)", "lower", lambda run: run.answers.log_loss),
    "brier": Metric("Brier score", "lower", lambda run: run.answers.brier),
    "aurc": Metric("AURC", "lower", partial(_aurc, "total_entropy")),
    "jsd": Metric("Mean JSD", "neither", partial(_mean, "jsd")),
    "expected_entropy": Metric("Expected entropy", "neither", partial(_mean, "expected_entropy")),
}
# Of each measure that the user names: its mean, and the columns of `scorecard`.
JUDGMENTS: dict[str, tuple[str, Better, Callable[[str, Run], float]]] = {
    "mean": ("Mean", "neither", _mean),
    "aurc": ("AURC", "lower", _aurc),
    "error_auroc": ("Error AUROC", "higher", _error_auroc),
    "unfamiliar_auroc": ("Unfamiliar AUROC", "higher", _unfamiliar_auroc),
    "truth_correlation": ("Truth correlation", "higher", _truth_correlation),
}


def _if_offered(judge: Callable[[str, Run], float], measure: str, run: Run) -> float:
    return judge(measure, run) if measure in run.held.scores else nan


def metrics_with(measures: Iterable[str]) -> dict[str, Metric]:
    """`METRICS`, and each judgment of each measure, as in ``error_auroc.jsd``."""
    ids = [one_of("A measure", id_, tuple(MEASURES)) for id_ in measures]
    return METRICS | {
        f"{name}.{id_}": Metric(f"{title}: {id_}", better, partial(_if_offered, judge, id_))
        for id_ in ids
        for name, (title, better, judge) in JUDGMENTS.items()
    }
