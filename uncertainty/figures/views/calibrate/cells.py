"""An ensemble's probabilities, intervals and sets, over a grid or along its own scale."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, log_expit

from uncertainty.arrays import Bools, Floats, log_odds
from uncertainty.data import Scenario
from uncertainty.data.grid import Grid
from uncertainty.ensemble import Ensemble
from uncertainty.evaluation.calibration.assessment import Answers, class_scores
from uncertainty.evaluation.conformal.predictor import ClassScores

CURVE_POINTS, REACH = 301, 7.0


@dataclass(frozen=True, eq=False)
class Cells:
    """Each map has the grid's shape."""

    grid: Grid
    answers: Answers
    said: ClassScores

    def probability(self, method: str, code: int) -> Floats:
        calibrated = self.answers.calibrator(method)(self.said.log_joint)
        return calibrated[:, code].reshape(self.grid.shape)

    def error(self, method: str, code: int, scenario: Scenario) -> Floats:
        truth = scenario.predict_proba(self.grid.points)[:, code]
        return self.probability(method, code) - truth.reshape(self.grid.shape)

    def interval(self, code: int) -> tuple[Floats, Floats]:
        low, high = self.answers.interval(self.said.log_joint, code)
        return low.reshape(self.grid.shape), high.reshape(self.grid.shape)

    def sets(self, conformity: str, alpha: float) -> Bools:
        """With the classes on a last axis."""
        return self.answers.sets(self.said, conformity, alpha).reshape(*self.grid.shape, -1)


def ask_cells(ensemble: Ensemble, answers: Answers, grid: Grid) -> Cells:
    """Score the grid once for all maps."""
    return Cells(grid, answers, class_scores(ensemble.maps(grid)))


def interval_curves(answers: Answers, method: str, code: int) -> dict[str, Floats]:
    """For each ``stated`` probability of one of two classes: ``low``, ``high``, ``calibrated``.

    A model can be far surer than a probability can say in floats, so the curves run along
    ``place``, the inverse hyperbolic sine of the log-odds. Their ends lie beyond every score.
    """
    place = np.linspace(-REACH, REACH, CURVE_POINTS)
    odds, scores = np.sinh(place), np.abs(log_odds(answers.calibration.log_joint)[code])
    odds[[0, -1]] *= max(1, 2 * scores[np.isfinite(scores)].max(initial=0) / odds[-1])
    log_joint = log_expit(np.array([-odds, odds] if code else [odds, -odds]))
    low, high = answers.interval(log_joint, code)
    calibrated = answers.calibrator(method)(log_joint)[:, code]
    return {
        "place": place,
        "stated": expit(odds),
        "low": low,
        "high": high,
        "calibrated": calibrated,
    }
