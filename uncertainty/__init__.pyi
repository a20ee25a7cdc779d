from . import measures, rejection
from .classifiers import (
    CautiousClassifier,
    GaussianClassifier,
    GaussianProcess,
    GenerativeClassifier,
)
from .csv_text import save_csv
from .data import (
    Arc,
    Component,
    Dataset,
    Group,
    Polyline,
    Scenario,
    load_dataset,
    load_scenario,
    project,
)
from .data.tables import read_table
from .density import KDE, KNNDensity, Mixture
from .ensemble import Ensemble, as_ensemble, fit_ensemble
from .errors import InputError
from .exports.notebook import explore
from .grid import Grid
from .networks import DropoutNetwork, EvidentialNetwork, Network, PriorNetwork, VariationalNetwork
from .plots.maps import plot_maps
from .plots.rejection import plot_rejection
from .studies.calibration.study import calibration_study
from .studies.rejection.study import rejection_study
from .studies.scorecard import scorecard

__version__: str

__all__ = [
    "KDE",
    "Arc",
    "CautiousClassifier",
    "Component",
    "Dataset",
    "DropoutNetwork",
    "Ensemble",
    "EvidentialNetwork",
    "GaussianClassifier",
    "GaussianProcess",
    "GenerativeClassifier",
    "Grid",
    "Group",
    "InputError",
    "KNNDensity",
    "Mixture",
    "Network",
    "Polyline",
    "PriorNetwork",
    "Scenario",
    "VariationalNetwork",
    "as_ensemble",
    "calibration_study",
    "explore",
    "fit_ensemble",
    "load_dataset",
    "load_scenario",
    "measures",
    "plot_maps",
    "plot_rejection",
    "project",
    "read_table",
    "rejection",
    "rejection_study",
    "save_csv",
    "scorecard",
]
