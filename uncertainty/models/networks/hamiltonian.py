"""Hamiltonian Monte Carlo (Neal 1996), with all chains in one array."""

from collections.abc import Callable
from math import ceil

import numpy as np

from uncertainty.arrays import Floats
from uncertainty.models.networks.body import Array

# From positions, (chains, dimensions), to the gradient of the energy, and on request the energy.
Energy = Callable[[Array, bool], tuple[Array, Floats]]

ACCEPTANCE = 0.65
FIRST_STEP, MOST_LEAPFROGS = 0.02, 120
# A standard normal position is independent of its start after a quarter of a turn, π/2.
DURATION = 1.2
NEGLIGIBLE_VARIANCE = 1e-3  # Of a probability. Far in its tail, R-hat is mere noise.


class Chains:
    """They sample exp(−energy), in units in which the widest directions have a spread of 1."""

    def __init__(self, energy: Energy, start: Array, rng: np.random.Generator) -> None:
        self._energy, self._rng, self.step = energy, rng, FIRST_STEP
        self.positions = start.copy()
        gradient, self._level = energy(self.positions, True)
        self._gradient = gradient.copy()

    def _move(self, duration: float) -> float:
        """One trajectory for each chain, and the mean chance of its being accepted."""
        rng, kind = self._rng, self.positions.dtype
        count = min(ceil(duration / self.step), MOST_LEAPFROGS)
        # Steps of one length would bring some directions back to where they began.
        step = (self.step * rng.uniform(0.7, 1.3, (len(self.positions), 1))).astype(kind)
        positions, momenta = self.positions.copy(), rng.standard_normal(self.positions.shape, kind)
        before = self._level + _kinetic(momenta)
        with np.errstate(over="ignore", invalid="ignore"):  # Such a trajectory is rejected.
            momenta -= step / 2 * self._gradient
            for left in range(count - 1, -1, -1):
                positions += step * momenta
                gradient, level = self._energy(positions, not left)
                momenta -= (step if left else step / 2) * gradient
            chances = np.nan_to_num(np.exp(np.minimum(before - level - _kinetic(momenta), 0)))
        moved = rng.random(len(chances)) < chances
        self.positions[moved], self._gradient[moved] = positions[moved], gradient[moved]
        self._level[moved] = level[moved]
        return float(chances.mean())

    def warm_up(self, count: int) -> None:
        """Tune the step. Draws from this time are not kept, since the tuning would bias them."""
        steps = []
        for done in range(count):
            accepted = self._move(DURATION * min(1, 3 * (done + 1) / count))
            self.step *= np.exp((accepted - ACCEPTANCE) * max(0.5, 2 * 0.8**done))
            self.step = min(self.step, DURATION / 3)
            steps.append(self.step)
        self.step = float(np.exp(np.log(steps[count // 2 :]).mean()))

    def draws(self, count: int) -> Array:
        """(count, chains, dimensions)."""
        drawn = np.empty((count, *self.positions.shape), self.positions.dtype)
        for own in drawn:
            self._move(DURATION)
            own[:] = self.positions
        return drawn


def _kinetic(momenta: Array) -> Floats:
    return np.asarray(np.square(momenta).sum(axis=1, dtype=np.float64) / 2)


def r_hat(values: Floats) -> Floats:
    """Gelman and Rubin's split R-hat of (draws, chains, ...). It is near 1 if chains agree."""
    half = len(values) // 2
    halves = np.concatenate([values[:half], values[half : 2 * half]], axis=1)
    within = halves.var(axis=0, ddof=1).mean(axis=0)
    overall = (half - 1) / half * within + halves.mean(axis=0).var(axis=0, ddof=1)
    return np.asarray(np.sqrt((overall + NEGLIGIBLE_VARIANCE) / (within + NEGLIGIBLE_VARIANCE)))
