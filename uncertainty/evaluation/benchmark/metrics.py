"""The columns of a benchmark. A new one is a function of a `FittedTrial`, in a table here."""

from collections.abc import Callable, Iterable
from functools import partial
from math import nan
from typing import Literal, NamedTuple

from uncertainty.errors import one_of
from uncertainty.evaluation.benchmark import checks
from uncertainty.evaluation.benchmark.trials import FittedTrial
from uncertainty.measures.catalog import MEASURES

Better = Literal["higher", "lower", "neither"]


class Metric(NamedTuple):
    """``function`` gives NaN where the number is not defined."""

    title: str
    better: Better
    function: Callable[[FittedTrial], float]


def _mean(measure: str, run: FittedTrial) -> float:
    return float(run.held.scores[measure].mean())


def _aurc(measure: str, run: FittedTrial) -> float:
    return run.evidence(measure).aurc(measure)


def _error_auroc(measure: str, run: FittedTrial) -> float:
    return run.evidence(measure).error_auroc(measure)


def _unfamiliar_auroc(measure: str, run: FittedTrial) -> float:
    return run.evidence(measure).unfamiliar_aurocs(run.ensemble, [measure]).get(measure, nan)


def _truth_correlation(measure: str, run: FittedTrial) -> float:
    return run.evidence(measure).truth_correlation(measure)


METRICS = {
    "accuracy": Metric("Accuracy", "higher", lambda run: float(run.held.correct.mean())),
    "log_loss": Metric("Log loss (bits)", "lower", lambda run: run.answers.log_loss),
    "brier": Metric("Brier score", "lower", lambda run: run.answers.brier),
    "aurc": Metric("AURC", "lower", partial(_aurc, "total_entropy")),
    "jsd": Metric("Mean JSD", "neither", partial(_mean, "jsd")),
    "expected_entropy": Metric("Expected entropy", "neither", partial(_mean, "expected_entropy")),
}
CHECKS: dict[str, tuple[str, Better, Callable[[FittedTrial], float]]] = {
    "jsd_left": (f"JSD left at {checks.GROWTH} N", "lower", checks.jsd_left),
    "far_auroc": ("Notices empty space", "higher", partial(_unfamiliar_auroc, "jsd")),
    "noise_followed": ("Follows label noise", "neither", checks.noise_followed),
    "hmc_correlation": (
        "Shaped like HMC",
        "higher",
        partial(checks.against_exact, "hmc_correlation"),
    ),
    "hmc_ratio": ("As strong as HMC", "neither", partial(checks.against_exact, "hmc_ratio")),
}
# Of each measure that the user names: its mean, and the columns of `scorecard`.
JUDGMENTS: dict[str, tuple[str, Better, Callable[[str, FittedTrial], float]]] = {
    "mean": ("Mean", "neither", _mean),
    "aurc": ("AURC", "lower", _aurc),
    "error_auroc": ("Error AUROC", "higher", _error_auroc),
    "unfamiliar_auroc": ("Unfamiliar AUROC", "higher", _unfamiliar_auroc),
    "truth_correlation": ("Truth correlation", "higher", _truth_correlation),
}


def _if_offered(
    judge: Callable[[str, FittedTrial], float], measure: str, run: FittedTrial
) -> float:
    return judge(measure, run) if measure in run.held.scores else nan


def _on_scenarios(check: Callable[[FittedTrial], float], run: FittedTrial) -> float:
    return check(run) if run.trial.source.truth else nan


def metrics_with(measures: Iterable[str], has_checks: bool = False) -> dict[str, Metric]:
    """`METRICS`, perhaps `CHECKS`, and each judgment of each measure, as in ``error_auroc.jsd``."""
    ids = [one_of("A measure", id_, tuple(MEASURES)) for id_ in measures]
    checked = {
        name: Metric(title, better, partial(_on_scenarios, check))
        for name, (title, better, check) in CHECKS.items()
        if has_checks
    }
    return (
        METRICS
        | checked
        | {
            f"{name}.{id_}": Metric(f"{title}: {id_}", better, partial(_if_offered, judge, id_))
            for id_ in ids
            for name, (title, better, judge) in JUDGMENTS.items()
        }
    )
