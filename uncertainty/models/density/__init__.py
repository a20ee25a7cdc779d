"""Density estimators."""

from uncertainty.models.density.kde.estimator import KDE
from uncertainty.models.density.knn.estimator import KNNDensity
from uncertainty.models.density.mixture.estimator import Mixture

__all__ = ["KDE", "KNNDensity", "Mixture"]
