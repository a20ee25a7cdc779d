"""Cautious classification at every level of α, from one fit and one scoring."""

from dataclasses import dataclass, field, replace
from math import inf

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator

from uncertainty.arrays import Bools, Floats, Ints, Labels, finite_array, label_positions
from uncertainty.data import Source
from uncertainty.data.grid import Grid
from uncertainty.data.rows import LabeledRows
from uncertainty.data.sampling import Stream, random_stream
from uncertainty.data.source import check_source
from uncertainty.errors import InputError, listed, share, whole_number
from uncertainty.evaluation.calibration.scores import calibration_error
from uncertainty.evaluation.conformal.chance import no_shift_limit
from uncertainty.evaluation.conformal.predictor import ConformalPredictor
from uncertainty.evaluation.conformal.set_model import SetModel, fit_and_calibrate
from uncertainty.evaluation.conformal.shift import ShiftTest
from uncertainty.evaluation.rejection.curves import (
    REGIONS,
    Coverage,
    RuleCurve,
    coverage_of,
    regions_of,
    rule_curve,
    with_promise_of,
)
from uncertainty.evaluation.rejection.metrics import SetMetrics, levels_passed, set_metric_curves
from uncertainty.limits import FLOAT, Work
from uncertainty.models.cost import COPIES_OF_SCORES, checked_cost
from uncertainty.models.inputs import choose_inputs, explaining_refusals
from uncertainty.models.scoring import notes_of

# By division, so that each level is the very float that an equal p-value is.
ALPHAS = (0.0, 0.002, 0.005, *(step / 100 for step in range(1, 101)))


@dataclass(frozen=True, eq=False)
class RejectionStudy:
    """Per-point arrays describe the test points, and curves have a value for each of ``alphas``.

    Attributes
    ----------
    p_values, probabilities : (points, classes)
        The set at level α holds the classes with p > α.
    metrics
        The `SetMetrics` at each level.
    rules
        A curve each for ``"density"``, ``"aleatoric"`` and ``"both"``, whose
        ``accuracy_at(shares)`` is the accuracy that is left when those shares are rejected.
    shift
        The `ShiftTest` of the test points.
    notes
        What had to be adjusted.
    """

    classes: Labels
    fitting: LabeledRows
    calibration: LabeledRows
    test: LabeledRows
    p_values: Floats  # (points, classes); the set at α is p > α.
    aleatoric_p_values: Floats  # The aleatoric rule rejects where this is at most α.
    probabilities: Floats  # (points, classes)
    predicted: Ints  # Positions among ``classes``, like ``test.codes``.
    alphas: Floats
    metrics: SetMetrics[Floats]
    rules: dict[str, RuleCurve]  # "density", "aleatoric" and "both"
    coverage: Coverage  # By class.
    overall: Coverage  # One part: the test points of all known classes.
    regions: Coverage  # The three quarters with the highest top probability, and the others.
    fitting_rejection_rate: Floats
    band: Floats  # Without shift, the test points' rejection rate lies between 0 and this.
    shift: ShiftTest
    notes: tuple[str, ...]
    model: BaseEstimator = field(repr=False)  # Fitted in the units that ``standardize`` chose.
    _scoring: SetModel = field(repr=False)
    _calibration: ConformalPredictor = field(repr=False)
    _aleatoric: str = field(repr=False)

    @property
    def correct(self) -> Bools:
        """Where the most probable class is right."""
        return np.asarray(self.predicted == self.test.codes)

    @property
    def conformity(self) -> str:
        """The kind of the sets."""
        return self._calibration.conformity

    @property
    def smallest_alpha(self) -> Floats:
        """For each class, the level below which it is in every set."""
        return np.asarray(1 / (self._calibration.ranked_among + 1))

    @property
    def calibration_error(self) -> float:
        """The expected calibration error of `probabilities`, in ten bins."""
        return calibration_error(self.probabilities, self.test.codes)

    def notes_at(self, alpha: float) -> list[str]:
        """Sentences on the classes that are accepted everywhere at this level."""
        return self._calibration.notes(self.classes.tolist(), share("alpha", alpha))

    def to_frame(self, *, beta: float = 1.0) -> pd.DataFrame:
        """Every curve, with a row for each level of α. ``beta`` is that of ``f_beta``."""
        table = {"alpha": self.alphas, **vars(self.metrics), "f_beta": self.metrics.f_beta(beta)}
        table["fitting_rejection_rate"] = self.fitting_rejection_rate
        table["no_shift_limit"] = self.band
        for rule, curve in self.rules.items():
            table[f"{rule}_rejected"] = curve.rejection_rate
            table[f"{rule}_accuracy"] = curve.kept_accuracy
        for label, coverage in zip(self.classes, self.coverage.observed, strict=True):
            table[f"coverage_{label}"] = coverage
        table["overall_coverage"] = self.overall.observed[0]
        table["set_size"] = self.overall.set_size[0]
        for region, coverage in zip(REGIONS, self.regions.observed, strict=True):
            table[f"{region}_coverage"] = coverage
        return pd.DataFrame(table)

    def retested(self, X: Floats) -> "RejectionStudy":
        """The same fit and calibration, with the test points moved to ``X``."""
        fitted = self._scoring, self._calibration
        parts = [self.fitting, self.calibration, replace(self.test, X=X)]
        return _tested(fitted, self.classes, parts, self.alphas, self._aleatoric, self.notes)

    def grid_p_values(self, grid: Grid) -> Floats:
        """Each class's p-value on a grid in the source's own units, (rows, columns, classes).

        For APS and RAPS it is the median over the lots that a point there may draw.
        """
        grid.require(Work(memory=FLOAT * grid.size * (5 * len(self.classes) + 4)))
        return self._calibration.p_values(self._scoring.scores(grid)).reshape(*grid.shape, -1)


