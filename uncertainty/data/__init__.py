"""Where points come from: scenarios with a known truth, and tables."""

from uncertainty.data.builtin import DATASETS, load_dataset, whole_table
from uncertainty.data.dataset import Dataset
from uncertainty.data.planes import PLANES
from uncertainty.data.scenarios.components import Arc, Component, Polyline
from uncertainty.data.scenarios.file import SCENARIOS, load_scenario
from uncertainty.data.scenarios.scenario import Group, Scenario
from uncertainty.data.source import Source

__all__ = [
    "DATASETS",
    "PLANES",
    "SCENARIOS",
    "Arc",
    "Component",
    "Dataset",
    "Group",
    "Polyline",
    "Scenario",
    "Source",
    "load_dataset",
    "load_scenario",
    "whole_table",
]
