"""Where points come from: scenarios with a known truth, and tables."""

from uncertainty.data.builtin import DATASETS, load_dataset
from uncertainty.data.dataset import Dataset
from uncertainty.data.scenario import Component, Group, Scenario
from uncertainty.data.scenario_file import SCENARIOS, load_scenario

Source = Scenario | Dataset

__all__ = [
    "DATASETS",
    "SCENARIOS",
    "Component",
    "Dataset",
    "Group",
    "Scenario",
    "Source",
    "load_dataset",
    "load_scenario",
]
