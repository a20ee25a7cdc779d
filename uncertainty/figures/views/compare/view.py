"""Registers the Compare page. Explore's lesson quantities serve it too, beside its own."""

from uncertainty.errors import InputError
from uncertainty.figures.jobs import Job
from uncertainty.figures.views.compare.scene import compare_scene
from uncertainty.figures.views.compare.scorecard import agreement_job
from uncertainty.figures.views.compare.settings import CompareSettings
from uncertainty.figures.views.compare.tables import TABLES, program
from uncertainty.figures.views.sweep.quantities import row_sweep
from uncertainty.figures.views.view import Numbers, Quantity, View
from uncertainty.settings import Query


def _against_the_exact(query: Query, _: str) -> Job[Numbers]:
    settings = CompareSettings.read(query)
    if settings.exact_row is None:
        raise InputError("A number of exact needs a row with the estimator hmc.")
    exact = settings.sweeps[settings.exact_row].ensembles[settings.place]
    return agreement_job(exact, row_sweep(query)[0].ensembles[settings.n])


QUANTITIES = {"exact": Quantity(_against_the_exact, ("hmc_correlation", "hmc_ratio"))}
COMPARE = View(
    "compare", CompareSettings, compare_scene, "Compare", 20, TABLES, program, quantities=QUANTITIES
)
