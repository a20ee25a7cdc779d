"""An ensemble's scores on test points, from members that were not trained on them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial

import numpy as np
import pandas as pd

from uncertainty.arrays import Bools, Floats, Ints, Labels, Rows
from uncertainty.data.frames import take_rows
from uncertainty.ensemble.asking import answers_of, ask_all, closed_form_of
from uncertainty.ensemble.draws import Fold
from uncertainty.ensemble.scores import Scores
from uncertainty.measures import rescaled_error
from uncertainty.measures.catalog import MEASURES
from uncertainty.measures.curves import accuracy_rejection_curve
from uncertainty.measures.declaration import Background, Formula
from uncertainty.measures.predictions import Predictions
from uncertainty.measures.probabilities import entropy
from uncertainty.parallel import one_blas_thread

REJECTED_SHARES = np.linspace(0, 0.95, 96)
USUAL_MEASURES = ("expected_entropy", "jsd")


@dataclass(frozen=True)
class HeldOut:
    """Held-out points and their scores. It unpacks as ``scores, correct``.

    Attributes
    ----------
    scores
        Measure id → one value per point.
    X, y
        The points and their labels.
    members_correct
        The share of the out-of-bag members that are right.
    left_out
        How many of a table's rows are skipped, since fewer than two members had left them out.
    """

    scores: Scores
    members_correct: Floats
    X: Rows
    y: Labels
    left_out: int
    _codes: Ints = field(repr=False)
    _classes: Labels = field(repr=False)
    rows: Ints | None = field(default=None, repr=False)  # Their 0-based places in a table.

    @property
    def predicted(self) -> Labels:
        """The class that the out-of-bag members together predict."""
        return np.asarray(self._classes[self.scores.predicted_codes])

    @cached_property
    def correct(self) -> Bools:
        """Where `predicted` is the label."""
        return np.asarray(self.scores.predicted_codes == self._codes)

    def __iter__(self) -> Iterator[Scores | Bools]:
        return iter((self.scores, self.correct))

    __array__ = Scores.__array__

    def to_frame(self, measures: Iterable[str] | None = None) -> pd.DataFrame:
        """``label``, ``predicted``, ``correct`` and the measures, under the table's index."""
        scores = self.scores.to_frame(measures)
        answers = {"label": self.y, "predicted": self.predicted, "correct": self.correct}
        return pd.concat([pd.DataFrame(answers, scores.index), scores], axis=1)

    def rejection_curves(self, measures: Iterable[str] = USUAL_MEASURES) -> pd.DataFrame:
        """The accuracy that is left when the share ``rejected``, 0 to 0.95, goes unanswered.

        There is a column for each of ``measures`` that exists, ``oracle`` and ``random``.
        """
        rankings = {
            id_: MEASURES[id_].as_doubt(values)
            for id_, values in self.scores.available(measures).items()
        } | {"oracle": 1.0 - self.correct, "random": np.zeros(len(self.correct))}
        curves = {
            id_: accuracy_rejection_curve(ranking, self.correct).at(REJECTED_SHARES)
            for id_, ranking in rankings.items()
        }
        return pd.DataFrame({"rejected": REJECTED_SHARES, **curves})

    def means(self, measures: Iterable[str] = USUAL_MEASURES) -> dict[str, float]:
        """The mean of each of ``measures`` that exists, and the prediction's ``accuracy``.

        If the truth is known, also ``true_entropy``, and ``map_error``: how far ``rescaled_error``
        lies from the true one.
        """
        values, known = self.scores.available(measures), self.scores.background
        values["accuracy"] = self.correct.astype(np.float64)
        if known.ask_truth:
            errors = self.scores["rescaled_error"] - rescaled_error(known.truth[None])
            # The truth says nothing about a class that occurs only at test time.
            values["map_error"] = np.abs(errors[self._codes >= 0])
            values["true_entropy"] = entropy(known.truth)
        return {id_: float(one.mean()) for id_, one in values.items()}


def cross_validated(
    seen: Predictions, folds: Sequence[Fold], points: Rows, fills: Floats | None
) -> Predictions:
    """``seen``, with each fold's answers in place of the fitted members'."""

    @cache
    def answers() -> tuple[Floats, Floats]:
        log_joint, closed = np.empty((seen.n_members, seen.n_classes, len(points))), []
        for rows, make_members in folds:
            members, asked = make_members(), take_rows(points, rows)
            ask, shape = partial(ask_all, asked, fills), (seen.n_classes, len(rows))
            with one_blas_thread():
                log_joint[..., rows] = answers_of(ask, shape, list(enumerate(members)))
            closed.append(closed_form_of(members, asked, fills))
        order = np.argsort(np.concatenate([fold.rows for fold in folds]))
        return log_joint, np.hstack(closed).take(order, axis=1)

    return replace(seen, ask=lambda: answers()[0], ask_closed_form=lambda: answers()[1])


class OutOfBagScores(Scores):
    """Points with equally many out-of-bag members form a rectangular ensemble of their own."""

    def __init__(
        self, said: Predictions, background: Background, index: pd.Index | None, out_of_bag: Bools
    ) -> None:
        super().__init__(said, background, index)
        sizes = out_of_bag.sum(axis=0)
        groups = [np.flatnonzero(sizes == size) for size in np.unique(sizes)]
        self._order = np.argsort(np.concatenate(groups))
        self._groups = [_gather(said, out_of_bag, points) for points in groups]

    def measured(self, *formulas: Formula) -> list[Floats]:
        parts = ([formula(said, self.background) for said in self._groups] for formula in formulas)
        return [np.concatenate(values)[self._order] for values in parts]


def _gather(said: Predictions, out_of_bag: Bools, points: Ints) -> Predictions:
    size = out_of_bag[:, points[0]].sum()
    members = np.argsort(~out_of_bag[:, points], axis=0, kind="stable")[:size]
    log_joint = np.ascontiguousarray(said.log_joint[members, :, points].swapaxes(1, 2))
    closed = said.closed_form[:, points].copy if said.closed_form.size else np.empty(0).copy
    return replace(said, n_members=size, ask=log_joint.copy, ask_closed_form=closed)
