"""Registers the Compare page. Explore's lesson quantities serve it too."""

from uncertainty.figures.views.compare.scene import compare_scene
from uncertainty.figures.views.compare.settings import CompareSettings
from uncertainty.figures.views.compare.tables import TABLES, program
from uncertainty.figures.views.view import View

COMPARE = View("compare", CompareSettings, compare_scene, "Compare", 20, TABLES, program)
