"""The body that all networks share: two hidden layers of ReLUs, forward and backward.

A network's weights are one flat vector. A layer is a matrix whose last column is the bias, and
its input ends in a row of ones, so that it takes one product.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from uncertainty.arrays import Floats

Singles = NDArray[np.float32]
Array = NDArray[Any]  # Of either precision.

HIDDEN_LAYERS = 2
# The length of a first-layer unit's weights at the start, and how far out its kink may lie.
FIRST_SLOPE, KINK_REACH = 1.5, 1.5
PRIOR_GAIN, PRIOR_BIAS = 2.5, 1.5


@dataclass(frozen=True)
class Body:
    """The sizes of a network."""

    n_features: int
    width: int
    n_classes: int
    n_outputs: int = 0  # By default, a logit for each class.

    def __post_init__(self) -> None:
        object.__setattr__(self, "n_outputs", self.n_outputs or self.n_classes)

    @property
    def shapes(self) -> list[tuple[int, int]]:
        width = self.width
        return [(width, self.n_features + 1), (width, width + 1), (self.n_outputs, width + 1)]

    @property
    def n_weights(self) -> int:
        return sum(rows * columns for rows, columns in self.shapes)

    def layers(self, weights: Array) -> list[Array]:
        """Views of ``weights``, (..., n_weights), as each layer's (..., outputs, inputs + 1)."""
        layers, start = [], 0
        for rows, columns in self.shapes:
            own = weights[..., start : (start := start + rows * columns)]
            layers.append(own.reshape(*weights.shape[:-1], rows, columns, copy=False))
        return layers

    @cached_property
    def prior_deviations(self) -> Singles:
        """Of each weight's Gaussian prior. Over the root of the fan-in, width hardly counts."""
        deviations = np.full(self.n_weights, PRIOR_BIAS, np.float32)
        for layer in self.layers(deviations):
            layer[:, :-1] = PRIOR_GAIN / (layer.shape[1] - 1) ** 0.5
        return deviations

    def initial_weights(self, rng: np.random.Generator) -> Singles:
        """He's, but with the first layer's kinks spread over the data, not all through its mean."""
        weights = rng.standard_normal(self.n_weights, dtype=np.float32)
        first, second, last = self.layers(weights)
        first *= FIRST_SLOPE / self.n_features**0.5
        first[:, -1] = FIRST_SLOPE * rng.uniform(-KINK_REACH, KINK_REACH, self.width)
        second *= (2 / self.width) ** 0.5
        last *= 0.1 / self.width**0.5
        return weights

    def logits(self, weights: Floats, inputs: Floats) -> Floats:
        """One network's outputs, (classes, points), at ``inputs``, (points, features + 1)."""
        *hidden_layers, last = self.layers(weights)
        signal = inputs.T
        for layer in hidden_layers:
            hidden = np.empty((self.width + 1, len(inputs)))
            hidden[-1] = 1
            np.matmul(layer, signal, out=hidden[:-1])
            signal = np.maximum(hidden, np.zeros(len(inputs)), out=hidden)
        return np.asarray(last @ signal)


class Backpropagation:
    """Passes through many networks at once, in buffers that every step reuses."""

    def __init__(self, body: Body, weights: Singles, n_points: int) -> None:
        """``weights``, (networks, n_weights), may be changed in place between passes."""
        shape = len(weights), body.width + 1, n_points
        self._layers = body.layers(weights)
        self._gradient = np.empty_like(weights)
        self._layer_gradients = body.layers(self._gradient)
        self._hidden = [np.ones(shape, weights.dtype) for _ in range(HIDDEN_LAYERS)]
        self._zeros = np.zeros(shape[1:], weights.dtype)  # NumPy is slower against a scalar.
        self._active = np.empty(shape, np.bool_)

    def forward(self, inputs: Singles, masks: Sequence[Singles] | Singles = ()) -> Singles:
        """Logits, (networks, classes, points), at ``inputs``, (networks, points, features + 1).

        Each hidden layer's output is multiplied by its mask, (networks, width, points), if any.
        """
        self._inputs, self._masks = inputs, masks
        signal = inputs.mT
        for depth, hidden in enumerate(self._hidden):
            np.matmul(self._layers[depth], signal, out=hidden[:, :-1])
            signal = np.maximum(hidden, self._zeros, out=hidden)
            if len(masks):
                hidden[:, :-1] *= masks[depth]
        return np.asarray(self._layers[-1] @ signal)

    def backward(self, slopes: Singles) -> Singles:
        """The weights' gradient, from that of the last pass's logits. It spends that pass."""
        for depth in range(HIDDEN_LAYERS, 0, -1):
            hidden = self._hidden[depth - 1]
            np.matmul(slopes, hidden.mT, out=self._layer_gradients[depth])
            np.greater(hidden, 0, out=self._active)
            # The activations are done with, and their memory is in the cache.
            slopes = np.matmul(self._layers[depth][:, :, :-1].mT, slopes, out=hidden[:, :-1])
            hidden *= self._active
            if len(self._masks):
                slopes *= self._masks[depth - 1]
        np.matmul(slopes, self._inputs, out=self._layer_gradients[0])
        return self._gradient
