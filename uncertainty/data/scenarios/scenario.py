"""Classes in the plane whose true distribution is known."""

from dataclasses import KW_ONLY, dataclass, fields, replace
from functools import cached_property, lru_cache
from numbers import Real
from typing import ClassVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import ndtri

from uncertainty.arrays import Bools, Floats, Ints, Labels, finite_points, softmax
from uncertainty.data.frames import named_places, take_columns
from uncertainty.data.gaussians import Gaussians
from uncertainty.data.grid import Grid
from uncertainty.data.rows import N_HELD_OUT, LabeledRows
from uncertainty.data.sampling import Stream, class_sequence, random_stream
from uncertainty.data.scenarios.components import Chain, Component, Pair, Part, checked_pair
from uncertainty.data.scenarios.noise import checked_rate, even_uniforms, flipped, noisy_log_joint
from uncertainty.errors import InputError, positive_number, whole_number
from uncertainty.limits import FLOAT, Work

STUDY_SIZE = 2000  # A study's training points, and its test points, unless it says otherwise.
FAR_SPREADS = 6
MOST_SHIFT = 100
# In radii of the training points. It is slanted, so that it runs along no upright or level border.
DRIFT = 1.5 * np.array([0.8, 0.6])
_FEW_GAUSSIANS = 12  # Up to here, comparing with every threshold is quicker than a search.


@dataclass(frozen=True)
class Group:
    """A class: a mixture of Gaussians and curves. Priors are relative among a scenario's classes.

    Examples
    --------
    >>> Group("A", (Component((0, 0)), Component((3, 0), weight=3))).density.weights
    array([0.25, 0.75])
    """

    name: str
    components: tuple[Part, ...]
    prior: float = 1.0

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not self.name.strip():
            raise InputError(f"A class needs a name in text, not {self.name!r}.")
        if not self.components:
            raise InputError(f"Class {self.name} has no component: give it one.")
        checked = tuple(
            component.checked(f"component {number} of class {self.name}")
            for number, component in enumerate(self.components, start=1)
        )
        object.__setattr__(self, "components", checked)
        prior = positive_number(f"The prior of class {self.name}", self.prior)
        object.__setattr__(self, "prior", prior)

    @cached_property
    def density(self) -> Gaussians:
        """The true density of this class."""
        gaussians = [one for component in self.components for one in component.gaussians()]
        weights = np.array([one.weight for one in gaussians])
        return Gaussians(
            weights / weights.sum(),
            np.array([one.mean for one in gaussians]),
            np.array([one.covariance for one in gaussians]),
        )

    @property
    def has_curve(self) -> bool:
        return any(isinstance(component, Chain) for component in self.components)

    def points_from(self, normals: Floats) -> Floats:
        """Points from three standard normal numbers each; the third picks the component."""
        mixture = self.density
        thresholds = ndtri(np.cumsum(mixture.weights)[:-1])
        first, second, third = np.ascontiguousarray(normals.T)
        if len(thresholds) < _FEW_GAUSSIANS:
            chosen = (thresholds[:, None] < third).sum(axis=0)
        else:
            chosen = thresholds.searchsorted(third)
        points: Floats = mixture.means.T.take(chosen, axis=1)
        factors = np.linalg.cholesky(mixture.covariances)
        points += factors[:, :, 0].T.take(chosen, axis=1) * first
        points[1] += factors[:, 1, 1].take(chosen) * second
        return points.T


