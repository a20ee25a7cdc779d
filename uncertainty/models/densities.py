"""Classifiers that estimate each class's density."""

from dataclasses import replace
from functools import partial
from math import inf

from sklearn.base import BaseEstimator

from uncertainty.data import Source
from uncertainty.models.declaration import Estimator, Values
from uncertainty.models.density import KDE, KNNDensity, Mixture
from uncertainty.models.density.capacity import MOST_FEATURES_ALWAYS_CARRIED
from uncertainty.models.density.mixture.covariance import MODELS
from uncertainty.models.gaussian import GaussianClassifier
from uncertainty.models.generative import GenerativeClassifier
from uncertainty.settings import Choice, Count, Number

_PLAIN_COVARIANCES = {
    "VVV": "Each its own (QDA)",
    "EEE": "One for all (LDA)",
    "VVI": "Diagonal",
    "auto": "Automatic",
}
COVARIANCE = Choice(
    "covariance",
    "Covariance",
    "How freely the Gaussians may differ in volume, shape and orientation.",
    "VVV",
    _PLAIN_COVARIANCES,
    {model: model for model in MODELS if model not in _PLAIN_COVARIANCES},
)
MIXTURE_COVARIANCE = replace(
    COVARIANCE,
    default="usual",
    options={"usual": "Each its own, if rows allow"} | _PLAIN_COVARIANCES,
)
COMPONENTS = Choice(
    "components",
    "Components per class",
    "How many Gaussians make up each class: the true counts, as far as there are five points for "
    "each; tables, curves and noisy labels have no true counts, so they get automatic ones.",
    "true",
    {"true": "True, if known", "auto": "Automatic"} | {str(n): str(n) for n in range(1, 10)},
)
CRITERION = Choice(
    "criterion",
    "Automatic choice by",
    "BIC rewards fit and charges for parameters; ICL also charges for overlapping components.",
    "bic",
    {"bic": "BIC", "icl": "ICL"},
    compact=True,
)
WIDTH = Choice(
    "width",
    "Bandwidth as",
    "Cross-validation (CV) picks the width that best predicts each point from the others; the rule "
    "suits one round cluster and blurs other shapes, and a number is the same at every size.",
    "cv",
    {"cv": "CV", "rule": "Rule", "number": "Number"},
    compact=True,
)
SCALE = Number(
    "scale",
    "Multiple of the rule",
    "Below 1 the density follows single points; above 1 it blurs the classes together.",
    1.0,
    (0.1, 0.15, 0.2, 0.3, 0.5, 0.7, 1.0, 1.5, 2.0, 3.0, 5.0),
    only_if=("width", "rule"),
)
BANDWIDTH = Number(
    "bandwidth",
    "Bandwidth",
    "The width of the kernel on each point, in the axes' units or, for a table, in spreads.",
    0.5,
    (0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7, 1.0, 1.5, 2.0, 3.0, 5.0),
    only_if=("width", "number"),
)
KERNEL = Choice(
    "kernel",
    "Kernel",
    "Student's t has heavier tails than the Gaussian, so it is less sure far from the data.",
    "gaussian",
    {"gaussian": "Gaussian", "t7": "Student's t (7)"},
)
ADAPTIVE = Number(
    "adaptive",
    "Adaptivity",
    "How much wider the kernels get where points are scarce; 0 is a fixed bandwidth.",
    0.8,
    tuple(tenths / 10 for tenths in range(11)),
)
NEIGHBORS = Count(
    "k", "Neighbors", "The density is judged by the distance to this many points.", 9, 1, 50
)


def _mixture(values: Values, source: Source) -> BaseEstimator:
    components, is_usual = values["components"], values["covariance"] == "usual"
    covariance = "VVV" if is_usual else values["covariance"]
    mixture = partial(Mixture, covariance=covariance, criterion=values["criterion"])
    if components == "true" and (counts := source.truth and source.truth.true_components):
        return GenerativeClassifier({name: mixture(n, at_most=True) for name, n in counts.items()})
    if components == "true" and is_usual and _is_wide(source):
        return GaussianClassifier("auto", criterion=values["criterion"])
    return GenerativeClassifier(mixture(int(components) if components.isdecimal() else "auto"))


def _is_wide(source: Source) -> bool:
    """No more rows than features: the default's full covariances would be sure and wrong."""
    d = len(source.feature_names)
    return d > MOST_FEATURES_ALWAYS_CARRIED and d >= (source.n_rows or inf)


def _kde(values: Values, _: Source) -> BaseEstimator:
    return GenerativeClassifier(
        KDE(
            values.get("bandwidth", "cv" if values["width"] == "cv" else "normal"),
            scale=values.get("scale", 1.0),
            adaptive=values.get("adaptive", 0.0),
            kernel=values["kernel"],
        )
    )


def _gaussian(values: Values, _: Source) -> BaseEstimator:
    return GaussianClassifier(values["covariance"], criterion=values["criterion"])


_density = partial(Estimator, group="Densities")

DECLARED = (
    _density(
        "mixture",
        "Gaussian mixture",
        (COMPONENTS, MIXTURE_COVARIANCE, CRITERION),
        _mixture,
        description="A few bell shapes for each class.",
    ),
    _density(
        "kde",
        "Fixed KDE",
        (WIDTH, SCALE, BANDWIDTH, KERNEL),
        _kde,
        prominent=3,
        description="A bump of the same width on every point.",
    ),
    _density(
        "adaptive-kde",
        "Adaptive KDE",
        (WIDTH, SCALE, BANDWIDTH, ADAPTIVE, KERNEL),
        _kde,
        prominent=3,
        description="A bump on every point, wider where points are scarce.",
    ),
    _density(
        "knn",
        "Nearest neighbors",
        (NEIGHBORS,),
        lambda values, _: GenerativeClassifier(KNNDensity(values["k"])),
        description="A class is dense where its nearest points are close.",
    ),
    _density(
        "gaussian",
        "One Gaussian per class",
        (COVARIANCE, CRITERION),
        _gaussian,
        description="Discriminant analysis: LDA, QDA and their kin.",
    ),
)
