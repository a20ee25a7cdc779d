"""Trials on joblib's workers. One that fails leaves the others."""

import sys
import warnings
from collections.abc import Generator, Mapping, Sequence
from contextlib import closing, nullcontext
from dataclasses import replace
from math import nan
from typing import NamedTuple
from uuid import uuid4

import pandas as pd
from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from uncertainty import plugins
from uncertainty.errors import InputError
from uncertainty.evaluation.benchmark.metrics import metrics_with
from uncertainty.evaluation.benchmark.trials import Trial, fitted
from uncertainty.measures.catalog import MEASURES, known_measures
from uncertainty.measures.declaration import Measure, Scale
from uncertainty.models.declaration import OWN_GROUP
from uncertainty.parallel import count_workers, one_blas_thread

_THIS_PROCESS = uuid4().hex


class RunNumbers(NamedTuple):
    """A trial's numbers, the first error that cost it some, and what had to be adjusted."""

    values: Mapping[str, float]
    error: str = ""
    notes: Sequence[str] = ()


class _Order(NamedTuple):
    """What a worker must know beside the trial. Another process has registered nothing."""

    sender: str
    measures: Sequence[str]
    own_measures: Mapping[str, Measure]
    files: Sequence[plugins.Plugin]

    def explained(self, error: Exception) -> str:
        kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
        return " ".join((plugins.explained(error, self.files) or f"{kind}{error}").split())


def _no_scale(_: int) -> Scale:
    """A worker draws no map, and a registered measure's cached scale cannot be pickled."""
    return Scale(0.0, 1.0, "linear")


def _measured(trial: Trial, order: _Order) -> RunNumbers:
    try:
        run = fitted(trial)
        run.answers  # noqa: B018 - A model that cannot predict fails once, not for each metric.
    except Exception as error:
        return RunNumbers({}, order.explained(error))
    values, first = {}, ""
    for name, metric in metrics_with(order.measures, trial.has_checks).items():
        try:
            values[name] = metric.function(run)
        except Exception as error:
            first = first or f"{name}: {order.explained(error)}"
    notes = [note for note in run.ensemble.notes if note not in run.ensemble.source.notes]
    return RunNumbers(values, first, notes)


def _work(place: int, trial: Trial, order: _Order) -> tuple[int, RunNumbers, list[Warning | str]]:
    """Warnings in another process are sent back, to meet the caller's filters."""
    if is_away := order.sender != _THIS_PROCESS:
        known_measures.update(order.own_measures)
    with warnings.catch_warnings(record=True) if is_away else nullcontext() as caught:
        with one_blas_thread(), threadpool_limits(1, "openmp"):
            outcome = _measured(trial, order)
        return place, outcome, [one.message for one in caught or ()]


def outcomes_of(
    trials: Sequence[Trial], measures: Sequence[str], n_jobs: int | None, done: int = 0
) -> Generator[tuple[int, RunNumbers]]:
    """Each trial's place and outcome, as it ends. The progress bar starts at ``done``."""
    count_workers(n_jobs)
    own = {k: replace(m, scale=_no_scale) for k, m in MEASURES.items() if m.group == OWN_GROUP}
    asked = {id_: own[id_] for id_ in measures if id_ in own}
    order = _Order(_THIS_PROCESS, measures, asked, plugins.loaded().plugins)
    # One at a time, or an interruption would lose a whole batch.
    parallel = Parallel(n_jobs, return_as="generator_unordered", batch_size=1, max_nbytes=None)
    is_watched = sys.stderr.isatty() or "ipykernel" in sys.modules
    total, jobs = done + len(trials), (delayed(_work)(*one, order) for one in enumerate(trials))
    with (
        tqdm(total=total, initial=done, unit="run", leave=False, disable=not is_watched) as bar,
        closing(parallel(jobs)) as results,
    ):
        for place, outcome, caught in results:
            yield place, outcome
            bar.update()
            for warning in caught:
                warnings.warn(warning, stacklevel=1)


def long_table(
    trials: Sequence[Trial], outcomes: Sequence[RunNumbers], measures: Sequence[str]
) -> pd.DataFrame:
    blank = dict.fromkeys(metrics_with(measures, trials[0].has_checks), nan)
    pairs = zip(trials, outcomes, strict=True)
    return pd.DataFrame(
        [{**t.labels, **blank, **one.values, "error": one.error} for t, one in pairs]
    )


def failures(table: pd.DataFrame) -> list[str]:
    """A sentence for each model and source with an error."""
    groups = table.groupby(["source", "model"], sort=False)["error"]
    return [
        f"{model} on {source} had an error in {len(errors)} of {len(own)} runs: {errors[0]}"
        for (source, model), own in groups
        if (errors := list(filter(None, own)))
    ]
