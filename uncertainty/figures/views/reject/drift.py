"""The curves of the Reject page while the slider shifts the test points."""

from math import isfinite

import pandas as pd

from uncertainty.evaluation.drift import alarm_numbers
from uncertainty.evaluation.rejection.study import RejectionStudy
from uncertainty.figures.jobs import Job
from uncertainty.figures.scene.payloads import Curves
from uncertainty.figures.scene.style import ROW_COLORS
from uncertainty.figures.scene.types import Chart, Steps
from uncertainty.figures.views import drift
from uncertainty.figures.views.reject.charts import METRICS, RULES
from uncertainty.figures.views.reject.plan import Plan
from uncertainty.figures.views.reject.settings import RejectSettings
from uncertainty.figures.views.view import Numbers
from uncertainty.models.catalog import SLOTS


def drift_row(study: RejectionStudy, alpha: float, beta: float) -> pd.DataFrame:
    scores = {"accuracy": study.correct.mean(), "calibration_error": study.calibration_error}
    row: pd.DataFrame = study.to_frame(beta=beta)[study.alphas == alpha]
    return row.assign(**scores, **alarm_numbers(study.shift))


def drift_numbers(study: RejectionStudy, alpha: float, beta: float) -> Numbers:
    """A number that is not defined, as when all points are rejected, is left out."""
    row = drift_row(study, alpha, beta).iloc[0].rename({"overall_coverage": "coverage"})
    return {str(k): float(one) for k, one in row.items() if isfinite(one)}


def drift_charts(settings: RejectSettings) -> list[Chart]:
    alpha, beta, metric = settings.alpha, settings.beta, settings.metric

    def steps(plan: Plan) -> Steps[Curves]:
        studies = (plan.shifted(amount).job for amount in settings.amounts)
        return drift.drift_steps([Job(drift_numbers, one, alpha, beta) for one in studies], alpha)

    own = steps(settings.plan)
    metrics = [
        drift.curve(steps(plan), metric, plan.model.title, color, id_=slot.name)
        for plan, color, slot in zip(settings.plans, ROW_COLORS, SLOTS, strict=False)
    ]
    rules = [
        drift.curve(own, f"{rule}_rejected", name, color, id_=id_)
        for rule, (id_, name, color) in RULES.items()
    ]
    title = f"F-beta with β = {beta:g}" if metric == "f_beta" else METRICS[metric]
    return [
        drift.quality_chart(own),
        drift.shares_chart("rules", "Which rule notices?", rules, "Rejection rate"),
        drift.alarm_chart([("test_points", "Test points", own)]),
        drift.shares_chart("metric", title, metrics),
    ]
