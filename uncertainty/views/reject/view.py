"""Registers the Reject page, with its table, its script and its numbers for lessons."""

import numpy as np
import pandas as pd

from uncertainty.runtime.jobs import Run
from uncertainty.settings.kinds import Query
from uncertainty.views.reject.scene import reject_scene
from uncertainty.views.reject.settings import ALPHA, RejectSettings
from uncertainty.views.settings import REJECTED
from uncertainty.views.view import Program, Table, View

_BODY = """
tables = {}
for title, classifier, arguments in models:
    study = um.rejection_study(source, classifier, **arguments)
    print(f"{title}: {study.shift.verdict}")
    tables[title] = study.to_frame(beta=beta)
save(pd.concat(tables, names=["estimator"]).reset_index(0), "rejection.csv")
"""


def _curves(settings: RejectSettings, run: Run) -> pd.DataFrame:
    tables = {one.model.title: run(one.job).to_frame(beta=settings.beta) for one in settings.plans}
    return pd.concat(tables, names=["estimator"]).reset_index(0)


def _program(settings: RejectSettings) -> Program:
    models = [(p.model.title, p.model.build_whole(p.source), p.arguments) for p in settings.plans]
    return Program({"models": models, "beta": settings.beta}, _BODY, settings.plan.source)


def _sets(query: Query, run: Run, name: str) -> float:
    study = run(RejectSettings.read(query).plan.job)
    level = int(np.abs(study.alphas - ALPHA.read(query)).argmin())
    empty = study.p_values.max(axis=1) <= study.alphas[level]
    more = {"limit": study.band, "least_coverage": study.coverage.observed.min(axis=0)}
    values = {id_: float(curve[level]) for id_, curve in (vars(study.metrics) | more).items()}
    if (unseen := study.test.codes < 0).any():
        values |= {"new_share": float(unseen.mean()), "new_rejected": float(empty[unseen].mean())}
    return (values | {"alarm": float(study.shift.alarm)})[name]


def _rule(query: Query, run: Run, name: str) -> float:
    study = run(RejectSettings.read(query).plan.job)
    return float(study.rules[name].accuracy_at(REJECTED.read(query)))


REJECT = View(
    "reject",
    RejectSettings,
    reject_scene,
    title="Reject",
    place=30,
    tables=[Table("rejection.csv", "Curves at every level", _curves)],
    program=_program,
    quantities={"sets": _sets, "rule": _rule},
)
