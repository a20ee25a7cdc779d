"""Fit and calibrate what sets are made from: probabilities, and how typical a row is of a class."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator

from uncertainty.arrays import Floats, Labels, Rows, finite_points, label_positions
from uncertainty.data.frames import take_rows
from uncertainty.data.grid import Grid
from uncertainty.data.inputs import Inputs
from uncertainty.data.splits import LabeledRows
from uncertainty.data.spread import measure_spreads
from uncertainty.data.weights import WeightedPoints
from uncertainty.errors import InputError, listed
from uncertainty.evaluation.conformal.predictor import ClassScores, ConformalPredictor
from uncertainty.models.base import BayesMember, member_of
from uncertainty.models.density import KNNDensity
from uncertainty.models.generative import GenerativeClassifier
from uncertainty.models.scoring import (
    check_conformity,
    final_input,
    has_density,
    log_joint,
    log_joint_grid,
)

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

    def ranking_by(self, conformity: str, fitting: tuple[Rows, Labels] | None = None) -> Self:
        """Ready for this kind of set. ``fitting`` are the model's own rows, if they are known."""
        check_conformity(self.model, conformity)
        if conformity != "combined" or has_density(self.model):
            return replace(self, _neighbors=None)
        if not (neighbors := _Neighbors.of(self.model, *fitting) if fitting else self._neighbors):
            raise InputError(
                'Without a density, conformity="combined" needs the rows that the model was fitted '
                'to: call fit, or use "probability".'
            )
        return replace(self, _neighbors=neighbors)

    def scores(self, X: Grid | Rows) -> ClassScores:
        if self.inputs and (isinstance(X, Grid) or len(X)):
            X = self.inputs.cells(X) if isinstance(X, Grid) else self.inputs.points(X)
        joint = log_joint_grid(self.model, X) if isinstance(X, Grid) else log_joint(self.model, X)
        if self._neighbors is None or not joint.size:
            return ClassScores(joint, joint)
        points = _numbers(self.model, X.points if isinstance(X, Grid) else X)
        neighbors = self._neighbors
        return ClassScores(joint, neighbors.densities.log_density(points / neighbors.spread))

    def calibration(self, X: Rows, y: Labels, conformity: str) -> ConformalPredictor:
        """From rows that the model has not seen."""
        codes = label_positions(y, self.model.classes_)
        if unknown := list(dict.fromkeys(y[codes < 0].tolist())):
            raise InputError(
                f"Class {listed(unknown)} did not occur in fitting: leave its rows out, or refit."
            )
        return ConformalPredictor(self.scores(X), codes, conformity)


def fit_and_calibrate(
    fit: Callable[[Rows, Labels], BaseEstimator],
    fitting: LabeledRows,
    aside: LabeledRows,
    conformity: str,
    inputs: Inputs | None = None,
) -> tuple[SetModel, ConformalPredictor]:
    """The two parts come from `LabeledRows.set_aside`. Not even the units see the second."""
    inputs = inputs and inputs.fitted_to(fitting)
    rows = inputs.points(fitting.X) if inputs else fitting.X, fitting.y
    model = SetModel(fit(*rows), inputs).ranking_by(conformity, rows)
    return model, model.calibration(aside.X, aside.y, conformity)
