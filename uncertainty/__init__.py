"""Uncertainty Maps: see what a classifier does not know."""

from uncertainty import measures, rejection
from uncertainty.classifiers import CautiousClassifier, GaussianClassifier, GenerativeClassifier
from uncertainty.data import (
    Component,
    Dataset,
    Group,
    Scenario,
    load_dataset,
    load_scenario,
    project,
    read_table,
)
from uncertainty.density import KDE, KNNDensity, Mixture
from uncertainty.ensemble import Ensemble, fit_ensemble
from uncertainty.errors import InputError
from uncertainty.figures.notebook import plot_maps
from uncertainty.grid import Grid
from uncertainty.studies.calibration_table import calibration_study
from uncertainty.studies.rejection import rejection_study

__all__ = [
    "KDE",
    "CautiousClassifier",
    "Component",
    "Dataset",
    "Ensemble",
    "GaussianClassifier",
    "GenerativeClassifier",
    "Grid",
    "Group",
    "InputError",
    "KNNDensity",
    "Mixture",
    "Scenario",
    "calibration_study",
    "fit_ensemble",
    "load_dataset",
    "load_scenario",
    "measures",
    "plot_maps",
    "project",
    "read_table",
    "rejection",
    "rejection_study",
]
