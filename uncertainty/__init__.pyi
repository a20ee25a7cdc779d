from . import measures, rejection
from .data import Arc, Component, Dataset, Group, Polyline, Scenario, load_dataset, load_scenario
from .data.csv_text import save_csv
from .data.grid import Grid
from .data.tables import read_table
from .data.true_curves import load_curve
from .ensemble import Ensemble, as_ensemble, fit_ensemble
from .ensemble.saved import from_predictions
from .errors import InputError
from .evaluation.benchmark.study import benchmark
from .evaluation.calibration.study import calibration_study
from .evaluation.conformal.cautious import CautiousClassifier
from .evaluation.drift import shift_study
from .evaluation.regression import fit_regression
from .evaluation.rejection.study import rejection_study
from .evaluation.scorecard import scorecard
from .figures.exports.notebook import explore
from .figures.plots.maps import plot_maps
from .figures.plots.rejection import plot_rejection
from .measures.catalog import MEASURES
from .models.auto import AutoClassifier
from .models.catalog import ESTIMATORS
from .models.density import KDE, KNNDensity, Mixture
from .models.gaussian import GaussianClassifier
from .models.gaussian_process.estimator import GaussianProcess
from .models.generative import GenerativeClassifier
from .models.networks import (
    DropoutNetwork,
    EvidentialNetwork,
    HamiltonianNetwork,
    HeteroscedasticNetwork,
    LaplaceNetwork,
    Network,
    PosteriorNetwork,
    PriorNetwork,
    VariationalNetwork,
)
from .models.projection import project
from .models.regressors.network import NetworkRegressor
from .models.regressors.polynomial import PolynomialRegressor
from .models.regressors.process import GaussianProcessRegressor
from .registering import register_estimator, register_measure

__version__: str

__all__ = [
    "ESTIMATORS",
    "KDE",
    "MEASURES",
    "Arc",
    "AutoClassifier",
    "CautiousClassifier",
    "Component",
    "Dataset",
    "DropoutNetwork",
    "Ensemble",
    "EvidentialNetwork",
    "GaussianClassifier",
    "GaussianProcess",
    "GaussianProcessRegressor",
    "GenerativeClassifier",
    "Grid",
    "Group",
    "HamiltonianNetwork",
    "HeteroscedasticNetwork",
    "InputError",
    "KNNDensity",
    "LaplaceNetwork",
    "Mixture",
    "Network",
    "NetworkRegressor",
    "Polyline",
    "PolynomialRegressor",
    "PosteriorNetwork",
    "PriorNetwork",
    "Scenario",
    "VariationalNetwork",
    "as_ensemble",
    "benchmark",
    "calibration_study",
    "explore",
    "fit_ensemble",
    "fit_regression",
    "from_predictions",
    "load_curve",
    "load_dataset",
    "load_scenario",
    "measures",
    "plot_maps",
    "plot_rejection",
    "project",
    "read_table",
    "register_estimator",
    "register_measure",
    "rejection",
    "rejection_study",
    "save_csv",
    "scorecard",
    "shift_study",
]
