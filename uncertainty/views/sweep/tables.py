"""The numbers of Explore and Compare as tables, and the program that writes the same ones."""

from collections.abc import Mapping

import pandas as pd

from uncertainty.data import Source
from uncertainty.data.planes import axis_titles
from uncertainty.ensemble.catalog import MEASURES
from uncertainty.runtime.jobs import Job, Run
from uncertainty.views.sweep.results import map_table
from uncertainty.views.sweep.settings import CurveSettings
from uncertainty.views.view import Program, Table

MEANS = ["expected_entropy", "jsd", "accuracy", "map_error"]
_BODY = """
maps, curves, means = {}, {}, {}
for row, (title, classifier, resampling) in enumerate(models):
    for n in sizes:
        ensemble = um.fit_ensemble(source, classifier, n_train=n, resampling=resampling, **shared)
        held_out, key = ensemble.held_out(dirichlet_prior=prior), (title, n, row)
        means[key] = pd.DataFrame([held_out.means()]).filter(averaged)
        if n == shown_size:
            maps[key] = ensemble.maps(grid, dirichlet_prior=prior).to_frame(mapped)
            curves[key] = held_out.rejection_curves(rejected_by)

for file, tables in {"maps.csv": maps, "curves.csv": curves, "sizes.csv": means}.items():
    table = pd.concat(tables, names=["estimator", "n", "row"]).reset_index([0, 1])
    save(table.assign(**axes) if tables is maps else table, file)
"""


def labeled(title: str, n: int, table: pd.DataFrame) -> pd.DataFrame:
    """``table`` behind columns that say whose numbers it holds."""
    return pd.DataFrame({"estimator": title, "n": n, **dict(table.items())})


def axis_columns(source: Source) -> dict[str, str]:
    """The columns that say what ``x`` and ``y`` are. A scenario needs none."""
    return {} if source.truth else dict(zip(("x_axis", "y_axis"), axis_titles(source), strict=True))


def _mapped(settings: CurveSettings) -> tuple[str, ...]:
    return tuple(id_ for id_ in dict.fromkeys(settings.maps) if id_ in MEASURES)


def _maps(settings: CurveSettings, run: Run) -> pd.DataFrame:
    n, cells = settings.n, (settings.grid, settings.prior, _mapped(settings))
    return pd.concat(
        labeled(title, n, run(Job(map_table, sweep.ensembles[n], *cells)))
        for title, sweep in settings.named_sweeps
    ).assign(**axis_columns(settings.source))


def _curves(settings: CurveSettings, run: Run) -> pd.DataFrame:
    n, tables = settings.n, []
    for title, sweep in settings.named_sweeps:
        ids = ("rejected", *settings.rejected_by, "oracle", "random")
        found = {id_: run(sweep.metrics(n, id_)).curves.get(id_) for id_ in ids}
        tables.append(labeled(title, n, pd.DataFrame(found).dropna(axis=1)))
    return pd.concat(tables)


def _means(settings: CurveSettings, run: Run) -> pd.DataFrame:
    rows: list[Mapping[str, object]] = [
        {"estimator": title, "n": n, **run(sweep.metrics(n)).means}
        for title, sweep in settings.named_sweeps
        for n in sweep.ensembles
    ]
    return pd.DataFrame(rows).filter(["estimator", "n", *MEANS])


TABLES = (
    Table("maps.csv", "Maps at this size", _maps),
    Table("curves.csv", "Rejection curves at this size", _curves),
    Table("sizes.csv", "Means at every size", _means),
)


def program(settings: CurveSettings) -> Program:
    recipes = [(title, sweep.recipe) for title, sweep in settings.named_sweeps]
    first = recipes[0][1]
    values = {
        "models": [(title, one.model.build(one.source), one.resampling) for title, one in recipes],
        "shared": {"n_members": first.members, "seed": first.seed, "regions": first.regions},
        "sizes": list(settings.sizes),
        "shown_size": settings.n,
        "grid": settings.grid,
        "axes": axis_columns(settings.source),
        "prior": settings.prior,
        "mapped": list(_mapped(settings)),
        "rejected_by": settings.rejected_by,
        "averaged": MEANS,
    }
    return Program(values, _BODY)
