"""Registers the Explore page."""

from uncertainty.figures.views.explore.scene import explore_scene
from uncertainty.figures.views.explore.settings import ExploreSettings
from uncertainty.figures.views.sweep.quantities import QUANTITIES
from uncertainty.figures.views.sweep.tables import TABLES, program
from uncertainty.figures.views.view import View

EXPLORE = View(
    "explore", ExploreSettings, explore_scene, "Explore", 10, TABLES, program, QUANTITIES
)