@dataclass(frozen=True)
class Scenario:
    """A Gaussian mixture per class, and the window in which to look at them.

    ``unseen`` is a group that occurs only at test time; its prior is its share of the test points.
    Classes are kept in the order of their names, which is scikit-learn's order of columns.

    Parameters
    ----------
    groups
        Two or more classes, with different names.
    window
        The `Grid` that maps use by default.
    label_noise
        See `with_label_noise`.
    shift
        See `shifted`.

    Examples
    --------
    >>> groups = Group("A", (Component((-1, 0)),)), Group("B", (Component((1, 0)),))
    >>> Scenario(groups, Grid((-4, 4), (-4, 4))).predict_proba([[0, 0]])
    array([[0.5, 0.5]])
    """

    groups: tuple[Group, ...]
    window: Grid
    _: KW_ONLY
    title: str = "Scenario"
    description: str = ""
    unseen: Group | None = None
    label_noise: float = 0.0
    shift: float = 0.0

    feature_names: ClassVar[tuple[str, ...]] = ("x", "y")
    label_name: ClassVar[str] = "class"
    notes: ClassVar[tuple[str, ...]] = ()
    n_rows: ClassVar[None] = None
    dataset: ClassVar[None] = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "groups", tuple(sorted(self.groups, key=lambda g: g.name)))
        if len(self.groups) < 2:
            raise InputError("The scenario has one class or none: a classifier needs two.")
        if not isinstance(self.window, Grid):
            raise InputError("The window must be a Grid, such as Grid(x=(-5, 5), y=(-5, 5)).")
        names = [group.name for group in self._test_groups]
        if repeated := [name for name in names if names.count(name) > 1]:
            raise InputError(f"Two classes are called {repeated[0]}: rename one.")
        if self.unseen and self.unseen.prior >= 1:
            raise InputError(f"The share of the test-only class {names[-1]} must be below 1.")
        object.__setattr__(self, "label_noise", checked_rate(self.label_noise, len(self.groups)))
        shift: object = self.shift
        if isinstance(shift, bool) or not (
            isinstance(shift, Real) and 0 <= float(shift) <= MOST_SHIFT
        ):
            raise InputError(f"A shift must be a number from 0 to {MOST_SHIFT}, not {shift!r}.")
        object.__setattr__(self, "shift", abs(float(shift)))

    def __repr__(self) -> str:
        # A scenario's id in links is a digest of this text, so it leaves out what is zero.
        names = [one.name for one in fields(self) if getattr(self, one.name) != 0]
        return f"Scenario({', '.join(f'{name}={getattr(self, name)!r}' for name in names)})"

    @property
    def classes(self) -> Labels:
        """The labels that occur in training, in the order of `predict_proba`'s columns."""
        return np.array([group.name for group in self.groups])

    @property
    def truth(self) -> "Scenario":
        """What gives the true probabilities: a scenario does so itself."""
        return self

    @property
    def priors(self) -> Floats:
        """Each class's share of the training points, before any label is flipped."""
        priors = np.array([group.prior for group in self.groups])
        return np.asarray(priors / priors.sum())

    @property
    def true_components(self) -> dict[str, int] | None:
        """Each class's number of Gaussians, or None if there is no such number to recover.

        A curve's chain could be of any length, and label noise mixes all classes into each.
        """
        if self.label_noise or any(group.has_curve for group in self.groups):
            return None
        return {group.name: len(group.components) for group in self.groups}

    def is_far(self, points: Floats) -> Bools:
        """Which points lie over `FAR_SPREADS` from every Gaussian of the training classes."""
        far = np.ones(len(points), bool)
        for density in (group.density for group in self.groups):
            for mean, covariance in zip(density.means, density.covariances, strict=True):
                offsets = points - mean
                far &= (offsets @ np.linalg.inv(covariance) * offsets).sum(1) > FAR_SPREADS**2
        return far

    @property
    def _test_groups(self) -> tuple[Group, ...]:
        return (*self.groups, self.unseen) if self.unseen else self.groups

    def with_unseen(
        self, *, share: float | None = None, center: Pair | None = None, spread: float | None = None
    ) -> "Scenario":
        """A copy whose test-only class is changed, added, or removed by ``share=0``.

        ``center`` moves its mean, and ``spread`` makes its components round, with that standard
        deviation. An added class needs a center; its share is 0.1 and its spread 1 by default.
        """
        if share == 0:
            return replace(self, unseen=None)
        if self.unseen is None and center is None:
            raise InputError("The scenario has no test-only class yet: give it a center.")
        group = self.unseen or Group("new", (Component((0, 0)),), 0.1)
        components = group.components
        if center is not None:
            x, y = checked_pair(f"The mean of class {group.name}", center)
            # By way of the origin, so that a lone Gaussian lands on the center to the last bit.
            dx, dy = -(group.density.weights @ group.density.means)
            components = tuple(one.shifted(dx, dy).shifted(x, y) for one in components)
        if spread is not None:
            spread = positive_number("spread", spread)
            components = tuple(one.with_spread(spread) for one in components)
        prior = group.prior if share is None else positive_number("share, unless 0,", share)
        return replace(self, unseen=Group(group.name, components, prior))

    def with_label_noise(self, rate: float) -> "Scenario":
        """A copy in which a label becomes one of the other classes with probability ``rate``.

        That holds for training and test points alike, and the truth follows. The points stay, and
        a higher rate only adds flips. A test-only class keeps its label, and so does each class's
        first training point, so that no class is left without one.

        Examples
        --------
        >>> import uncertainty as um
        >>> um.load_scenario("two-blobs").with_label_noise(0.1).predict_proba([[-99, 0]])
        array([[0.9, 0.1]])
        """
        same = checked_rate(rate, len(self.groups)) == self.label_noise
        return self if same else replace(self, label_noise=rate)

    def shifted(self, amount: float) -> "Scenario":
        """A copy whose test points have drifted up and to the right, and keep their labels.

        The truth moves with them. Training and calibration points stay. At 1, a severe shift, the
        drift is 1.5 times the root mean square distance of the training points from their mean.
        ``amount`` counts from those points, so 0 undoes a shift.

        Examples
        --------
        >>> import uncertainty as um
        >>> blobs = um.load_scenario("two-blobs")
        >>> (blobs.shifted(1).sample_test(1)[0] - blobs.sample_test(1)[0]).round(2)
        array([[2.47, 1.86]])
        """
        moved = replace(self, shift=amount)
        return self if moved.shift == self.shift else moved

    @cached_property
    def _offset(self) -> Floats:
        """How far each test point has moved."""
        densities = [group.density for group in self.groups]
        shares = zip(self.priors, densities, strict=True)
        weights = np.concatenate([prior * one.weights for prior, one in shares])
        means = np.concatenate([one.means for one in densities])
        spreads = np.concatenate([one.covariances for one in densities]).trace(axis1=1, axis2=2)
        radius = np.sqrt(weights @ (np.square(means - weights @ means).sum(axis=1) + spreads))
        return np.asarray(self.shift * radius * DRIFT)

    def sample(self, n: int, seed: int = 0) -> tuple[Floats, Labels]:
        """``n`` stratified training points. A larger sample starts with every smaller one."""
        drawn = self.draw(whole_number("n", n, least=0), seed)
        return drawn.X, drawn.y

    def sample_test(self, n: int, seed: int = 0) -> tuple[Floats, Labels]:
        """``n`` stratified test points, independent of `sample`, with the unseen group's share."""
        drawn = self._draw_test(whole_number("n", n, least=0), seed)
        return drawn.X, drawn.y

    def _codes(self, shares: Floats, n: int) -> Ints:
        """The classes of ``n`` points, if there is room to draw them."""
        Work(memory=n * (12 * FLOAT + self.classes.itemsize)).require(
            f"Drawing {n:,} points", "ask for fewer"
        )
        return class_sequence(shares, n)

    def labels_of(self, codes: Ints, rng: np.random.Generator) -> Ints:
        """The labels that points from these classes get. It uses up none of ``rng``'s numbers."""
        if not self.label_noise:
            return codes
        uniform = rng.spawn(1)[0].random((len(codes), 2))
        return flipped(codes, len(self.groups), self.label_noise, uniform)

    def shared_labels(self, codes: Ints, seed: int) -> Ints:
        """`labels_of` for many training sets at once.

        Luck in the number of flips would be common to all, and pass for bias. So it is evened out.
        """
        if not self.label_noise:
            return codes
        count = len(self.groups)
        uniform = even_uniforms(codes[count:], count, random_stream(seed, Stream.NOISE))
        return np.append(codes[:count], flipped(codes[count:], count, self.label_noise, uniform))

    def _draw(self, n: int, rng: np.random.Generator, unflipped: int = 0) -> LabeledRows:
        codes = self._codes(self.priors, n)
        labels = self.labels_of(codes, rng)
        labels[:unflipped] = codes[:unflipped]
        return LabeledRows(self.points_of(codes, rng), self.classes[labels], labels)

    def _draw_test(self, n: int, seed: int) -> LabeledRows:
        shares = self.priors
        if self.unseen:
            shares = np.append(shares * (1 - self.unseen.prior), self.unseen.prior)
        codes = self._codes(shares, n)
        names = np.array([group.name for group in self._test_groups])
        rng = random_stream(seed, Stream.TEST)
        X, codes = self.points_of(codes, rng), self.labels_of(codes, rng)
        X = X + self._offset if self.shift else X
        return LabeledRows(X, names[codes], np.where(codes < len(self.groups), codes, -1))

    def draw(self, n: int, seed: int) -> LabeledRows:
        return self._draw(n, random_stream(seed, Stream.SAMPLE), unflipped=len(self.groups))

    @lru_cache(maxsize=16)  # noqa: B019 - A scenario is small, and equal ones share the points.
    def test_rows(self) -> LabeledRows:
        test = self._draw_test(N_HELD_OUT, 0)
        test.X.flags.writeable = test.y.flags.writeable = test.codes.flags.writeable = False
        return test

    def spare_rows(self, n: int, seed: int) -> LabeledRows:
        """Labeled points that neither train, calibrate nor test a member."""
        return self._draw(n, random_stream(seed, Stream.SPARE))

    def all_test_rows(self) -> LabeledRows:
        return self.test_rows()

    def split(
        self, n_train: int | None, n_test: int | None, seed: int
    ) -> tuple[LabeledRows, LabeledRows]:
        return self.draw(n_train or STUDY_SIZE, seed), self._draw_test(n_test or STUDY_SIZE, seed)

    def training_source(self, seed: int) -> "Scenario":
        return self

    def held_back(self, n: int, seed: int) -> tuple[LabeledRows, LabeledRows]:
        rng = random_stream(seed, Stream.CALIBRATION)
        return self._draw(n, rng), self.with_unseen(share=0).test_rows()

    def features_of(self, X: ArrayLike) -> Floats:
        return finite_points("X", take_columns(X, named_places(X, self.feature_names)), 2)

    def like_table(self, X: ArrayLike) -> pd.DataFrame:
        return pd.DataFrame(self.features_of(X), columns=list(self.feature_names))

    task = "classification"

    def require_plane(self) -> None:
        pass

    def points_of(self, codes: Ints, rng: np.random.Generator) -> Floats:
        """A random point from each listed class, given by position."""
        normals = rng.standard_normal((len(codes), 3))
        points = np.empty((len(codes), 2))
        for code, group in enumerate(self._test_groups):
            rows = np.flatnonzero(codes == code)
            points[rows, 0], points[rows, 1] = group.points_from(normals.take(rows, axis=0)).T
        return points

    def log_joint(self, X: ArrayLike) -> Floats:
        """ln(prior · density) of each label at test time, (classes, points)."""
        points = self.features_of(X) - self._offset if self.shift else self.features_of(X)
        arrays = 3 * len(self.groups) + max(len(group.density.weights) for group in self.groups)
        Work(memory=FLOAT * arrays * len(points)).require(
            f"The truth about {len(self.groups)} classes at {len(points):,} points",
            "use fewer points or cells",
        )
        densities = np.array([group.density.log_density(points) for group in self.groups])
        joint: Floats = densities + np.log(self.priors)[:, None]
        return noisy_log_joint(joint, self.label_noise) if self.label_noise else joint

    def predict_proba(self, X: ArrayLike) -> Floats:
        """The true class probabilities, (points, classes)."""
        return softmax(self.log_joint(X), axis=0).T
