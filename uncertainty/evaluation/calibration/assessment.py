"""The calibration of an ensemble's prediction on test points."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from uncertainty.arrays import Bools, Floats, Ints, log_odds
from uncertainty.data.inputs import Inputs
from uncertainty.ensemble import Ensemble, Scores
from uncertainty.errors import listed
from uncertainty.evaluation.calibration.calibrators import fit_calibrator
from uncertainty.evaluation.calibration.partition import Partition
from uncertainty.evaluation.calibration.scores import (
    Reliability,
    brier_score,
    log_loss,
    reliability,
    with_ties,
)
from uncertainty.evaluation.calibration.venn_abers import venn_abers
from uncertainty.evaluation.conformal.predictor import ClassScores, ConformalPredictor
from uncertainty.parallel import one_blas_thread

UNCALIBRATED = "none"


@dataclass(frozen=True, eq=False)
class Answers:
    """What an ensemble says at points that it was not fitted on. Its ``log_joint`` is ln p."""

    calibration: ClassScores
    calibration_codes: Ints
    test: ClassScores
    test_codes: Ints
    has_density: bool

    def calibrator(self, method: str) -> Callable[[Floats], Floats]:
        """From ln p, (classes, points), to probabilities, (points, classes)."""
        if method == UNCALIBRATED:
            return lambda log_p: np.exp(log_p.T)
        with one_blas_thread():
            mend = fit_calibrator(method, self.calibration.log_joint.T, self.calibration_codes)
        return lambda log_p: mend(log_p.T)

    def interval(self, log_p: Floats, code: int) -> tuple[Floats, Floats]:
        """The Venn-Abers interval for one of two classes."""
        scores, queries = (
            with_ties(log_odds(one)[code]) for one in (self.calibration.log_joint, log_p)
        )
        return venn_abers(scores, self.calibration_codes == code, queries)

    def sets(self, asked: ClassScores, conformity: str, alpha: float) -> Bools:
        """Class-wise conformal sets, (points, classes), on ``"probability"`` or ``"density"``."""
        calibration = ConformalPredictor(self.calibration, self.calibration_codes, conformity)
        return calibration.p_values(asked) > alpha

    @property
    def counts(self) -> Ints:
        """The calibration points of each class."""
        return np.bincount(self.calibration_codes, minlength=len(self.calibration.log_joint))


def class_scores(scores: Scores) -> ClassScores:
    """The prediction, and the members' mean counts if they have any."""
    log_p, log_counts = scores.measured(
        lambda said, _: said.log_mean,
        lambda said, _: said.log_counts if said.has_counts else said.log_mean,
    )
    return ClassScores(log_p.T, log_counts.T)


def ask_ensemble(ensemble: Ensemble, partition: Partition) -> Answers:
    own, test = map(Inputs(partition.source, ensemble.draws.form).given, partition.held_back())
    at_own, at_test = (class_scores(ensemble.scores(rows.X)) for rows in (own, test))
    return Answers(at_own, own.codes, at_test, test.codes, ensemble.members[0].says.has_counts)


@dataclass(frozen=True)
class Assessment:
    """``brier``, ``log_loss`` and ``ece``, and the bins of the last."""

    scores: dict[str, float]
    bins: Reliability


def _assessment(p: Floats, codes: Ints) -> Assessment:
    bins = reliability(p, codes)
    scores = {"brier": brier_score(p, codes), "log_loss": log_loss(p, codes), "ece": bins.ece}
    return Assessment(scores, bins)


def assess(answers: Answers, method: str) -> Assessment:
    """Test scores after the calibrator ``method``, or without one for `UNCALIBRATED`."""
    return _assessment(answers.calibrator(method)(answers.test.log_joint), answers.test_codes)


def assess_truth(partition: Partition) -> Assessment:
    """A scenario's true probabilities on the same test points."""
    truth, test = partition.source.truth, partition.held_back()[1]
    assert truth
    return _assessment(truth.predict_proba(test.X), test.codes)


def assess_sets(answers: Answers, alpha: float) -> dict[str, dict[str, float]]:
    """For each kind of conformity that the model has: ``coverage``, ``set_size`` and ``empty``."""
    results = {}
    for conformity in ("probability", "density")[: 1 + answers.has_density]:
        sets = answers.sets(answers.test, conformity, alpha)
        covered, sizes = sets[np.arange(len(sets)), answers.test_codes], sets.sum(axis=1)
        numbers = {"coverage": covered, "set_size": sizes, "empty": sizes == 0}
        results[conformity] = {name: float(one.mean()) for name, one in numbers.items()}
    return results


def mean_interval_width(answers: Answers) -> float:
    return float(np.diff(answers.interval(answers.test.log_joint, 1), axis=0).mean())


def partition_notes(partition: Partition, answers: Answers) -> list[str]:
    """Where the points come from, and what they lack."""
    source = partition.source
    sizes = (
        f"is calibrated on {len(answers.calibration_codes):,} and tested on "
        f"{len(answers.test_codes):,}"
    )
    if truth := source.truth:
        notes = [f"The prediction {sizes} further points."]
        if truth.unseen:
            notes.append(f"Class {truth.unseen.name} occurs only at test time, and is left out.")
    else:
        notes = [f"The model learns from one half of the rows, and {sizes} of the others."]
    if absent := source.classes[answers.counts == 0].tolist():
        notes.append(f"Class {listed(absent)} has no calibration points, so it is not calibrated.")
    if untested := np.delete(source.classes, np.unique(answers.test_codes)).tolist():
        notes.append(f"Class {listed(untested)} has no test points, so no score speaks for it.")
    return notes
