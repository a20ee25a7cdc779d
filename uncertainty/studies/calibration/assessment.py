"""An ensemble's calibration on test points. Every number is a member's own, then averaged."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from uncertainty.arrays import Bools, Floats, Ints, softmax
from uncertainty.calibration.calibrators import fit_calibrator
from uncertainty.calibration.scores import Reliability, brier_score, log_loss, reliability
from uncertainty.calibration.venn_abers import venn_abers
from uncertainty.classifiers.conformal import ConformalPredictor, log_odds
from uncertainty.data.inputs import Inputs
from uncertainty.ensemble import Ensemble
from uncertainty.ensemble.parallel import one_blas_thread
from uncertainty.errors import listed
from uncertainty.frames import join_rows
from uncertainty.studies.calibration.partition import Partition

UNCALIBRATED = "none"


@dataclass(frozen=True, eq=False)
class MemberOutputs:
    """One member's log-weights, (classes, points), at points that it was not fitted on."""

    calibration: Floats
    calibration_codes: Ints
    test: Floats
    test_codes: Ints
    has_density: bool

    def calibrator(self, method: str) -> Callable[[Floats], Floats]:
        """From log-weights to probabilities, (points, classes)."""
        if method == UNCALIBRATED:
            return _probabilities
        with one_blas_thread():
            mend = fit_calibrator(method, _probabilities(self.calibration), self.calibration_codes)
        return lambda log_joint: mend(_probabilities(log_joint))

    def interval(self, log_joint: Floats, code: int) -> tuple[Floats, Floats]:
        """The Venn-Abers interval for one of two classes."""
        scores, queries = log_odds(self.calibration)[code], log_odds(log_joint)[code]
        return venn_abers(scores, self.calibration_codes == code, queries)

    def sets(self, log_joint: Floats, conformity: str, alpha: float) -> Bools:
        """Class-wise conformal sets, (points, classes), on ``"probability"`` or ``"density"``."""
        calibration = ConformalPredictor(self.calibration, self.calibration_codes, conformity)
        return calibration.p_values(log_joint) > alpha

    @property
    def counts(self) -> Ints:
        """The calibration points of each class."""
        return np.bincount(self.calibration_codes, minlength=len(self.calibration))


def _probabilities(log_joint: Floats) -> Floats:
    return softmax(log_joint, axis=0).T


def ask_member(ensemble: Ensemble, partition: Partition, number: int) -> MemberOutputs:
    """One member's answers on its calibration and test points."""
    member, whole = ensemble.members[number], Inputs(partition.source, ensemble.draws.form)
    own, test = map(whole.given, partition.held_back(number))
    points = ensemble.draws.inputs.points(join_rows([own.X, test.X]))
    ensemble.require_room_for(len(points))
    with one_blas_thread():
        at_own, at_test = np.split(member.log_joint(points), [len(own)], axis=1)
    return MemberOutputs(at_own, own.codes, at_test, test.codes, member.has_counts)


def ask_members(ensemble: Ensemble, partition: Partition) -> list[MemberOutputs]:
    return [ask_member(ensemble, partition, number) for number in range(len(ensemble.members))]


@dataclass(frozen=True)
class Assessment:
    """The members' mean ``brier``, ``log_loss`` and ``ece``, and the mean of their bins."""

    scores: dict[str, float]
    bins: Reliability


def _assessment(forecasts: Sequence[tuple[Floats, Ints]]) -> Assessment:
    bins = [reliability(*forecast) for forecast in forecasts]
    scores = {
        "brier": [brier_score(*forecast) for forecast in forecasts],
        "log_loss": [log_loss(*forecast) for forecast in forecasts],
        # Not that of the mean bins, in which one member's excess cancels another's lack.
        "ece": [one.ece for one in bins],
    }
    mean_bins = np.mean([(one.counts, one.stated, one.right) for one in bins], axis=0)
    means = {name: float(np.mean(values)) for name, values in scores.items()}
    return Assessment(means, Reliability(*mean_bins))


def assess(answers: Sequence[MemberOutputs], method: str) -> Assessment:
    """Test scores after the calibrator ``method``, or without one for `UNCALIBRATED`."""
    return _assessment([(one.calibrator(method)(one.test), one.test_codes) for one in answers])


def assess_truth(partition: Partition) -> Assessment:
    """A scenario's true probabilities on the same test points."""
    truth, test = partition.source.truth, partition.held_back(0)[1]
    assert truth
    return _assessment([(truth.predict_proba(test.X), test.codes)])


def assess_sets(answers: Sequence[MemberOutputs], alpha: float) -> dict[str, dict[str, float]]:
    """For each kind of conformity that the model has: ``coverage``, ``set_size`` and ``empty``."""

    def numbers(one: MemberOutputs, conformity: str) -> list[float]:
        sets = one.sets(one.test, conformity, alpha)
        covered, sizes = sets[np.arange(len(sets)), one.test_codes], sets.sum(axis=1)
        return [covered.mean(), sizes.mean(), np.mean(sizes == 0)]

    results = {}
    for conformity in ("probability", "density")[: 1 + answers[0].has_density]:
        means = np.mean([numbers(one, conformity) for one in answers], axis=0).tolist()
        results[conformity] = dict(zip(("coverage", "set_size", "empty"), means, strict=True))
    return results


def mean_interval_width(answers: Sequence[MemberOutputs]) -> float:
    return float(np.mean([np.diff(one.interval(one.test, 1), axis=0).mean() for one in answers]))


def partition_notes(partition: Partition, answers: MemberOutputs) -> list[str]:
    """Where the points come from, and what they lack."""
    source = partition.source
    sizes = (
        f"is calibrated on {len(answers.calibration_codes):,} and tested on "
        f"{len(answers.test_codes):,}"
    )
    if truth := source.truth:
        notes = [f"Each member {sizes} further points."]
        if truth.unseen:
            notes.append(f"Class {truth.unseen.name} occurs only at test time, and is left out.")
    else:
        notes = [f"Members train on one half of the rows. Each {sizes} rows of the other half."]
    if absent := source.classes[answers.counts == 0].tolist():
        notes.append(f"Class {listed(absent)} has no calibration points, so it is not calibrated.")
    if untested := np.delete(source.classes, np.unique(answers.test_codes)).tolist():
        notes.append(f"Class {listed(untested)} has no test points, so no score speaks for it.")
    return notes
