"""Registers the figure about labeling, and its numbers for lessons."""

from uncertainty.figures.jobs import Job
from uncertainty.figures.views.labeling.runs import Runs
from uncertainty.figures.views.labeling.scene import RULES, LabelingSettings, labeling_scene
from uncertainty.figures.views.view import Numbers, Quantity, View
from uncertainty.settings import Choice, Query

_ROW = Choice(
    "row", "Row", "Which rule, by the place of its map.", "a", dict(zip("abcd", RULES, strict=True))
)


def _labeled(query: Query, _: str) -> Job[Numbers]:
    settings = LabelingSettings.read(query)
    return Job(Runs.means, settings.runs_of(_ROW.options[_ROW.read(query)]), settings.labels)


_QUANTITIES = {"labeled": Quantity(_labeled, ("wasted", "accuracy"))}
LABELING = View("labeling", LabelingSettings, labeling_scene, quantities=_QUANTITIES)
