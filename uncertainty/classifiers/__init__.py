"""From densities to class probabilities and sets."""

from uncertainty.classifiers.generative import GenerativeClassifier

__all__ = ["GenerativeClassifier"]
