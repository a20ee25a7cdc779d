"""One trainer for all networks: Adam on small batches, for many networks at once."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from math import prod

import numpy as np

from uncertainty.arrays import Ints
from uncertainty.models.networks.body import HIDDEN_LAYERS, Array, Backpropagation, Body, Singles
from uncertainty.models.networks.losses import cross_entropy_slopes, dirichlet_slopes

BATCH = 128
RATE = 0.02  # At the first step. It falls in a line to 0.
MOMENTUM, SQUARES_MOMENTUM, EPSILON = 0.9, 0.99, 1e-8
WEIGHT_DECAY = 1e-4
INITIAL_LOG_DEVIATION = -4.0
N_MADE_UP = 128
MADE_UP_REACH = 1.0, 5.0  # Times the data's extent.
NUMBERS_AT_ONCE = 2**14  # That a generator is asked for.

Generators = Sequence[np.random.Generator]


class Objective:
    """Mean cross-entropy with weight decay. Subclasses change the loss, or add noise."""

    decay: float | Singles = WEIGHT_DECAY
    n_points = BATCH

    def __init__(self, body: Body, inputs: Singles, codes: Array, seeds: Sequence[int]) -> None:
        """``inputs`` are (networks, points, features + 1), and ``codes`` (networks, points)."""
        streams = (np.random.default_rng(seed).spawn(3) for seed in seeds)
        for_weights, for_batches, self._for_noise = zip(*streams, strict=True)
        self.weights = np.array([body.initial_weights(rng) for rng in for_weights])
        self.parameters = self.weights  # What Adam moves.
        self.batches = batches(inputs, codes, body.n_classes, for_batches)
        self._passes = Backpropagation(body, self.weights, self.n_points)

    def use_prior(self, body: Body, n: int) -> None:
        """Make it minus the log-posterior per training point, under the body's prior."""
        self.decay = body.prior_deviations**-2 / np.float32(n)

    def gradient(self) -> Singles:
        """In the parameters, on the next batch."""
        return self._gradient(*next(self.batches))

    def _gradient(
        self, inputs: Singles, targets: Array, masks: Sequence[Singles] | Singles = ()
    ) -> Singles:
        slopes = self._slopes(self._passes.forward(inputs, masks), targets)
        slopes /= BATCH
        gradient = self._passes.backward(slopes)
        gradient += self.decay * self.weights
        return gradient

    def _slopes(self, logits: Singles, targets: Array) -> Singles:
        return cross_entropy_slopes(logits, targets)


class DropoutObjective(Objective):
    """Each point of each batch loses its own hidden units."""

    def __init__(
        self, body: Body, inputs: Singles, codes: Ints, seeds: Sequence[int], dropout: float
    ) -> None:
        super().__init__(body, inputs, codes, seeds)
        uniforms = noise(self._for_noise, (HIDDEN_LAYERS, body.width, BATCH), uniform)
        self.masks = (dropout_mask(own, dropout).swapaxes(0, 1) for own in uniforms)

    def gradient(self) -> Singles:
        return self._gradient(*next(self.batches), next(self.masks))


class VariationalObjective(Objective):
    """Minus the ELBO per training point, from one draw of the weights a step.

    The parameters are (networks, 2, n_weights): the weights' means and log standard deviations.
    """

    decay = 0.0  # The prior does that.
    _precision: float | Singles = 1.0

    def __init__(self, body: Body, inputs: Singles, codes: Ints, seeds: Sequence[int]) -> None:
        super().__init__(body, inputs, codes, seeds)
        log_deviations = np.full_like(self.weights, INITIAL_LOG_DEVIATION)
        self.parameters = np.stack([self.weights, log_deviations], axis=1)
        self.normals = noise(self._for_noise, (body.n_weights,), normal)
        self._n = codes.shape[1]

    def use_prior(self, body: Body, n: int) -> None:
        self._precision = body.prior_deviations**-2

    def gradient(self) -> Singles:
        means, deviations = self.parameters[:, 0], np.exp(self.parameters[:, 1])
        offsets = deviations * next(self.normals)
        np.add(means, offsets, out=self.weights)
        of_draw = super().gradient()
        of_means = of_draw + self._precision * means / self._n
        of_log_deviations = of_draw * offsets + (self._precision * deviations**2 - 1) / self._n
        return np.stack([of_means, of_log_deviations], axis=1)


class EvidentialObjective(Objective):
    """The expected loss under Dir(α), and a penalty for leaving the flat Dirichlet."""

    def __init__(
        self,
        body: Body,
        inputs: Singles,
        codes: Ints,
        seeds: Sequence[int],
        loss: str,
        penalty: float,
    ) -> None:
        super().__init__(body, inputs, codes, seeds)
        self._loss, self._penalty = loss, penalty

    def _slopes(self, logits: Singles, targets: Array) -> Singles:
        return dirichlet_slopes(logits, targets, self._loss, self._penalty)