def rejection_study(
    source: Source,
    classifier: BaseEstimator,
    *,
    n_train: int | None = None,
    n_test: int | None = None,
    seed: int = 0,
    calibration_size: float = 0.5,
    conformity: str = "density",
    aleatoric: str = "entropy",
    hidden: object = None,
    alphas: ArrayLike = ALPHAS,
    standardize: bool | None = None,
) -> RejectionStudy:
    """Fit a copy of ``classifier``, calibrate it, and measure its sets on test points.

    Parameters
    ----------
    n_train, n_test
        ``n_train`` counts fitting and calibration points together. By default a scenario gives
        2,000 of each, and a table two thirds and one third of its rows, up to 8,000 and 4,000.
    conformity
        As in `CautiousClassifier`.
    aleatoric
        What the aleatoric rule ranks by: ``"entropy"`` or ``"rescaled_error"``.
    hidden
        The label of a class whose training points are left out, so that it is new at test time.
    alphas
        Ascending levels for the curves.
    standardize
        As in `fit_ensemble`.

    Returns
    -------
    RejectionStudy
        The test points' p-values, and every curve against α.

    Examples
    --------
    >>> import uncertainty as um
    >>> blobs = um.load_scenario("two-blobs")
    >>> um.rejection_study(blobs, um.GaussianClassifier(), n_test=50).p_values.shape
    (50, 2)
    """
    levels = finite_array("alphas", alphas).copy()
    if levels.ndim != 1 or not levels.size or (np.diff(levels, prepend=0, append=1) < 0).any():
        raise InputError("alphas must be one or more ascending numbers from 0 to 1.")
    check_source(source)
    classes = _known_classes(source, hidden)
    train, test, split_notes = _train_and_test(source, n_train, n_test, seed, len(classes))
    fitting, aside = train.set_aside(calibration_size, random_stream(seed, Stream.CALIBRATION))
    if hidden is not None:  # After the split, so that no other row moves.
        fitting, aside, test = (
            replace(rows, codes=label_positions(rows.y, classes)) for rows in (fitting, aside, test)
        )
        fitting, aside = fitting[fitting.codes >= 0], aside[aside.codes >= 0]
        count = int((test.y == hidden).sum())
        split_notes.append(
            f"Class {hidden} is hidden from training; the test points hold {count} of it."
        )
    inputs, notes = choose_inputs(source, classifier, standardize)
    parts = fitting, aside, test = [inputs.given(one) for one in (fitting, aside, test)]
    checked_cost(classifier, len(fitting), inputs, n_scored=sum(map(len, parts)))
    with explaining_refusals(inputs):
        fitted = fit_and_calibrate(classifier, seed, fitting, aside, conformity, inputs)
    said = (*inputs.source.notes, *split_notes, *notes, *notes_of(fitted[0].model))
    return _tested(fitted, classes, parts, levels, aleatoric, said)


