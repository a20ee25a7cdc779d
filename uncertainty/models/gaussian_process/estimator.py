"""The public classifier: its settings, and the steps of a fit."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np
from sklearn.base import BaseEstimator

from uncertainty.arrays import Floats, Ints
from uncertainty.data import Source
from uncertainty.data.spread import measure_spreads
from uncertainty.data.weights import WeightedPoints
from uncertainty.errors import InputError, positive_number
from uncertainty.models.batched import BatchClassifier
from uncertainty.models.declaration import Estimator, Values
from uncertainty.models.gaussian_process import laplace
from uncertainty.models.gaussian_process.learning import USUAL_AMPLITUDE, learned
from uncertainty.models.gaussian_process.posterior import LengthScales, Posterior
from uncertainty.models.gaussian_process.prior import Basis
from uncertainty.settings import Choice, Number

MOST_AMPLITUDE = 100.0
LEFT_VARIANCE = 2e-3  # Of a logit at a training point, which the basis need not explain.
NOTED_SHARE = 0.02  # Of the prior's variance, left unexplained at the mean training point.


class GaussianProcess(BatchClassifier):
    """A Gaussian process on the logits, with a normal approximation of its posterior.

    The log-odds of any two classes have the prior covariance amplitude² exp(−d² / 2 length_scale²).
    In an ensemble, a member is one function from the posterior, and far from the data that is the
    prior. `predict_proba` is the posterior's mean. The cost is linear in the number of rows.

    Parameters
    ----------
    length_scale : float or "auto"
        How far a label's influence reaches, in the rows' units. ``"auto"`` gives each of d features
        its standard deviation times d / √(d + 8).
    amplitude : float or "auto"
        The prior's standard deviation of the log-odds. ``"auto"`` learns it from the labels,
        centers the prior at the classes' shares, and fits a variational posterior. A number, at
        most 100, gives a fixed prior that favors no class, and Laplace's approximation.

    Examples
    --------
    >>> model = GaussianProcess(length_scale=1.0).fit([[0], [1], [4], [5]], ["a", "a", "b", "b"])
    >>> model.predict_proba([[0.5], [50]]).round(1)
    array([[0.9, 0.1],
           [0.5, 0.5]])
    """

    is_second_order: ClassVar[bool] = True

    def __init__(self, length_scale: float | str = "auto", amplitude: float | str = "auto") -> None:
        self.length_scale = length_scale
        self.amplitude = amplitude

    @property
    def notes_(self) -> list[str]:
        """What the fit had to adjust."""
        assert isinstance(self._member, Posterior)
        return list(self._member.notes)

    def fit_sets(
        self, X: Floats, codes: Ints, n_classes: int, seeds: Sequence[int]
    ) -> list[Posterior]:
        """One posterior for each set. Nothing in a fit depends on its seed."""
        return [self._fit_one(*one, n_classes) for one in zip(X, codes, strict=True)]

    def _fixed_amplitude(self) -> float | None:
        if isinstance(self.amplitude, str) and self.amplitude == "auto":
            return None
        amplitude = positive_number("amplitude", self.amplitude)
        if amplitude > MOST_AMPLITUDE:
            raise InputError(f"amplitude must be at most {MOST_AMPLITUDE:g}, not {amplitude:g}.")
        return amplitude

    def _fit_one(self, X: Floats, codes: Ints, n_classes: int) -> Posterior:
        fixed, units = self._fixed_amplitude(), self._units(X)
        tolerance = LEFT_VARIANCE / max(fixed or 0, USUAL_AMPLITUDE) ** 2
        basis, features = Basis.spanning(units.of(X), tolerance, most_inducing_points(n_classes))
        if fixed:
            mixing, offsets = fixed * laplace.logit_mixing(n_classes), np.zeros(n_classes)
            objective = laplace.ModeObjective(features, codes, mixing, offsets, np.ones(len(X)))
            mode = objective.mode()
        else:
            objective, mode = learned(features, codes, n_classes)
        roots = np.array([laplace.covariance_root(features, one) for one in objective.bends(mode)])
        notes = []
        if 1 - np.vdot(features, features) / len(X) > NOTED_SHARE:
            notes.append(
                f"The Gaussian process rests on {len(features):,} of the training points, too few "
                "for this length scale, so it overstates its uncertainty. A longer one needs fewer."
            )
        return Posterior(
            units, basis, objective.mixing, objective.offsets, mode, roots, tuple(notes)
        )

    def _units(self, X: Floats) -> LengthScales:
        center = np.median(X, axis=0)
        if not isinstance(self.length_scale, str):
            length = positive_number("length_scale", self.length_scale)
            return LengthScales(center, np.full(X.shape[1], length))
        if self.length_scale != "auto":
            raise InputError(
                f"length_scale must be a positive number or 'auto', not {self.length_scale!r}."
            )
        d = max(1, int(np.count_nonzero(np.ptp(X, axis=0))))
        return LengthScales(
            center, measure_spreads([WeightedPoints.of(X)]).own[0][0] * d / (d + 8) ** 0.5
        )


def most_inducing_points(n_classes: int) -> int:
    """Fewer for more classes, since each has a weight for every one."""
    return {2: 1000, 3: 750}.get(n_classes, 500)


LENGTH_AS = Choice(
    "length-as",
    "Length scale as",
    "The length scale can be taken from the data, or be a number that is the same at every size.",
    "data",
    {"data": "From data", "number": "Number"},
    compact=True,
)
LENGTH = Number(
    "length",
    "Length scale",
    "How far a point's label has a say, in the axes' units or, for a table, in spreads.",
    1.5,
    (0.5, 0.7, 1.0, 1.5, 2.0, 3.0, 5.0, 7.0, 10.0),
    only_if=(LENGTH_AS.id, "number"),
)
AMPLITUDE = Choice(
    "amplitude",
    "Amplitude",
    "How sure the functions may be: learned from the labels, around the classes' shares, or "
    "fixed, around even odds.",
    "auto",
    {"auto": "Learned", "fixed": "Fixed at 3"},
    compact=True,
)


def _build(values: Values, _: Source) -> BaseEstimator:
    amplitude = USUAL_AMPLITUDE if values[AMPLITUDE.id] == "fixed" else "auto"
    return GaussianProcess(values.get(LENGTH.id, "auto"), amplitude)


GAUSSIAN_PROCESS = Estimator(
    "gaussian-process",
    "Gaussian process",
    (LENGTH_AS, LENGTH, AMPLITUDE),
    _build,
    prominent=2,
    group="Boundaries",
    description="A member is a smooth function that fits the sample.",
    place=80,
)
