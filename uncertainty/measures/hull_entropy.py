"""The greatest entropy over a convex hull, for many hulls at once.

With the members as rows of P, the best mixture is q = Pᵀw, normalized, where w ≥ 0 minimizes
Σ (q ln q − q). That has no constraint but the signs, and its gradient is P ln q. For any q, the
largest cross-entropy of a member with q bounds the answer from above, so each hull stops on proof.
"""

import numpy as np

from uncertainty.arrays import Floats, log_sum_exp
from uncertainty.measures.probabilities import entropy

TOLERANCE = 1e-10  # nats
MOST_STEPS = 200
# It keeps the logarithms finite, and changes no entropy by more than rounding does.
LEAST_PROBABILITY = 1e-30
TO_BOUNDARY = 0.995
CACHED_VALUES = 150_000


def greatest_entropy(p: Floats) -> Floats:
    """In bits, from (hulls, members, classes)."""
    if p.shape[-1] == 2:
        rarer = np.minimum(p.max(axis=1).min(axis=1), 0.5)
        mixed = entropy(np.stack([rarer, 1 - rarer], axis=-1))
        return np.asarray(np.maximum(mixed, entropy(p).max(axis=1)))
    bits = np.empty(len(p))
    size = max(1, CACHED_VALUES // (p.shape[1] * p.shape[2]))
    for start in range(0, len(p), size):
        bits[start : start + size] = _greatest(np.ascontiguousarray(p[start : start + size]))
    return bits


def _greatest(p: Floats) -> Floats:
    """On most of a map one member is the answer, and there is nothing to solve."""
    entropies = entropy(p)
    best = p[np.arange(len(p)), entropies.argmax(axis=1)]
    bits: Floats = np.maximum(entropies.max(axis=1), entropy(p.mean(axis=1)))
    trial = best + TOLERANCE / (10 * p.shape[-1])
    bounds = -_times(p, np.log(trial / trial.sum(axis=1, keepdims=True))).min(axis=1)
    if len(unsolved := np.flatnonzero(bounds - bits * np.log(2) > TOLERANCE)):
        members = np.maximum(p[unsolved], LEAST_PROBABILITY)
        members /= members.sum(axis=-1, keepdims=True)
        bits[unsolved] = np.maximum(bits[unsolved], entropy(_best_mixtures(members)))
    return bits


def _best_mixtures(p: Floats) -> Floats:
    """A primal-dual interior-point method. The slacks tend to the gradient, and w · slack to 0."""
    n_hulls, n_members, n_classes = p.shape
    mixtures, hulls = np.empty((n_hulls, n_classes)), np.arange(n_hulls)
    weights = np.full((n_hulls, n_members), n_classes / n_members)
    slacks, length = np.ones_like(weights), np.full((n_hulls, 1), 0.7)
    bound = np.full(n_hulls, np.inf)
    for _ in range(MOST_STEPS):
        q = _mixed(weights, p)
        gradient, total = _times(p, np.log(q)), q.sum(axis=1)
        bound = np.minimum(bound, np.log(total) - gradient.min(axis=1))
        going = bound - (np.log(total) - np.vecdot(weights, gradient) / total) > TOLERANCE
        if not going.all():
            mixtures[hulls] = q / total[:, None]
            if not going.any():
                return mixtures
            state = hulls, p, q, gradient, weights, slacks, length, bound
            hulls, p, q, gradient, weights, slacks, length, bound = (one[going] for one in state)
        # After a short step, aim for the middle of the feasible region rather than the optimum.
        target = np.vecdot(weights, slacks)[:, None] * np.maximum((1 - length) ** 2, 0.01)
        target = np.maximum(target, TOLERANCE / 10) / n_members
        *moves, shift = _newton_step(p, q, gradient, weights, slacks, target)
        # Among hundreds of members, rounding keeps q from settling. The step's aim is steadier.
        aimed = log_sum_exp(np.log(q) + shift, axis=1) - (slacks + moves[1]).min(axis=1)
        bound = np.minimum(bound, aimed)
        steepest = np.minimum(moves[0] / weights, moves[1] / slacks).min(axis=1, keepdims=True)
        length = TO_BOUNDARY / np.maximum(-steepest, TO_BOUNDARY)
        weights, slacks = weights + length * moves[0], slacks + length * moves[1]
    raise ArithmeticError("The upper entropy did not converge.")


def _newton_step(
    p: Floats, q: Floats, gradient: Floats, weights: Floats, slacks: Floats, target: Floats
) -> tuple[Floats, Floats, Floats]:
    """The moves of w, slack and ln q toward slack = gradient and w · slack = target."""
    ratios, centered = weights / slacks, target / slacks
    matrices = (p.swapaxes(1, 2) * ratios[:, None]) @ p
    np.einsum("hkk->hk", matrices)[:] += q
    pull = _mixed(centered - ratios * gradient, p)
    shift = np.asarray(np.linalg.solve(matrices, pull[..., None])[..., 0], np.float64)
    new_slacks = gradient + _times(p, shift)
    return centered - ratios * new_slacks, new_slacks - slacks, shift


def _times(p: Floats, per_class: Floats) -> Floats:
    return (p @ per_class[..., None])[..., 0]


def _mixed(weights: Floats, p: Floats) -> Floats:
    return (weights[:, None] @ p)[:, 0]