def _tested(
    fitted: tuple[SetModel, ConformalPredictor],
    classes: Labels,
    parts: list[LabeledRows],
    levels: Floats,
    aleatoric: str,
    notes: tuple[str, ...],
) -> RejectionStudy:
    (scoring, calibration), (fitting, aside, test) = fitted, parts
    test_scores = scoring.scores(test.X)

    p, probabilities = calibration.p_values(test_scores), test_scores.probabilities
    aleatoric_p = calibration.aleatoric_p_values(probabilities, aleatoric)
    predicted, codes = scoring.predicted(probabilities), test.codes
    correct = predicted == codes
    passed = levels_passed(p, levels)
    by_rule = {"density": passed.max(axis=1), "aleatoric": levels_passed(aleatoric_p, levels)}
    by_rule["both"] = np.minimum(by_rule["density"], by_rule["aleatoric"])
    fitting_p = np.sort(calibration.p_values(scoring.scores(fitting.X)).max(axis=1))
    shift = calibration.shift(calibration.tally(test_scores))
    band = shift.band(levels)
    if calibration.is_pooled:  # The alarm's band is that of class-wise sets.
        band = no_shift_limit((len(calibration.codes),), shift.n_independent, levels)
    coverage, overall, regions = _coverages(
        calibration, test_scores.log_joint, passed, codes, levels
    )
    return RejectionStudy(
        classes,
        fitting,
        aside,
        test,
        p_values=p,
        aleatoric_p_values=aleatoric_p,
        probabilities=probabilities,
        predicted=predicted,
        alphas=levels,
        metrics=set_metric_curves(passed, codes, predicted, len(levels)),
        rules={rule: rule_curve(kept, correct, len(levels)) for rule, kept in by_rule.items()},
        coverage=coverage,
        overall=overall,
        regions=regions,
        fitting_rejection_rate=np.searchsorted(fitting_p, levels, side="right") / len(fitting_p),
        band=band,
        shift=shift,
        notes=notes,
        model=scoring.model,
        _scoring=scoring,
        _calibration=calibration,
        _aleatoric=aleatoric,
    )


def _coverages(
    calibration: ConformalPredictor,
    log_joint: Floats,
    passed: Ints,
    codes: Ints,
    levels: Floats,
) -> tuple[Coverage, Coverage, Coverage]:
    """By class, over all, and by region."""

    def by(parts: Ints, counts: Ints, *, promised: bool) -> Coverage:
        return coverage_of(parts, passed, codes, counts, levels, promised=promised)

    pooled, counts = calibration.is_pooled, calibration.counts
    classes = by(codes, counts, promised=not pooled)
    overall = by(np.zeros_like(codes), counts.sum(keepdims=True), promised=pooled)
    known, tested = (regions_of(one, log_joint) for one in (calibration.known.log_joint, log_joint))
    regions = by(tested, np.bincount(known, minlength=len(REGIONS)), promised=False)
    return classes, overall if pooled else with_promise_of(overall, classes), regions


def _train_and_test(
    source: Source, n_train: int | None, n_test: int | None, seed: int, n_classes: int
) -> tuple[LabeledRows, LabeledRows, list[str]]:
    """`Source.split` with checks, and a note if it leaves rows unused."""
    if n_train is not None:
        whole_number("n_train, with a point for each class,", n_train, least=len(source.classes))
    if n_test is not None:
        whole_number("n_test", n_test, least=1)
    # Drawing many points takes long, so look ahead to their scores.
    n_points = min((n_train or 0) + (n_test or 0), source.n_rows or inf)
    Work(memory=FLOAT * n_points * (COPIES_OF_SCORES * n_classes + 20)).require(
        f"A study of {n_points:,} points", "use a smaller n_train or n_test"
    )
    train, test = source.split(n_train, n_test, whole_number("seed", seed, least=0))
    if (used := len(train) + len(test)) < (source.n_rows or used):
        return train, test, [f"The study uses {used:,} of the table's {source.n_rows:,} rows."]
    return train, test, []


def _known_classes(source: Source, hidden: object) -> Labels:
    labels = source.classes.tolist()
    if hidden is None:
        return source.classes
    if hidden not in labels:
        raise InputError(f"There is no class {hidden!r} to hide. The classes are {listed(labels)}.")
    if len(labels) == 2:
        raise InputError(f"Hiding {hidden} would leave one class, and a classifier needs two.")
    return np.delete(source.classes, labels.index(hidden))
