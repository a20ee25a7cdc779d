"""The report that `judge` and `score --report` write."""

import argparse
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from uncertainty.data import Source
from uncertainty.ensemble import Ensemble, HeldOut, fit_ensemble
from uncertainty.figures.report.page import Part, report_page
from uncertainty.figures.report.parts import report_parts
from uncertainty.figures.views.sweep.jobs import LARGEST_SIZE, MOST_HELD_OUT_BY_DENSITY


def write_report(
    draft: Path,
    held: HeldOut,
    given: argparse.Namespace,
    source: str,
    whose: str,
    *,
    issues: pd.DataFrame | None = None,
    more: Sequence[tuple[str, str]] = (),
) -> list[str]:
    """It returns the findings. ``whose`` says what is judged, and ``more`` are further parts."""
    parts = report_parts(held, ids=given.with_ids, target=given.target_accuracy, issues=issues)
    parts += [Part(*one) for one in more]
    holds = "with their ids" if given.with_ids else "but no ids"
    notice = f"{whose} This file holds the classes of some rows, {holds}."
    page = report_page(f"Report on {Path(source).name}", notice, parts)
    draft.write_text(page, encoding="utf-8", errors="replace")
    return [part.finding for part in parts]


def write_model_report(
    draft: Path, ensemble: Ensemble, source: Source, given: argparse.Namespace, verdict: str
) -> None:
    """On a model that was fitted to ``source``, or to a part of it."""
    draws, count = ensemble.draws, len(ensemble.members)
    most = MOST_HELD_OUT_BY_DENSITY if draws.cost.visits_all_rows else LARGEST_SIZE
    held, issues = ensemble.held_out(n_rows=most), None
    if ensemble.source.n_rows != source.n_rows:  # The rows behind a promise need checking too.
        options = {"n_members": count, "resampling": draws.resampling, "seed": draws.seed}
        whole = fit_ensemble(source, draws.classifier, standardize=True, **options)  # type: ignore[arg-type]
        issues = whole.held_out().label_issues()
    is_forecast = source.dataset and source.dataset.splitter.time is not None
    whose = (
        f"{count} members ({draws.choice or given.estimator}) were fitted to {draws.n:,} rows. "
        "Each row is judged by members that did not train on it"
        f"{', and the accuracy is that of the latest rows' if is_forecast else ''}."
    )
    more = [(f"The new rows in {Path(given.new).name}", verdict)]
    write_report(draft, held, given, given.train, whose, issues=issues, more=more)
