"""Fit and calibrate what sets are made from: probabilities, and how typical a row is of a class."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator

from uncertainty.arrays import Floats, Ints, Labels, Rows, finite_points, label_positions
from uncertainty.data.frames import take_rows
from uncertainty.data.grid import Grid
from uncertainty.data.inputs import Inputs, filled
from uncertainty.data.rows import LabeledRows
from uncertainty.data.sampling import model_seed
from uncertainty.data.spread import measure_spreads
from uncertainty.data.weights import Sample, WeightedPoints
from uncertainty.errors import InputError, listed
from uncertainty.evaluation.conformal.pooled import RANDOMIZED, lots_of
from uncertainty.evaluation.conformal.predictor import ClassScores, ConformalPredictor
from uncertainty.models.base import BayesMember, member_of
from uncertainty.models.cost import checked_cost
from uncertainty.models.density import KNNDensity
from uncertainty.models.generative import GenerativeClassifier
from uncertainty.models.members import choose
from uncertainty.models.scoring import (
    check_conformity,
    final_input,
    has_density,
    leaning_of,
    log_joint,
    log_joint_grid,
)
from uncertainty.models.seeding import fit_seeded

NEIGHBOR = 5
MOST_ROWS_A_CLASS = 1000  # Each new row is compared with these.


@dataclass(frozen=True, eq=False)
class _Neighbors:
    """In place of a density: the distance to each class's fifth nearest fitting row, in spreads."""

    spread: Floats
    densities: BayesMember

    @classmethod
    def of(cls, model: BaseEstimator, X: Rows, y: Labels) -> Self:
        codes = label_positions(y, model.classes_)
        by_class = [np.flatnonzero(codes == code) for code in range(len(model.classes_))]
        kept = np.concatenate([rows[:: -(-len(rows) // MOST_ROWS_A_CLASS)] for rows in by_class])
        points, codes = _numbers(model, take_rows(X, kept)), codes[kept]
        classes = [WeightedPoints.of(points[codes == k]) for k in range(len(by_class))]
        spread = measure_spreads(classes).pooled[0]
        knn = GenerativeClassifier(KNNDensity(NEIGHBOR)).fit(points / spread, codes)
        return cls(spread, member_of(knn))


def _numbers(model: BaseEstimator, X: Rows) -> Floats:
    try:
        return finite_points("X", final_input(model, X))
    except InputError as error:
        raise InputError(
            'Without a density, conformity="combined" measures distances between complete rows of '
            f'numbers: impute and encode them in a Pipeline, or use "probability". {error}'
        ) from error


@dataclass(frozen=True, eq=False)
class SetModel:
    """A fitted classifier, with a stand-in for its density if the sets need one.

    Without ``inputs``, it gets rows as they come.
    """

    model: BaseEstimator
    inputs: Inputs | None = None
    _neighbors: _Neighbors | None = None
    _draws_lots: bool = False

    def ranking_by(
        self, conformity: str, fitting: tuple[Rows, Labels] | None = None, *, stand_in: bool = False
    ) -> Self:
        """Ready for this kind of set. ``fitting`` are the model's own rows, if they are known.

        With ``stand_in``, neighbors replace a missing density for any kind of set.
        """
        check_conformity(
            self.model, "combined" if stand_in and conformity == "density" else conformity
        )
        ready = replace(self, _neighbors=None, _draws_lots=conformity in RANDOMIZED)
        if has_density(self.model) or not (stand_in or conformity == "combined"):
            return ready
        if not (neighbors := _Neighbors.of(self.model, *fitting) if fitting else self._neighbors):
            raise InputError(
                'Without a density, conformity="combined" needs the rows that the model was fitted '
                'to: call fit, or use "probability".'
            )
        return replace(ready, _neighbors=neighbors)

    def scores(self, X: Grid | Rows) -> ClassScores:
        """A grid's cells draw no lots, which would turn a map into noise."""
        if isinstance(X, Grid):
            return self._over_gaps(self.inputs.cells(X) if self.inputs else X)
        X = self.inputs.points(X) if self.inputs and len(X) else X
        return self._over_gaps(X)._replace(lots=lots_of(X) if self._draws_lots else None)

    def _over_gaps(self, X: Grid | Rows) -> ClassScores:
        """At a point with gaps, the mean over what members would fill in."""
        if isinstance(X, Grid) or not (self.inputs and len(X)):
            return self._scores(X)
        if (fills := self.inputs.fills(X)) is None:
            return self._scores(X)
        whole, gaps = np.array(self._scores(filled(X, fills, 0))[:2]), np.isnan(X).any(axis=1)
        each = [self._scores(filled(X[gaps], fills, member))[:2] for member in range(len(fills))]
        whole[..., gaps] = np.logaddexp.reduce(each, axis=0) - np.log(len(fills))
        return ClassScores(*whole)

    def _scores(self, X: Grid | Rows) -> ClassScores:
        joint = log_joint_grid(self.model, X) if isinstance(X, Grid) else log_joint(self.model, X)
        if self._neighbors is None or not joint.size:
            return ClassScores(joint, joint)
        points = _numbers(self.model, X.points if isinstance(X, Grid) else X)
        neighbors = self._neighbors
        return ClassScores(joint, neighbors.densities.log_density(points / neighbors.spread))

    def predicted(self, probabilities: Floats) -> Ints:
        """The positions of the classes that the model decides on."""
        return np.asarray((probabilities * leaning_of(self.model)).argmax(axis=1))

    def calibration(self, X: Rows, y: Labels, conformity: str) -> ConformalPredictor:
        """From rows that the model has not seen."""
        codes = label_positions(y, self.model.classes_)
        if unknown := list(dict.fromkeys(y[codes < 0].tolist())):
            raise InputError(
                f"Class {listed(unknown)} did not occur in fitting: leave its rows out, or refit."
            )
        is_dense = has_density(self.model) or self._neighbors is not None
        return ConformalPredictor(self.scores(X), codes, conformity, is_dense)


def fit_and_calibrate(
    classifier: BaseEstimator,
    seed: int | None,
    fitting: LabeledRows,
    aside: LabeledRows,
    conformity: str,
    inputs: Inputs | None = None,
    *,
    stand_in: bool = False,
) -> tuple[SetModel, ConformalPredictor]:
    """The two parts come from `LabeledRows.set_aside`. Not even the units see the second.

    Without a ``seed``, an open ``random_state`` stays open.
    """
    inputs = inputs and inputs.fitted_to(fitting)
    X = inputs.training_points(fitting.X, fitting.codes) if inputs else fitting.X
    classes, codes = np.unique(fitting.y, return_inverse=True)
    if inputs:
        sample = Sample(X, codes, classes, replace(fitting.splitter, codes=codes))
        classifier = choose(classifier, lambda: sample, seed or 0).classifier
        checked_cost(classifier, len(fitting), inputs, n_scored=len(aside))
    fitted = fit_seeded(classifier, seed if seed is None else model_seed(seed), X, fitting.y)
    model = SetModel(fitted, inputs).ranking_by(conformity, (X, fitting.y), stand_in=stand_in)
    return model, model.calibration(aside.X, aside.y, conformity).thinned(aside.splitter)
