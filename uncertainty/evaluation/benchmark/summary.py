"""A benchmark's means and standard errors over seeds, and which model is clearly the best."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from uncertainty.evaluation.benchmark.metrics import Better, Metric
from uncertainty.evaluation.spread import critical_ratio


def _standard_errors(by_seed: pd.DataFrame, shared: float) -> "pd.Series[float]":
    return by_seed.std() * (1 / by_seed.count() + shared) ** 0.5


def _clearly_best(by_seed: pd.DataFrame, better: Better, shared: float) -> str | None:
    """The model that beats each other one in a paired t-test. Its own seeds must be complete."""
    gains = by_seed.dropna(axis="columns", how="all") * (1 if better == "higher" else -1)
    if better == "neither" or gains.shape[1] < 2:
        return None
    best = gains.mean().idxmax()
    leads = gains.drop(columns=best).rsub(gains[best], axis="index")
    margins = _standard_errors(leads, shared) * leads.count().map(critical_ratio)
    is_clear = gains[best].notna().all() and (leads.mean() > np.maximum(margins, 1e-9)).all()
    return str(best) if is_clear else None


def summary_of(
    runs: pd.DataFrame, metrics: Mapping[str, Metric], shared: Mapping[str, float]
) -> pd.DataFrame:
    """For each source, size, model and metric: ``mean``, ``error``, ``seeds`` and ``is_best``.

    ``shared`` has each source's `shared_variance`.
    """
    rows = []
    for (source, n), own in runs.groupby(["source", "n"], sort=False):
        for name, metric in metrics.items():
            by_seed = own.pivot(index="seed", columns="model", values=name)
            errors = _standard_errors(by_seed, shared[str(source)])
            best = _clearly_best(by_seed, metric.better, shared[str(source)])
            for model in own["model"].unique():
                found = by_seed[model].mean(), errors[model], by_seed[model].count()
                rows.append((source, n, model, name, *found, model == best))
    columns = ["source", "n", "model", "metric", "mean", "error", "seeds", "is_best"]
    return pd.DataFrame(rows, columns=columns)
