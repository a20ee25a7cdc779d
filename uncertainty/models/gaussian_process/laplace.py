"""Laplace's approximation for a softmax of linear functions with standard normal weights."""

from itertools import combinations_with_replacement

import numpy as np
from scipy.linalg import helmert
from scipy.optimize import minimize

from uncertainty.arrays import Floats, Ints, log_sum_exp, softmax

MOST_COUPLED_CLASSES = 5  # The joint covariance costs the cube of their number.


def are_coupled(n_classes: int) -> bool:
    """Whether the posterior keeps the covariance between classes."""
    return 2 <= n_classes <= MOST_COUPLED_CLASSES


def logit_mixing(n_classes: int) -> Floats:
    """From independent functions to logits, (classes, groups, functions in a group).

    The difference of any two logits gets the functions' own variance. Only differences matter,
    so coupled classes need one function fewer. Groups are independent in the posterior.
    """
    if are_coupled(n_classes):
        return np.asarray(helmert(n_classes).T[:, None, :] / 2**0.5)
    return np.asarray(np.eye(n_classes)[:, :, None] / 2**0.5)


def find_mode(features: Floats, codes: Ints, mixing: Floats) -> tuple[Floats, Floats]:
    """The most probable weights, (functions, features), and their p(k|x), (classes, points)."""
    mixing = mixing.reshape(len(mixing), -1)
    own = codes, np.arange(len(codes))

    def loss(flat: Floats) -> tuple[float, Floats]:
        logits = mixing @ (flat.reshape(-1, len(features)) @ features)
        logits -= log_sum_exp(logits.copy(), axis=0)
        errors = np.exp(logits)
        errors[own] -= 1
        return flat @ flat / 2 - logits[own].sum(), flat + (mixing.T @ errors @ features.T).ravel()

    start = np.zeros(mixing.shape[1] * len(features))
    # The curvature is at least 1, so the weights are no further from the mode than the gradient.
    options = {"gtol": 1e-4, "ftol": 0.0}
    best = minimize(loss, start, jac=True, method="L-BFGS-B", options=options)
    weights = best.x.reshape(-1, len(features))
    return weights, softmax(mixing @ (weights @ features), axis=0)


def covariance_root(features: Floats, p: Floats, mixing: Floats) -> Floats:
    """The symmetric root of one group's covariance. ``mixing`` is (classes, functions)."""
    size, count = len(features), mixing.shape[1]
    means = mixing.T @ p
    curvature = np.zeros((count, size, count, size))
    for j, i in combinations_with_replacement(range(count), 2):
        weights = (mixing[:, i] * mixing[:, j]) @ p - means[i] * means[j]
        curvature[i, :, j] = (features * weights) @ features.T
    values, vectors = np.linalg.eigh(curvature.reshape(count * size, -1), UPLO="L")
    vectors *= (1 + np.maximum(values, 0)) ** -0.25
    return np.asarray(vectors @ vectors.T)
