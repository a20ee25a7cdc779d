"""Density estimators."""

from uncertainty.density.kde import KDE
from uncertainty.density.knn import KNNDensity
from uncertainty.density.mixture import Mixture

__all__ = ["KDE", "KNNDensity", "Mixture"]
