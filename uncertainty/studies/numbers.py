"""A page's numbers as tables. `script.py` writes programs that give the same ones."""

from collections.abc import Sequence
from dataclasses import fields

import numpy as np
import pandas as pd

from uncertainty.data import Source
from uncertainty.grid import Grid
from uncertainty.studies.csv_text import csv_text
from uncertainty.studies.jobs import Run
from uncertainty.studies.rejection import RejectionStudy
from uncertainty.studies.steps import REJECTED_SHARES, Fields
from uncertainty.studies.sweep import Sweep

Named = Sequence[tuple[str, Sweep]]


def cell_table(
    title: str, n: int, source: Source, results: Sequence[Fields], ids: Sequence[str]
) -> pd.DataFrame:
    """A row for each cell, with the predicted class and those of ``ids`` that exist."""
    values = {id_: one.ravel() for result in results for id_, one in result.values.items()}
    x, y = results[0].grid.points.T
    predicted = source.classes[values["predicted"].astype(np.intp)]
    table = {"estimator": title, "n": n, "x": x, "y": y, "predicted": predicted}
    return pd.DataFrame(table | {id_: values[id_] for id_ in ids if id_ in values})


def map_numbers(sweeps: Named, n: int, grid: Grid, ids: Sequence[str], run: Run) -> pd.DataFrame:
    """Each estimator's `cell_table`."""
    tables = []
    for title, sweep in sweeps:
        results = [run(sweep.fields(n, grid, id_)) for id_ in ("predicted", *ids)]
        tables.append(cell_table(title, n, sweep.recipe.source, results, ids))
    return pd.concat(tables, ignore_index=True)


def curve_numbers(sweeps: Named, n: int, ids: Sequence[str], run: Run) -> pd.DataFrame:
    """A row for each estimator and rejected share, with the accuracy under each measure."""
    tables = []
    for title, sweep in sweeps:
        table = {"estimator": title, "n": n, "rejected": REJECTED_SHARES}
        for id_ in (*ids, "oracle", "random"):
            curves = run(sweep.judgement(n, id_)).curves
            table |= {id_: curves[id_]} if id_ in curves else {}
        tables.append(pd.DataFrame(table))
    return pd.concat(tables, ignore_index=True)


def size_numbers(sweeps: Named, run: Run) -> pd.DataFrame:
    """A row for each estimator and size, with means over the held-out points."""
    wanted = ("expected_entropy", "jsd", "accuracy", "map_error")
    rows = [
        {"estimator": title, "n": n} | {id_: means[id_] for id_ in wanted if id_ in means}
        for title, sweep in sweeps
        for n in sweep.ensembles
        for means in [run(sweep.judgement(n)).means]
    ]
    return pd.DataFrame(rows)


def rejection_numbers(studies: Sequence[tuple[str, RejectionStudy]], beta: float) -> pd.DataFrame:
    """A row for each estimator and level of α."""
    tables = []
    for title, study in studies:
        table = {"estimator": title, "alpha": study.alphas}
        table |= {field.name: getattr(study.metrics, field.name) for field in fields(study.metrics)}
        table["f_beta"] = study.metrics.f_beta(beta)
        table["fitting_rejection_rate"] = study.fitting_rejection_rate
        table["no_shift_limit"] = study.band
        for rule, curve in study.rules.items():
            table[f"{rule}_rejected"] = curve.rejection_rate
            table[f"{rule}_accuracy"] = curve.kept_accuracy
        for label, coverage in zip(study.classes, study.coverage.observed, strict=True):
            table[f"coverage_{label}"] = coverage
        tables.append(pd.DataFrame(table))
    return pd.concat(tables, ignore_index=True)


def as_csv(table: pd.DataFrame) -> str:
    """CSV in which a user's words cannot run as formulas."""
    words = table.select_dtypes(exclude=["number", "bool"])
    safe = table.assign(**{str(name): words[name].map(csv_text) for name in words})
    return safe.rename(columns=csv_text).to_csv(index=False, lineterminator="\n")
