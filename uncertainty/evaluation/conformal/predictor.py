"""Rank points among calibration points. Log-weights are (classes, points), as from `log_joint`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from uncertainty.arrays import Floats, Ints, log_odds, softmax
from uncertainty.data.splitter import Splitter
from uncertainty.errors import one_of
from uncertainty.evaluation.conformal.p_values import p_values, scarce_calibration_notes
from uncertainty.evaluation.conformal.pooled import MEDIAN_LOT, POOLED, pooled_scores
from uncertainty.evaluation.conformal.shift import ShiftTest, shift_test, tally
from uncertainty.measures.probabilities import entropy

RULES = ("density", "aleatoric", "both")
ALEATORIC_MEASURES = ("entropy", "rescaled_error")
# One row can score differently in its last digits from batch to batch, or on a fast path. Were
# that to break a tie, a value that a class repeats could be rejected whole.
TIE_TOLERANCE = 1e-9


class ClassScores(NamedTuple):
    """What a model says of some points. ``log_density`` may be off by a constant for each class."""

    log_joint: Floats
    log_density: Floats
    lots: Floats | None = None  # For APS and RAPS. A place without one gets its median set.

    @property
    def probabilities(self) -> Floats:
        """(points, classes)."""
        return softmax(self.log_joint, axis=0).T


@dataclass(frozen=True, eq=False)
class ConformalPredictor:
    """Labeled points that the model was not fitted on, as the model sees them.

    A class's score is ranked among that class's points, or if the sets are pooled, among all.
    """

    known: ClassScores
    codes: Ints
    conformity: str
    has_density: bool = True  # Or a stand-in for it.
    step: float = 1.0  # How many rows count as one, here and among new rows.

    def thinned(self, splitter: Splitter) -> "ConformalPredictor":
        """With about one point from each group or stretch of time, as the guarantee needs."""
        if splitter.is_independent or not len(self.codes):
            return self
        own = np.arange(len(self.codes)), self.codes
        series = [self.p_values(self.known)[own]]
        if self.conformity != "combined":  # The alarm may rank by density, which can remember more.
            series.append(
                (self.by_density if self.has_density else self.by_probability)(self.known)[own]
            )
        step = splitter.step(*series)
        kept = splitter.thinned(step, by_class=not self.is_pooled)
        known = ClassScores._make(None if one is None else one[..., kept] for one in self.known)
        return replace(self, known=known, codes=self.codes[kept], step=step)

    @property
    def is_pooled(self) -> bool:
        """Whether the guarantee is over all classes together, and not for each."""
        return self.conformity in POOLED

    @property
    def counts(self) -> Ints:
        """The number of points in each class."""
        return np.bincount(self.codes, minlength=len(self.known.log_joint))

    @property
    def ranked_among(self) -> Ints:
        """For each class, the number of points that its p-value is a rank among."""
        return np.full_like(self.counts, len(self.codes)) if self.is_pooled else self.counts

    def notes(self, classes: Sequence[object], alpha: float) -> list[str]:
        """On the classes that are in every set at this level."""
        return scarce_calibration_notes(classes, self.counts, alpha, pooled=self.is_pooled)

    def _of_own_class(self, scores: Floats) -> list[Floats]:
        return [np.sort(row[self.codes == code]) for code, row in enumerate(scores)]

    @cached_property
    def _own_densities(self) -> list[Floats]:
        return self._of_own_class(self.known.log_density)

    @cached_property
    def _own_odds(self) -> list[Floats]:
        return self._of_own_class(log_odds(self.known.log_joint))

    def by_density(self, asked: ClassScores) -> Floats:
        return p_values(self._own_densities, _winning_ties(asked.log_density).T)

    def by_probability(self, asked: ClassScores) -> Floats:
        return p_values(self._own_odds, _winning_ties(log_odds(asked.log_joint)).T)

    def _pooled_scores(self, said: ClassScores) -> Floats:
        lots = MEDIAN_LOT if said.lots is None else said.lots
        return pooled_scores(self.conformity, said.log_joint, lots)

    @cached_property
    def _own_pooled(self) -> Floats:
        return np.sort(self._pooled_scores(self.known)[self.codes, np.arange(len(self.codes))])

    def p_values(self, asked: ClassScores) -> Floats:
        """Each class's p-value, (points, classes)."""
        if self.is_pooled:
            scores = _winning_ties(self._pooled_scores(asked))
            return p_values([self._own_pooled], scores.reshape(-1, 1)).reshape(scores.shape).T
        if self.conformity == "combined":
            return combined(self.by_density(asked), self.by_probability(asked), self.counts)
        return (
            self.by_density(asked) if self.conformity == "density" else self.by_probability(asked)
        )

    @property
    def _alarm(self) -> "ConformalPredictor":
        """The alarm tests class-wise sets. A pooled one is empty at a close call or by lot, and
        more often if the classes' shares change, but seldom for being far from the data.
        """
        by = "density" if self.has_density else "probability"
        return replace(self, conformity=by) if self.is_pooled else self

    def tally(self, asked: ClassScores) -> Ints:
        """For `shift`. Those of several batches add up."""
        return tally(self._alarm.p_values(asked), asked.probabilities, self.counts)

    def shift(self, counted: Ints) -> ShiftTest:
        return shift_test(counted, self._alarm.p_values(self.known), self.codes, self.step)

    def aleatoric_p_values(self, probabilities: Floats, measure: str) -> Floats:
        """At most α where ``measure`` exceeds its 1 − α quantile over all calibration points."""
        known = self.known.probabilities
        with np.errstate(divide="ignore"):  # In logs, tiny values are not taken for ties.
            own, asked = (
                -np.log(aleatoric_uncertainty(p, measure)) for p in (known, probabilities)
            )
        return p_values([own], _winning_ties(asked)[:, None])[:, 0]


def combined(by_density: Floats, by_probability: Floats, counts: Ints) -> Floats:
    """About min(p_density / 0.2, p_probability / 0.8), in whole ranks.

    Of the r = ⌊α(n + 1)⌋ ranks that a class may miss, density gets ⌈r/5⌉ and probability the rest.
    So the first goes to density, and a far point's set is empty as soon as any can be.
    """
    first, second = np.rint(by_density * (counts + 1)), np.rint(by_probability * (counts + 1))
    ranks = np.minimum(5 * first - 4, np.ceil(1.25 * second))
    return np.asarray(np.minimum(ranks / (counts + 1), 1.0))


def _winning_ties(scores: Floats) -> Floats:
    return np.asarray(scores * (1 + TIE_TOLERANCE * np.sign(scores)) + TIE_TOLERANCE)


def aleatoric_uncertainty(probabilities: Floats, measure: str) -> Floats:
    """The entropy in bits, or the rescaled error, of each row."""
    if one_of("measure", measure, ALEATORIC_MEASURES) == "entropy":
        return entropy(probabilities)
    n_classes = probabilities.shape[1]
    error = np.sort(probabilities, axis=1)[:, :-1].sum(axis=1)  # 1 − max would round to 0.
    return np.asarray(error * n_classes / (n_classes - 1))
