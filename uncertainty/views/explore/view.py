"""Registers the Explore page."""

from uncertainty.views.explore.scene import explore_scene
from uncertainty.views.explore.settings import ExploreSettings
from uncertainty.views.sweep.quantities import QUANTITIES, QUANTITY_NAMES
from uncertainty.views.sweep.tables import TABLES, program
from uncertainty.views.view import View

EXPLORE = View(
    "explore",
    ExploreSettings,
    explore_scene,
    "Explore",
    10,
    TABLES,
    program,
    QUANTITIES,
    QUANTITY_NAMES,
)
