"""Proper scores on held-out points, and what it takes to tell a lead from luck."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import inf, nan

import numpy as np
from scipy.special import stdtrit

from uncertainty.arrays import Bools, Floats, Ints, label_positions
from uncertainty.ensemble import Ensemble, HeldOut
from uncertainty.evaluation.calibration.scores import brier_score, log_loss

LEVEL = 0.05
N_PARTS = 10


def critical_ratio(count: int) -> float:
    """How many standard errors a mean of ``count`` paired differences needs in a t-test."""
    return float(stdtrit(count - 1, 1 - LEVEL / 2)) if count > 1 else inf


@dataclass(frozen=True)
class LabeledProbabilities:
    """The prediction at each held-out point, and the label's position among the classes.

    A class that occurs only at test time has −1. It is left out of the proper scores, where it
    would cost every model the same and drown the rest.
    """

    p: Floats
    codes: Ints
    rows: Ints | None = None  # Their places in a table.

    @classmethod
    def of(cls, ensemble: Ensemble, held: HeldOut) -> "LabeledProbabilities":
        return cls(held.scores.probabilities, label_positions(held.y, ensemble.classes), held.rows)

    def __getitem__(self, chosen: Bools) -> "LabeledProbabilities":
        return LabeledProbabilities(self.p[chosen], self.codes[chosen])

    @property
    def log_loss(self) -> float:
        known = self[self.codes >= 0]
        return log_loss(known.p, known.codes) if len(known.p) else nan

    @property
    def brier(self) -> float:
        known = self[self.codes >= 0]
        return brier_score(known.p, known.codes) if len(known.p) else nan


def parts_of(ensemble: Ensemble, answers: LabeledProbabilities) -> Iterator[tuple[int, Bools]]:
    """Random parts of the held-out points, the same for every model. Groups stay whole."""
    table = ensemble.source.dataset
    units = table.splitter.units if table else np.arange(len(answers.p))
    parts = np.random.default_rng(0).permutation(units.max() + 1)[units] % N_PARTS
    parts = parts if answers.rows is None else parts[answers.rows]
    return ((part, parts == part) for part in np.unique(parts).tolist())
