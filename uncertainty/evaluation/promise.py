"""A model that answers only as far as it can promise an accuracy, and leaves the rest to review."""

from dataclasses import replace
from math import inf
from typing import Any, cast

import numpy as np
import pandas as pd
from scipy.stats import rankdata
from sklearn.base import BaseEstimator

from uncertainty.arrays import Floats, Rows
from uncertainty.data import Dataset, Source
from uncertainty.data.frames import take_rows
from uncertainty.data.rows import LabeledRows
from uncertainty.data.sampling import Stream, random_stream
from uncertainty.data.scenarios.scenario import STUDY_SIZE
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
        absent = np.setdiff1d(source.classes, training.classes).tolist()
        never = f"Class {listed(absent)} is never predicted: none of its rows is trained on."
        own = (note for note in self.scorer.notes if note not in training.notes)
        self.notes = (*source.notes, *[never] * bool(absent), *own)
        doubt, correct = np.full(len(held_out), inf), np.zeros(len(held_out), bool)
        for scored in self.scorer.score(held_out.X, np.arange(len(held_out)), for_alarm=False):
            doubt[scored.places] = self.doubt(scored, held_out.X)[0]
            predicted = training.classes[scored.predicted_codes]
            correct[scored.places] = predicted == held_out.y[scored.places]
        self._judged = held_out.y, doubt, correct
        # The proof needs independent rows, so a group or a stretch of time counts once.
        splitter = held_out.splitter
        self.step = splitter.step(correct, rankdata(doubt))
        counted = splitter.thinned(self.step)
        self._n_counted, counted = len(counted), counted[doubt[counted] < inf]
        self._checked = doubt[counted], correct[counted]
        self.promise = self._promise(accuracy, confidence)

    def _promise(self, accuracy: float, confidence: float) -> Threshold:
        """Counted in all held-out rows, though those of infinite doubt had no part in it."""
        found = threshold_for(*self._checked, accuracy=accuracy, confidence=confidence)
        share = max(found.n_rows, 1) / self._n_counted
        needed = found.rows_needed and rounded_up(found.rows_needed / share)
        return replace(
            found, answered=found.answered * share, n_rows=self._n_counted, rows_needed=needed
        )

    @property
    def by_class(self) -> pd.DataFrame:
        """For each class's held-out ``rows``: how many are ``answered``, and how many ``right``."""
        y, doubt, correct = self._judged
        answered = doubt <= self.promise.threshold
        counts = pd.DataFrame({"rows": 1, "answered": answered, "right": answered & correct})
        return counts.groupby(y).sum()

    def lower_target(self) -> float | None:
        """The highest round accuracy below the target that the held-out rows support."""
        lower = (one for one in LOWER_TARGETS if one < self.promise.accuracy)
        found = (self._promise(one, self.promise.confidence) for one in lower)
        return next((one.accuracy for one in found if one.threshold > -inf), None)

    def doubt(self, scored: Scored, X: Rows) -> tuple[Floats, list[str]]:
        """The score of the rows that were ``scored`` among ``X``, and what is unusual in each."""
        unusual = self._unusual.describe(take_rows(X, scored.places))
        is_barred = np.array(list(map(bool, unusual))) | scored.contradicted
        return np.where(is_barred, inf, 1 - scored.probabilities.max(axis=1)), unusual

    def why(self, scored: Scored, X: Rows) -> list[str]:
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


def _hold_out(source: Source, n_train: int | None, seed: int) -> tuple[Source, Rows, LabeledRows]:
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
    table = cast(Dataset, source)
    wanted = n_train or len(table) - min(len(table) // 2, MOST_HELD_OUT)
    if wanted >= len(table):
        raise InputError(
            f"Training on {wanted:,} rows leaves none of the table's {len(table):,} to check an "
            "accuracy on: train on fewer."
        )
    order = rng.permutation(len(table))
    rows, others = np.sort(order[:wanted]), order[wanted:][:MOST_HELD_OUT]
    if not table.splitter.is_independent:
        blind = replace(table.splitter, codes=np.zeros(len(table), np.intp))
        is_aside = blind.aside(1 - wanted / len(table), rng)
        rows, others = np.flatnonzero(~is_aside), np.flatnonzero(is_aside)
    training = table.of_rows(rows)
    if len(training.classes) < 2 or not len(others):
        raise InputError(
            f"The {len(rows):,} of {len(table):,} rows that are left for training are all of one "
            "class or group: add labeled rows."
        )
    return training, training.X, table.take(others)
