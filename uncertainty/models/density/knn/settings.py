"""Nearest neighbors, as pages, links and commands offer them."""

from uncertainty.models.declaration import Estimator
from uncertainty.models.density.knn.estimator import KNNDensity
from uncertainty.models.generative import GenerativeClassifier
from uncertainty.settings import Count

NEIGHBORS = Count(
    "k", "Neighbors", "The density is judged by the distance to this many points.", 9, 1, 50
)
KNN = Estimator(
    "knn",
    "Nearest neighbors",
    (NEIGHBORS,),
    lambda values, _: GenerativeClassifier(KNNDensity(values["k"])),
    description="A class is dense where its nearest points are close.",
    group="Densities",
    place=40,
)
