"""Registers the Compare page. Explore's lesson quantities serve it too."""

from uncertainty.views.compare.scene import compare_scene
from uncertainty.views.compare.settings import CompareSettings
from uncertainty.views.compare.tables import TABLES, program
from uncertainty.views.view import View

COMPARE = View("compare", CompareSettings, compare_scene, "Compare", 20, TABLES, program)
