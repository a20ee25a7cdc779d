"""A network's posterior, as draws of its weights by Hamiltonian Monte Carlo."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import log_softmax

from uncertainty.arrays import LEAST_EXPONENT, Floats, Ints, softmax
from uncertainty.errors import InputError
from uncertainty.measures.predictions import ExactPredictions
from uncertainty.measures.probabilities import entropy, label_variance
from uncertainty.models.base import Member
from uncertainty.models.batched import SecondOrder
from uncertainty.models.networks import training
from uncertainty.models.networks.body import Array, Backpropagation, Body, Singles
from uncertainty.models.networks.hamiltonian import Chains, r_hat
from uncertainty.models.networks.losses import cross_entropy_slopes
from uncertainty.models.networks.members import FittedNetwork, pieces
from uncertainty.models.networks.scaling import Scaling

N_CHAINS, MOST_KEPT = 6, 80  # Of each chain.
STARTING_STEPS = 60  # Of Adam, which finds the posterior's bulk far sooner than the chains.
WARM_UP, MOST_DOUBLINGS = 40, 2
# The chains agree if R-hat is at most this much at this share of the points.
MOST_R_HAT, AGREEING_SHARE = 1.1, 0.9
# Chains that hardly leave similar starts predict alike too. The weights' length shows that.
MOST_R_HAT_OF_LENGTH = 1.3
N_WATCHED = 64
POINTS_AT_ONCE = 1024


class NetworkEnergy:
    """−ln posterior of all rows, in weights that are divided by their prior's deviations."""

    def __init__(self, body: Body, inputs: Singles, codes: Ints, n_chains: int) -> None:
        self._inputs, self._deviations = inputs, body.prior_deviations
        self._targets = codes == np.arange(body.n_classes)[:, None]
        self._weights = np.empty((n_chains, body.n_weights), inputs.dtype)
        self._passes = Backpropagation(body, self._weights, len(inputs))

    def __call__(self, positions: Array, with_level: bool) -> tuple[Array, Floats]:
        np.multiply(positions, self._deviations, out=self._weights)
        logits, level = self._passes.forward(self._inputs), np.empty(0)
        if with_level:
            level = np.square(positions).sum(axis=1, dtype=np.float64) / 2
            level -= log_softmax(logits.astype(np.float64), axis=1)[:, self._targets].sum(axis=1)
        gradient = self._passes.backward(cross_entropy_slopes(logits, self._targets))
        gradient *= self._deviations
        gradient += positions
        return gradient, level


@dataclass(frozen=True, eq=False)
class SampledPosterior(SecondOrder):
    """The ``networks`` are the draws of all chains, shuffled."""

    networks: tuple[FittedNetwork, ...]

    def expectations(self, X: Floats) -> Floats:
        """See `ExactPredictions`. They are over all draws, not only over the few members."""
        n_classes = self.networks[0].body.n_classes
        means = np.empty((n_classes + 2, len(X)))
        for piece in pieces(len(X), POINTS_AT_ONCE):
            logits = np.empty((len(self.networks), n_classes, len(X[piece])))
            FittedNetwork.write_points(self.networks, X[piece], logits)
            p = softmax(logits, axis=1).swapaxes(1, 2)
            means[:-2, piece] = np.maximum(p.mean(axis=0).T, np.exp(LEAST_EXPONENT))
            means[-2:, piece] = entropy(p).mean(axis=0), label_variance(p).mean(axis=0)
        return means

    def log_joint(self, X: Floats) -> Floats:
        return np.log(self.expectations(X)[:-2])

    def draws(self, seeds: Sequence[int]) -> list[Member]:
        if len(seeds) > len(self.networks):
            raise InputError(f"The sampler keeps {len(self.networks)} draws: use fewer members.")
        chosen = self.networks[: len(seeds)]
        return [ChainDraw(one.body, one.scaling, one.weights, self) for one in chosen]

    @classmethod
    def of(cls, body: Body, X: Floats, codes: Ints, n_draws: int, seed: int) -> Self:
        """The chains run twice as long until their predictions agree, or else it is refused."""
        scaling, rng = Scaling.of(X), np.random.default_rng(seed)
        inputs, seeds = scaling.training_inputs(X), rng.integers(2**31, size=N_CHAINS).tolist()
        each = np.tile(inputs, (N_CHAINS, 1, 1)), np.tile(codes, (N_CHAINS, 1))
        start = training.train(training.Objective(body, *each, seeds), STARTING_STEPS)
        energy = NetworkEnergy(body, inputs, codes, N_CHAINS)
        chains = Chains(energy, start / body.prior_deviations, rng)
        chains.warm_up(WARM_UP)
        # Training points, and the same twice as far out: a map shows what lies around them too.
        some = inputs[rng.permutation(len(inputs))[:N_WATCHED]].astype(np.float64)
        watched = np.vstack([some, some * np.append([2] * body.n_features, 1)])
        drawn = chains.draws(n_draws)
        for doubling in range(MOST_DOUBLINGS + 1):
            weights = (drawn * body.prior_deviations).astype(np.float64)
            logits = [body.logits(one, watched) for one in weights.reshape(-1, body.n_weights)]
            p = softmax(np.reshape(logits, (*weights.shape[:2], body.n_classes, -1)), axis=2)
            found = float(np.quantile(r_hat(p).max(axis=0), AGREEING_SHARE))
            of_length = float(r_hat(np.square(drawn).sum(axis=2)))
            if found <= MOST_R_HAT and of_length <= MOST_R_HAT_OF_LENGTH:
                spread = np.linspace(0, len(weights) - 1, min(len(weights), MOST_KEPT)).astype(int)
                kept = rng.permutation(np.vstack(weights[spread]))
                networks = (FittedNetwork(body, scaling, one) for one in kept)
                return cls(tuple(networks))
            if doubling < MOST_DOUBLINGS:
                drawn = np.concatenate([drawn, chains.draws(len(drawn))])
        raise InputError(
            f"The chains still disagree after {len(drawn)} draws each (R-hat "
            f"{max(found, of_length):.2f}), so the exact posterior is not known here: use fewer "
            "points, or a wider network, whose modes are better connected."
        )


@dataclass(frozen=True, eq=False)
class ChainDraw(FittedNetwork):
    posterior: SampledPosterior

    says = ExactPredictions

    def closed_form(self, X: Floats) -> Floats:
        return self.posterior.expectations(X)
