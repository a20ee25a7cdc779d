"""From densities to class probabilities and sets."""

from uncertainty.classifiers.cautious import CautiousClassifier
from uncertainty.classifiers.gaussian import GaussianClassifier
from uncertainty.classifiers.gaussian_process.estimator import GaussianProcess
from uncertainty.classifiers.generative import GenerativeClassifier

__all__ = ["CautiousClassifier", "GaussianClassifier", "GaussianProcess", "GenerativeClassifier"]
