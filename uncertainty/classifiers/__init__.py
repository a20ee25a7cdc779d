"""From densities to class probabilities and sets."""

from uncertainty.classifiers.cautious import CautiousClassifier
from uncertainty.classifiers.gaussian import GaussianClassifier
from uncertainty.classifiers.generative import GenerativeClassifier

__all__ = ["CautiousClassifier", "GaussianClassifier", "GenerativeClassifier"]
