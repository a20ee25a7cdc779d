"""The mixture, as pages, links and commands offer it."""

from dataclasses import replace
from functools import partial
from math import inf

from sklearn.base import BaseEstimator

from uncertainty.data import Source
from uncertainty.models.declaration import Estimator, Values
from uncertainty.models.density.capacity import MOST_FEATURES_ALWAYS_CARRIED
from uncertainty.models.density.mixture.estimator import Mixture
from uncertainty.models.gaussian import COVARIANCE, CRITERION, GaussianClassifier
from uncertainty.models.generative import GenerativeClassifier
from uncertainty.settings import Choice

MIXTURE_COVARIANCE = replace(
    COVARIANCE,
    default="usual",
    options={"usual": "Each its own, if rows allow", **COVARIANCE.options},
)
COMPONENTS = Choice(
    "components",
    "Components per class",
    "How many Gaussians make up each class: the true counts, as far as there are five points for "
    "each; tables, curves and noisy labels have no true counts, so they get automatic ones.",
    "true",
    {"true": "True, if known", "auto": "Automatic"} | {str(n): str(n) for n in range(1, 10)},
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


MIXTURE = Estimator(
    "mixture",
    "Gaussian mixture",
    (COMPONENTS, MIXTURE_COVARIANCE, CRITERION),
    _mixture,
    description="A few bell shapes for each class.",
    group="Densities",
    place=10,
)
