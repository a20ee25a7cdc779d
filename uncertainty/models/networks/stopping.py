"""Early stopping: a trial on most rows shows when a network starts to learn them by heart."""

import numpy as np

from uncertainty.arrays import Bools, Floats
from uncertainty.data.splitter import Splitter
from uncertainty.models.networks.body import Array

WATCHED_SHARE = 0.2
FIRST_LOOK = 4


def looks(n_steps: int) -> list[int]:
    """The steps at which training may end. Each is twice the one before."""
    halves = (n_steps >> k for k in range(n_steps.bit_length(), 0, -1))
    return [*(step for step in halves if step >= FIRST_LOOK), n_steps]


def watched_rows(X: Floats, targets: Array, seed: int) -> Bools:
    """A bootstrap sample has copies, which must stay on one side."""
    copies = np.unique(X, axis=0, return_inverse=True)[1]
    strata = np.zeros(len(X), np.intp) if targets.dtype.kind == "f" else targets
    return Splitter(strata, copies).aside(WATCHED_SHARE, np.random.default_rng(seed))


def last_good_look(losses: Floats) -> int:
    """The last within a standard error of the best, from (looks, rows). Few rows prove little."""
    if losses.shape[1] < 2:
        return len(losses) - 1
    excess = losses - losses[losses.mean(axis=1).argmin()]
    error = excess.std(axis=1, ddof=1) / excess.shape[1] ** 0.5
    return int(np.flatnonzero(excess.mean(axis=1) <= error)[-1])
