"""Registers the figure about regression, and its numbers for lessons."""

from functools import partial

from uncertainty.figures.jobs import Job
from uncertainty.figures.views.regression.fits import STRETCHES, Members
from uncertainty.figures.views.regression.scene import PARTS, RegressionSettings, regression_scene
from uncertainty.figures.views.view import Numbers, View
from uncertainty.settings import Query


def _means(stretch: str, query: Query, _: str) -> Job[Numbers]:
    settings = RegressionSettings.read(query)
    return Job(Members.means, settings.members(settings.n), stretch)


REGRESSION = View(
    "regression",
    RegressionSettings,
    regression_scene,
    place=90,
    quantities={stretch: partial(_means, stretch) for stretch in STRETCHES},
    quantity_names=dict.fromkeys(STRETCHES, PARTS),
)
