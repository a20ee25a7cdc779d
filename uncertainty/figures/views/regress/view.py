"""Registers the Regress page, its tables, and its numbers for lessons."""

from functools import partial

import pandas as pd

from uncertainty.errors import InputError
from uncertainty.evaluation.regression import METHODS, Regression
from uncertainty.figures.jobs import Job, Run
from uncertainty.figures.views.regress.results import PARTS, means_of, stretch_numbers
from uncertainty.figures.views.regress.scene import regress_scene
from uncertainty.figures.views.regress.settings import RegressSettings
from uncertainty.figures.views.view import CsvFile, Numbers, Program, Quantity, View
from uncertainty.settings import Query

_BODY = """
curves, means = [], []
for title, regressor, resampling in models:
    for n in sizes:
        fit = um.fit_regression(source, regressor, n_train=n, resampling=resampling, **shared)
        held_out = fit.held_out()
        held_out["squared_error"] = (held_out.pop("y") - held_out.pop("mean")) ** 2
        means.append({"model": title, "n": n, **held_out.mean()})
        if n == shown:
            curves.append(fit.along(feature, alpha).assign(model=title, n=n))
save(pd.concat(curves), "curves.csv")
save(pd.DataFrame(means), "sizes.csv")
"""


def _curves(settings: RegressSettings, run: Run) -> pd.DataFrame:
    n, given = settings.n, (settings.along, settings.alpha)
    each = zip(settings.titles, settings.fits, strict=True)
    return pd.concat(
        run(Job(Regression.along, fits[n], *given)).assign(model=title, n=n) for title, fits in each
    )


def _sizes(settings: RegressSettings, run: Run) -> pd.DataFrame:
    return pd.DataFrame(
        {"model": title, "n": n, **run(Job(means_of, fit))}
        for title, fits in zip(settings.titles, settings.fits, strict=True)
        for n, fit in fits.items()
    )


def _program(settings: RegressSettings) -> Program:
    chosen = [(one, one.chosen.classifier) for one in settings.recipes]
    each = zip(settings.titles, chosen, strict=True)
    values = {
        "models": [(title, own, recipe.resampling_of(own)) for title, (recipe, own) in each],
        "shared": {"n_members": settings.members, "seed": settings.seed, "standardize": True},
        "sizes": list(settings.sizes),
        "shown": settings.n,
        "feature": settings.along,
        "alpha": settings.alpha,
    }
    return Program(values, _BODY)


def _stretch(stretch: str, query: Query, _: str) -> Job[Numbers]:
    settings = RegressSettings.read(query)
    if settings.table:
        raise InputError("Only a curve knows its truth, which such a number needs.")
    fit = settings.fits[(settings.covered or 1) - 1][settings.n]
    return Job(stretch_numbers, fit, stretch, settings.alpha)


REGRESS = View(
    "regress",
    RegressSettings,
    regress_scene,
    "Regress",
    45,
    (
        CsvFile("curves.csv", "Curves at this stop", _curves),
        CsvFile("sizes.csv", "Means at every stop", _sizes),
    ),
    _program,
    {
        stretch: Quantity(partial(_stretch, stretch), (*PARTS, "aleatoric_variance", *METHODS))
        for stretch in ("left", "middle", "right")
    },
)
