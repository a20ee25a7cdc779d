"""Registers the Reject page, with its table, its script and its numbers for lessons."""

import numpy as np
import pandas as pd

from uncertainty.evaluation.rejection.metrics import SetMetrics
from uncertainty.evaluation.rejection.study import RejectionStudy
from uncertainty.figures.jobs import Job, Run
from uncertainty.figures.views.drift import SHIFT
from uncertainty.figures.views.reject.drift import drift_row
from uncertainty.figures.views.reject.scene import reject_scene
from uncertainty.figures.views.reject.settings import ALPHA, RejectSettings
from uncertainty.figures.views.settings import REJECTED
from uncertainty.figures.views.view import CsvFile, Numbers, Program, Quantity, View
from uncertainty.settings import Query

_MORE_OF_SETS = ("limit", "least_coverage", "new_share", "new_rejected", "alarm")
_BODY = """
tables = {}
for title, classifier, arguments in models:
    study = um.rejection_study(source, classifier, **arguments)
    print(f"{title}: {study.shift.verdict}")
    tables[title] = study.to_frame(beta=beta)
save(pd.concat(tables, names=["estimator"]).reset_index(0), "rejection.csv")
"""
_BODY_OF_SHIFTS = """
tables = {}
for title, classifier, arguments in models:
    for amount in amounts:
        study = um.rejection_study(source.shifted(amount), classifier, **arguments)
        tables[title, amount] = study.to_frame(beta=beta).query("alpha == @alpha").assign(
            accuracy=study.correct.mean(),
            calibration_error=study.calibration_error,
            unlike=study.shift.rejection_rate,
            limit=study.shift.limit,
            alarm=float(study.shift.alarm),
        )
save(pd.concat(tables, names=["estimator", "shift"]).reset_index([0, 1]), "rejection.csv")
"""


def _curves(settings: RejectSettings, run: Run) -> pd.DataFrame:
    if settings.slider == SHIFT.id:
        rows = {
            (plan.model.title, amount): run(
                Job(drift_row, plan.shifted(amount).job, settings.alpha, settings.beta)
            )
            for plan in settings.plans
            for amount in settings.amounts
        }
        return pd.concat(rows, names=["estimator", SHIFT.id]).reset_index([0, 1])
    tables = {one.model.title: run(one.job).to_frame(beta=settings.beta) for one in settings.plans}
    return pd.concat(tables, names=["estimator"]).reset_index(0)


def _program(settings: RejectSettings) -> Program:
    models = [(p.model.title, p.model.build_whole(p.source), p.arguments) for p in settings.plans]
    values = {"models": models, "beta": settings.beta}
    if settings.slider == SHIFT.id:
        values |= {"alpha": settings.alpha, "amounts": settings.amounts}
        return Program(values, _BODY_OF_SHIFTS, settings.plan.source)
    return Program(values, _BODY, settings.plan.source)


def _at_level(study: RejectionStudy, alpha: float) -> Numbers:
    level = int(np.abs(study.alphas - alpha).argmin())
    empty = study.p_values.max(axis=1) <= study.alphas[level]
    more = {"limit": study.band, "least_coverage": study.coverage.observed.min(axis=0)}
    values = {id_: float(curve[level]) for id_, curve in (vars(study.metrics) | more).items()}
    if (unseen := study.test.codes < 0).any():
        values |= {"new_share": float(unseen.mean()), "new_rejected": float(empty[unseen].mean())}
    return values | {"alarm": float(study.shift.alarm)}


def _sets(query: Query, _: str) -> Job[Numbers]:
    return Job(_at_level, RejectSettings.read(query).plan.job, ALPHA.read(query))


def _accuracies(study: RejectionStudy, rejected: float) -> Numbers:
    return {name: float(rule.accuracy_at(rejected)) for name, rule in study.rules.items()}


def _rule(query: Query, _: str) -> Job[Numbers]:
    return Job(_accuracies, RejectSettings.read(query).plan.job, REJECTED.read(query))


REJECT = View(
    "reject",
    RejectSettings,
    reject_scene,
    title="Reject",
    place=30,
    tables=[CsvFile("rejection.csv", "Curves at every stop", _curves)],
    program=_program,
    quantities={
        "sets": Quantity(_sets, (*SetMetrics.__annotations__, *_MORE_OF_SETS)),
        "rule": Quantity(_rule, ("density", "aleatoric", "both")),
    },
)
