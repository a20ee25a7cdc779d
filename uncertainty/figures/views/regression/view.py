"""Registers the figure about regression, and its numbers for lessons."""

from functools import partial

from uncertainty.figures.jobs import Job
from uncertainty.figures.views.regression.fits import STRETCHES, Members
from uncertainty.figures.views.regression.scene import PARTS, RegressionSettings, regression_scene
from uncertainty.figures.views.view import Numbers, Quantity, View
from uncertainty.settings import Query


def _means(stretch: str, query: Query, _: str) -> Job[Numbers]:
    settings = RegressionSettings.read(query)
    return Job(Members.means, settings.members(settings.n), stretch)


_QUANTITIES = {stretch: Quantity(partial(_means, stretch), PARTS) for stretch in STRETCHES}
REGRESSION = View("regression", RegressionSettings, regression_scene, quantities=_QUANTITIES)
