"""A model that answers only as far as it can promise an accuracy, and leaves the rest to review."""

from dataclasses import replace
from math import inf
from typing import Any, cast

import numpy as np
from sklearn.base import BaseEstimator

from uncertainty.arrays import Floats
from uncertainty.data import Dataset, Source
from uncertainty.data.sampling import Stream, random_stream
from uncertainty.data.scenarios.scenario import STUDY_SIZE
from uncertainty.data.splits import LabeledRows
from uncertainty.errors import InputError, listed, whole_number
from uncertainty.evaluation.rejection.threshold import Threshold, rounded_up, threshold_for
from uncertainty.evaluation.review import LEAST_DOUBT, NOTABLE_DOUBT, worded
from uncertainty.evaluation.scoring import Scored, Scorer
from uncertainty.evaluation.unusual import Unusual

MOST_HELD_OUT = 5000
NO_PROMISE = "no accuracy can be promised"
LOWER_TARGETS = (0.99, 0.98, 0.95, 0.9, 0.85, 0.8, 0.75, 0.7)


class Reviewer:
    """A `Scorer`, and a threshold on its doubt from labeled rows that no part of it has seen.

    The doubt is 1 − the top probability. It is infinite for a row that is unlike the training
    rows, or whose set contradicts its prediction, so the promise allows for these rules.
    ``options`` go to the `Scorer`.
    """

    def __init__(
        self,
        source: Source,
        classifier: BaseEstimator,
        *,
        accuracy: float,
        confidence: float = 0.9,
        n_train: int | None = None,
        seed: int = 0,
        **options: Any,
    ) -> None:
        training, X, held_out = _hold_out(source, n_train, seed)
        self.n_train, self.n_held_out = len(X), len(held_out)
        self.scorer = Scorer(training, classifier, n_train=len(X), seed=seed, **options)
        self._unusual = Unusual(X, source.feature_names)
        self.notes = (
            *source.notes,
            *_notes_on_part(source, training),
            *(note for note in self.scorer.notes if note not in training.notes),
        )
        doubt, correct = np.full(len(held_out), inf), np.zeros(len(held_out), bool)
        for scored in self.scorer.score(held_out.X, np.arange(len(held_out)), for_alarm=False):
            doubt[scored.places] = self.doubt(scored, held_out.X)[0]
            predicted = training.classes[scored.predicted_codes]
            correct[scored.places] = predicted == held_out.y[scored.places]
        self._checked = doubt[doubt < inf], correct[doubt < inf]
        self.promise = self._promise(accuracy, confidence)

    def _promise(self, accuracy: float, confidence: float) -> Threshold:
        """Counted in all held-out rows, though those of infinite doubt had no part in it."""
        found = threshold_for(*self._checked, accuracy=accuracy, confidence=confidence)
        share = max(found.n_rows, 1) / self.n_held_out
        needed = found.rows_needed and rounded_up(found.rows_needed / share)
        return replace(
            found, answered=found.answered * share, n_rows=self.n_held_out, rows_needed=needed
        )

    def lower_target(self) -> float | None:
        """The highest round accuracy below the target that the held-out rows support."""
        lower = (one for one in LOWER_TARGETS if one < self.promise.accuracy)
        found = (self._promise(one, self.promise.confidence) for one in lower)
        return next((one.accuracy for one in found if one.threshold > -inf), None)

    def doubt(self, scored: Scored, X: Floats) -> tuple[Floats, list[str]]:
        """The score of the rows that were ``scored`` among ``X``, and what is unusual in each."""
        unusual = self._unusual.describe(X[scored.places])
        is_barred = np.array(list(map(bool, unusual))) | scored.contradicted
        return np.where(is_barred, inf, 1 - scored.probabilities.max(axis=1)), unusual

    def why(self, scored: Scored, X: Floats) -> list[str]:
        """Why each of those rows is to be reviewed, or "" if its prediction is promised."""
        doubt, unusual = self.doubt(scored, X)
        classes = list(map(str, self.scorer.classes.tolist()))
        phrases, remarks = worded(scored.scores, classes, unusual), scored.remarks(classes)
        runner_up = np.sort(scored.probabilities, axis=1)[:, -2]
        for row, value in enumerate(doubt.tolist()):
            if value <= self.promise.threshold:
                phrases[row] = ""
            elif value == inf:
                phrases[row] = phrases[row] if unusual[row] else remarks[row]
            elif self.promise.threshold == -inf:
                phrases[row] = NO_PROMISE + f"; {phrases[row]}" * (value >= NOTABLE_DOUBT)
            elif runner_up[row] < LEAST_DOUBT:
                phrases[row] += ", but more than the promise covers"
        return phrases


def _hold_out(source: Source, n_train: int | None, seed: int) -> tuple[Source, Floats, LabeledRows]:
    """What to train on, its training points, and other labeled rows.

    These are drawn without regard to class: the promise is proved for independent draws.
    """
    rng = random_stream(seed, Stream.TEST, member=1)
    if n_train is not None:
        whole_number("n_train", n_train, least=len(source.classes))
    if truth := source.truth:
        codes = rng.choice(len(truth.classes), MOST_HELD_OUT, p=truth.priors)
        X, codes = truth.points_of(codes, rng), truth.labels_of(codes, rng)
        drawn = LabeledRows(X, truth.classes[codes], codes)
        return source, source.draw(n_train or STUDY_SIZE, seed).X, drawn
    source = cast(Dataset, source)
    n_train = n_train or len(source) - min(len(source) // 2, MOST_HELD_OUT)
    if n_train >= len(source):
        raise InputError(
            f"Training on {n_train:,} rows leaves none of the table's {len(source):,} to check an "
            "accuracy on: train on fewer."
        )
    order = rng.permutation(len(source))
    rows, others = np.sort(order[:n_train]), order[n_train:][:MOST_HELD_OUT]
    X, y = source.X[rows], source.y[rows]
    if len(np.unique(y)) < 2 or not np.ptp(X, axis=0).any():
        raise InputError(
            f"The {n_train:,} of {len(source):,} rows that are left for training are all alike, or "
            "of one class: add labeled rows."
        )
    held_out = LabeledRows(source.X[others], source.y[others], source.codes[others])
    return source.derived(X, y, source.feature_names), X, held_out


def _notes_on_part(source: Source, training: Source) -> list[str]:
    notes = []
    if absent := np.setdiff1d(source.classes, training.classes).tolist():
        notes.append(f"Class {listed(absent)} is never predicted: none of its rows is trained on.")
    if unused := [name for name in source.feature_names if name not in training.feature_names]:
        notes.append(f"Dropped for being constant in the rows trained on: {listed(unused)}.")
    return notes
