"""The credal measures at one point, straight from their definitions."""

from itertools import combinations

import numpy as np
from scipy.optimize import minimize, minimize_scalar
from scipy.stats import entropy


def upper_entropy(members):
    """A general optimizer over the mixing weights."""
    count = len(members)
    found = minimize(
        lambda weights: -entropy(np.maximum(weights, 0) @ members, base=2),
        np.full(count, 1 / count),
        method="SLSQP",
        bounds=[(0, 1)] * count,
        constraints={"type": "eq", "fun": lambda weights: weights.sum() - 1},
        options={"ftol": 1e-14, "maxiter": 500},
    )
    return -found.fun


def upper_entropy_on_edges(members):
    """The best mixture of two. With three classes it is the answer, unless that is uniform."""

    def best(one, other):
        def loss(share):
            return -entropy(share * one + (1 - share) * other, base=2)

        inside = minimize_scalar(loss, bounds=(0, 1), options={"xatol": 1e-13})
        return -min(inside.fun, loss(0), loss(1))

    return max(best(*pair) for pair in combinations(members, 2))


def generalized_hartley(members):
    def subsets(classes):
        return [part for n in range(1, len(classes) + 1) for part in combinations(classes, n)]

    def mass(whole):
        return sum(
            (-1) ** (len(whole) - len(part)) * members[:, part].sum(axis=1).min()
            for part in subsets(whole)
        )

    return sum(mass(whole) * np.log2(len(whole)) for whole in subsets(range(members.shape[1])))
