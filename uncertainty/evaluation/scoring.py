"""Predictions, sets and uncertainties for new rows, a chunk at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import compress
from math import ceil

import numpy as np
from sklearn.base import BaseEstimator

from uncertainty.arrays import Bools, Floats, Ints, Rows
from uncertainty.data import Source
from uncertainty.data.frames import take_rows
from uncertainty.data.inputs import Inputs
from uncertainty.data.rows import LabeledRows
from uncertainty.data.sampling import Stream, random_stream
from uncertainty.data.scenarios.scenario import STUDY_SIZE
from uncertainty.ensemble import fit_ensemble
from uncertainty.ensemble.scores import Scores
from uncertainty.errors import InputError, listed, share
from uncertainty.evaluation.conformal.pooled import POOLED, RANDOMIZED
from uncertainty.evaluation.conformal.set_model import fit_and_calibrate
from uncertainty.evaluation.conformal.shift import ShiftTest
from uncertainty.models.scoring import notes_of

# Members times classes times rows in one chunk.
CHUNK_VALUES = 300_000
USUAL = ("total_entropy", "expected_entropy", "jsd")
CALIBRATION_SIZE = 0.5
# A KDE or kNN compares each calibration row with each fitting row, so it takes about this many,
ENOUGH_CALIBRATION = 5000
# but from each class as many as it takes for this number to fall outside their sets.
ENOUGH_MISSES = 20
WHY_EMPTY = {
    "combined": "unusual, or a close call",
    "density": "unusual",
    "probability": "a close call",
    "lac": "a close call",
} | dict.fromkeys(RANDOMIZED, "by lot, which is no sign of doubt")


@dataclass(frozen=True)
class Scored:
    """One chunk of results. ``places`` are its row numbers among the rows asked about."""

    places: Ints
    probabilities: Floats  # (rows, classes)
    predicted_codes: Ints
    p_values: Floats  # (rows, classes)
    sets: Bools  # (rows, classes)
    measures: Floats  # (rows, measures)
    scores: Scores
    tally: Ints  # For the shift alarm.
    conformity: str

    @property
    def contradicted(self) -> Bools:
        """Which rows have a set that holds other classes, but not the predicted one."""
        holds_it = self.sets[np.arange(len(self.sets)), self.predicted_codes]
        return np.asarray(self.sets.any(axis=1) & ~holds_it)

    def remarks(self, classes: list[str]) -> list[str]:
        """For each row whose prediction is not in its set, a phrase that says so. Otherwise ""."""
        return [
            ""
            if chosen[best]
            else _remark(classes[best], list(compress(classes, chosen)), self.conformity)
            for best, chosen in zip(self.predicted_codes.tolist(), self.sets.tolist(), strict=True)
        ]


def _remark(predicted: str, members: list[str], conformity: str) -> str:
    held = f"holds only {listed(members)}" if members else f"is empty: {WHY_EMPTY[conformity]}"
    return f"the prediction {predicted} is not in the row's set, which {held}"


def _enough_of(rows: LabeledRows, alpha: float, seed: int, *, pooled: bool) -> LabeledRows:
    """A random part of each class. The choice ignores the features, so ranks stay uniform.

    Pooled sets need the classes in their own shares, so there a rare class gets no more.
    """
    if alpha == 0:
        return rows
    rng, kept = random_stream(seed, Stream.CALIBRATION, member=1), np.zeros(len(rows), bool)
    strata = np.zeros_like(rows.codes) if pooled else rows.codes
    for code in np.unique(strata):
        own = np.flatnonzero(strata == code)
        wanted = max(len(own) * ENOUGH_CALIBRATION / len(rows), ENOUGH_MISSES / alpha)
        kept[rng.permutation(own)[: ceil(min(wanted, len(own)))]] = True
    return rows[kept]


class Scorer:
    """An ensemble for predictions and measures, and a cautious classifier for sets.

    Both use the same training rows; the cautious one fits on half and calibrates on the rest.
    """

    def __init__(
        self,
        source: Source,
        classifier: BaseEstimator,
        *,
        n_train: int | None = None,
        n_members: int = 25,
        alpha: float = 0.1,
        conformity: str = "combined",
        seed: int = 0,
        n_jobs: int | None = None,
        resampling: str | None = None,
        measures: list[str] | None = None,
    ) -> None:
        self.alpha, self.classes = share("alpha", alpha), source.classes
        if n_train is None:
            n_train = source.n_rows or STUDY_SIZE
        self.ensemble = fit_ensemble(
            source,
            classifier,
            n_train=n_train,
            n_members=n_members,
            resampling=resampling,
            seed=seed,
            n_jobs=n_jobs,
            standardize=True,
        )
        self._chunk_rows = max(1, CHUNK_VALUES // (n_members * len(self.classes)))
        sample = self.ensemble.draws.sample
        offered = self.ensemble.scores(take_rows(sample.X, np.arange(1)))
        self.measures = tuple(
            offered if "all" in (measures or ()) else offered.chosen(measures, USUAL)
        )

        fitting, aside = sample.set_aside(CALIBRATION_SIZE, random_stream(seed, Stream.CALIBRATION))
        n_aside = len(aside)
        if self.ensemble.draws.cost.visits_all_rows and aside.splitter.is_independent:
            aside = _enough_of(aside, self.alpha, seed, pooled=conformity in POOLED)
        self._model, self._calibration = fit_and_calibrate(
            classifier, seed, fitting, aside, conformity, Inputs(source), stand_in=True
        )
        # The alarm asks only whether rows are unfamiliar, so it gives density the whole level.
        self._alarm = replace(self._calibration, conformity="density")

        notes = [*self.ensemble.notes, *notes_of(self._model.model)]
        notes += self._calibration.notes(self.classes.tolist(), self.alpha)
        if len(aside) < n_aside:
            notes.append(
                f"To save time, the sets are calibrated on a random {len(aside):,} of the "
                f"{n_aside:,} rows set aside. Their guarantee is the same."
            )
        self.notes = tuple(dict.fromkeys(notes))
        self._tally = np.zeros((len(self.classes) + 1, 2), np.intp)

    def score(self, X: Rows, places: Ints, *, for_alarm: bool = True) -> Iterator[Scored]:
        """The rows of ``X`` at ``places``, in order, but for those too far out to compute."""
        for start in range(0, len(places), self._chunk_rows):
            for scored in self._score_what_can_be(X, places[start : start + self._chunk_rows]):
                self._tally += scored.tally if for_alarm else 0
                yield scored

    def _score_what_can_be(self, X: Rows, places: Ints) -> Iterator[Scored]:
        rows = take_rows(X, places)
        try:
            with np.errstate(over="ignore", invalid="ignore"):
                scores = self.ensemble.scores(rows)
                p = self._calibration.p_values(asked := self._model.scores(rows))
                measures = np.column_stack([scores[name] for name in self.measures])
                prediction = scores.probabilities, scores.predicted_codes
        except ValueError:
            # Only overflow is a row's own fault. In float32, as trees compute, it starts at 3e38.
            assert self._model.inputs
            extreme = (np.abs(self._model.inputs.points(rows)) > 1e30).any(axis=1)
            if not extreme.any():
                raise
            if not extreme.all():
                yield from self._score_what_can_be(X, places[~extreme])
            return
        counted = self._alarm.tally(asked)
        kind = self._calibration.conformity
        yield Scored(places, *prediction, p, p > self.alpha, measures, scores, counted, kind)

    def shift(self) -> ShiftTest:
        """The shift alarm over all rows scored so far."""
        if not self._tally.any():
            raise InputError("No row has been scored, so there is nothing to test for a shift.")
        return self._alarm.shift(self._tally)
