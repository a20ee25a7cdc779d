"""One member's probabilities, intervals and sets, over a grid or along its own scale."""

from dataclasses import dataclass

import numpy as np

from uncertainty.arrays import Bools, Floats
from uncertainty.data import Scenario
from uncertainty.ensemble import Ensemble
from uncertainty.ensemble.parallel import one_blas_thread
from uncertainty.grid import Grid
from uncertainty.studies.calibration.assessment import MemberOutputs, ask_member
from uncertainty.studies.calibration.partition import Partition

CURVE_POINTS = 201


@dataclass(frozen=True, eq=False)
class MemberMaps:
    """Each map has the grid's shape."""

    grid: Grid
    answers: MemberOutputs
    log_joint: Floats

    def probability(self, method: str, code: int) -> Floats:
        return self.answers.calibrator(method)(self.log_joint)[:, code].reshape(self.grid.shape)

    def error(self, method: str, code: int, scenario: Scenario) -> Floats:
        truth = scenario.predict_proba(self.grid.points)[:, code]
        return self.probability(method, code) - truth.reshape(self.grid.shape)

    def interval(self, code: int) -> tuple[Floats, Floats]:
        low, high = self.answers.interval(self.log_joint, code)
        return low.reshape(self.grid.shape), high.reshape(self.grid.shape)

    def sets(self, conformity: str, alpha: float) -> Bools:
        """With the classes on a last axis."""
        return self.answers.sets(self.log_joint, conformity, alpha).reshape(*self.grid.shape, -1)


def map_member(ensemble: Ensemble, partition: Partition, member: int, grid: Grid) -> MemberMaps:
    """Score the grid once for all of a member's maps."""
    answers = ask_member(ensemble, partition, member)
    cells = ensemble.source.standardize_grid(grid)
    with one_blas_thread():
        log_joint = ensemble.members[member].log_joint_grid(cells, len(ensemble.classes))
    return MemberMaps(grid, answers, log_joint)


def interval_curves(answers: MemberOutputs, method: str, code: int) -> dict[str, Floats]:
    """For each ``stated`` probability of one of two classes: ``low``, ``high``, ``calibrated``."""
    # Exactly 0 and 1 would lie beyond all calibration points, where hardly a query falls.
    stated = np.clip(np.linspace(0, 1, CURVE_POINTS), 1e-3, 1 - 1e-3)
    log_joint = np.log([1 - stated, stated] if code else [stated, 1 - stated])
    low, high = answers.interval(log_joint, code)
    calibrated = answers.calibrator(method)(log_joint)[:, code]
    return {"stated": stated, "low": low, "high": high, "calibrated": calibrated}