class PriorObjective(EvidentialObjective):
    """Each batch ends in made-up points, which have the penalty and no label."""

    n_points = BATCH + N_MADE_UP

    def __init__(
        self, body: Body, inputs: Singles, codes: Ints, seeds: Sequence[int], penalty: float
    ) -> None:
        super().__init__(body, inputs, codes, seeds, "cross-entropy", penalty)
        self.batches = (
            (np.concatenate([rows, made_up], axis=1), targets)
            for (rows, targets), made_up in zip(
                self.batches, made_up_points(inputs, self._for_noise), strict=True
            )
        )


def train(objective: Objective, n_steps: int, ends: Ints | None = None) -> Singles:
    """The parameters after ``n_steps`` of Adam, or for each network at its step in ``ends``."""
    ends = np.full(len(objective.parameters), n_steps) if ends is None else ends
    trained, distinct = np.empty_like(objective.parameters), set(ends.tolist())
    for step in islice(descend(objective, n_steps), ends.max()):
        if step in distinct:
            trained[ends == step] = objective.parameters[ends == step]
    return trained


def descend(objective: Objective, n_steps: int) -> Iterator[int]:
    """Move the objective's parameters by Adam, and count the steps."""
    parameters = objective.parameters
    # Sums, not means, of the fading gradients and squares: that saves two passes.
    total, squares, move = (np.zeros_like(parameters) for _ in range(3))
    for step in range(1, n_steps + 1):
        gradient = objective.gradient()
        total *= MOMENTUM
        total += gradient
        squares *= SQUARES_MOMENTUM
        squares += np.square(gradient, out=gradient)
        to_mean = (1 - MOMENTUM) / (1 - MOMENTUM**step)
        to_root = ((1 - SQUARES_MOMENTUM) / (1 - SQUARES_MOMENTUM**step)) ** 0.5
        np.sqrt(squares, out=move)
        move += EPSILON / to_root
        np.divide(total, move, out=move)
        move *= RATE * (1 - (step - 1) / n_steps) * to_mean / to_root
        parameters -= move
        yield step


def batches(
    inputs: Singles, codes: Array, n_classes: int, rngs: Generators
) -> Iterator[tuple[Singles, Array]]:
    """Inputs, (networks, BATCH, features + 1), and one-hot targets, (networks, classes, BATCH).

    Amounts in place of ``codes`` are targets as they are.
    A batch has a row from each of BATCH equal stretches of the set. So it has nearly all of a
    small set, and the random numbers do not depend on the set's size.
    """
    n_networks, n = codes.shape
    rows, firsts = inputs.reshape(n_networks * n, -1), n * np.arange(n_networks)[:, None]
    all_codes, classes = codes.ravel(), np.arange(n_classes)[:, None]
    stretches = np.arange(BATCH, dtype=np.float64)
    for uniforms in noise(rngs, (BATCH,), uniform):
        picks = ((stretches + uniforms) * (n / BATCH)).astype(np.intp) + firsts
        own = all_codes.take(picks)[:, None]
        yield rows.take(picks, axis=0), own if own.dtype.kind == "f" else own == classes


def made_up_points(inputs: Singles, rngs: Generators) -> Iterator[Singles]:
    """Uniform in boxes around the data, from its own to one that takes in the wide view."""
    low, high = inputs.min(axis=1, keepdims=True), inputs.max(axis=1, keepdims=True)
    center, extent = (low + high) / 2, high - low
    least, most = MADE_UP_REACH
    for uniforms in noise(rngs, (N_MADE_UP, inputs.shape[2]), uniform):
        # The column of ones has no extent, so its number is free to choose the box.
        reach = least + (most - least) * uniforms[..., -1:]
        yield center + (uniforms - 0.5) * reach * extent


def dropout_mask(uniforms: Array, dropout: float) -> Array:
    """0 for a dropped unit, and for a kept one the factor that keeps the mean."""
    return np.asarray((uniforms >= dropout) * uniforms.dtype.type(1 / (1 - dropout)))


def noise(
    rngs: Generators, shape: tuple[int, ...], fill: Callable[[np.random.Generator, Singles], object]
) -> Iterator[Singles]:
    """Each step's random numbers, (networks, *shape). Every network has its own generator."""
    n_steps = max(1, NUMBERS_AT_ONCE // prod(shape))
    while True:
        block = np.empty((len(rngs), n_steps, *shape), np.float32)
        for rng, own in zip(rngs, block, strict=True):
            fill(rng, own)
        yield from block.swapaxes(0, 1)


def uniform(rng: np.random.Generator, out: Singles) -> None:
    rng.random(dtype=np.float32, out=out)


def normal(rng: np.random.Generator, out: Singles) -> None:
    rng.standard_normal(dtype=np.float32, out=out)
