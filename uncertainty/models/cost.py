"""The time and memory that a model will take, from the sizes alone.

Times are for one core and easy data, so they err on the short side: an estimate should stop only
what is hopeless. A new kind of model registers its own with `model_cost`.
"""

from dataclasses import dataclass, replace
from functools import singledispatch
from numbers import Integral, Real

from uncertainty.arrays import Labels
from uncertainty.data.inputs import Inputs
from uncertainty.data.source import Described
from uncertainty.limits import FLOAT, Work
from uncertainty.models.density import KDE, KNNDensity, Mixture
from uncertainty.models.density.capacity import ROWS_TO_CHOOSE, carries, models_to_try
from uncertainty.models.density.kde.cross_validation import most_left_out
from uncertainty.models.density.kde.estimator import MOST_PILOT_KERNELS
from uncertainty.models.density.knn.estimator import suits_a_tree
from uncertainty.models.density.mixture.covariance import MODELS, packs
from uncertainty.models.density.mixture.estimator import DISTINCT_POINTS_PER_COMPONENT, PATIENCE
from uncertainty.models.density.mixture.moments import MOST_FEATURES_TO_EXPAND
from uncertainty.models.density.mixture.starts import N_STARTS, POINTS_PER_COMPONENT, starting_model
from uncertainty.models.gaussian import GaussianClassifier
from uncertainty.models.gaussian_process.estimator import GaussianProcess, most_inducing_points
from uncertainty.models.gaussian_process.laplace import are_coupled
from uncertainty.models.gaussian_process.learning import ROUNDS
from uncertainty.models.gaussian_process.prior import WAVES
from uncertainty.models.generative import GenerativeClassifier

# Seconds for a multiply-add in a matrix product, and for a value in a few passes of NumPy.
PRODUCT, PASS = 5e-11, 5e-9
CALL = 1e-4  # Python's overhead on one density.
EM_STEPS = 10
BANDWIDTHS_TRIED = 4
LATTICE_NODES = 150  # Along both axes together, as a rule.
MODE_STEPS = 30  # Of the search for a Gaussian process's mode.
COPIES_OF_SCORES = 6  # On the way from log-weights to probabilities and p-values.
FEWER_ROWS = "use fewer training rows"
NO_MATRICES = "use fewer features, or a diagonal covariance (VVI)"
NO_PAIRS = "use fewer rows, or a model that does not keep them all (a mixture)"


@dataclass(frozen=True)
class Cost:
    """Of one model."""

    fit: float = 0.0  # Seconds to fit it,
    point: float = 0.0  # to answer for one point,
    cell: float = 0.0  # and for one cell of a grid.
    kept: float = 0.0  # Bytes that it holds once it is in use,
    scratch: float = 0.0  # and those that it needs besides while it is fitted.
    visits_all_rows: bool = False  # Whether each answer takes every training row.
    remedy: str = FEWER_ROWS

    def fitting(self, count: int = 1, *, at_once: int = 1, workers: int = 1) -> Work:
        """``count`` models, of which each of the workers fits ``at_once`` together."""
        scratch = min(count, at_once * workers) * self.scratch
        return Work(count * self.fit / min(count, workers), count * self.kept + scratch)


@singledispatch
def model_cost(model: object, n: float, d: int, classes: Labels) -> Cost:
    """For ``n`` training rows of ``d`` features, and one of ``classes`` each.

    Of an unknown model, assume no more than any needs: a few copies of the rows, and a few passes.
    """
    answer = d * len(classes) * PRODUCT + len(classes) * PASS
    return Cost(CALL + 10 * n * d * PASS, answer, answer, scratch=FLOAT * n * (4 * d + 8))


def checked_cost(model: object, n: int, inputs: Inputs, *, n_scored: int) -> Cost:
    """The cost of one model, or a refusal if fitting it and scoring some rows is over a limit."""
    d, source, classes = inputs.width, inputs.source, inputs.source.classes
    cost = model_cost(model, n, d, classes)
    scores = FLOAT * n_scored * (COPIES_OF_SCORES * len(classes) + 4 * d)
    Work(cost.fit + n_scored * cost.point, cost.kept + max(cost.scratch, scores)).require(
        f"Fitting a model to {sizes_in_words(n, source)} and scoring {n_scored:,} rows", cost.remedy
    )
    return cost


def sizes_in_words(n: int, source: Described) -> str:
    return f"{n:,} rows of {len(source.feature_names):,} features in {len(source.classes)} classes"


def _with_spreads(cost: Cost, n: float, d: int) -> Cost:
    """Our classifiers first copy and sort the rows, to measure each class's spread."""
    scratch = FLOAT * n * (4 * d + 6) + max(cost.scratch, FLOAT * n * d * 8)
    return replace(cost, fit=cost.fit + 15 * n * d * PASS, scratch=scratch)


@model_cost.register
def _generative(model: GenerativeClassifier, n: float, d: int, classes: Labels) -> Cost:
    parts = [
        model_cost(density, n / len(classes), d, classes[:1])
        for density in model.densities_for(classes)
    ]
    total = Cost(
        sum(part.fit for part in parts),
        sum(part.point for part in parts),
        sum(part.cell for part in parts),
        sum(part.kept for part in parts),
        max(part.scratch for part in parts),
        any(part.visits_all_rows for part in parts),
        max(parts, key=lambda part: part.kept).remedy,
    )
    return _with_spreads(total, n, d)


@model_cost.register
def _kde(model: KDE, n: float, d: int, classes: Labels) -> Cost:
    is_gaussian = model.kernel == "gaussian"
    point = n * (PASS + d * PRODUCT if is_gaussian else d * PASS / 4)
    if on_lattice := is_gaussian and d == 2:
        point = min(point, 100 * PASS)
    queries = n if isinstance(model.adaptive, Real) and model.adaptive else 0
    if not on_lattice:  # The pilot asks only so many kernels.
        queries = min(queries, MOST_PILOT_KERNELS)
    if isinstance(model.bandwidth, str) and model.bandwidth == "cv":
        queries += BANDWIDTHS_TRIED * most_left_out(n, d, is_gaussian=is_gaussian)
    return Cost(
        CALL + queries * point,
        point,
        2 * PASS + n * PRODUCT,
        kept=FLOAT * n * (d + 1),
        scratch=FLOAT * min(n, queries) * LATTICE_NODES if on_lattice else 0,
        visits_all_rows=not on_lattice,
        remedy=FEWER_ROWS if on_lattice else NO_PAIRS,
    )


@model_cost.register
def _knn(model: KNNDensity, n: float, d: int, classes: Labels) -> Cost:
    # In more than a few features, a tree too visits a good part of the rows.
    by_pairs = d > 4 or not suits_a_tree(n, d)
    point = 200 * PASS if suits_a_tree(n, d) else n * (PASS / 2 + d * PRODUCT)
    return Cost(
        CALL + 50 * n * PASS,
        point,
        40 * PASS,
        kept=FLOAT * n * (d + 3),
        visits_all_rows=by_pairs,
        remedy=NO_PAIRS if by_pairs else FEWER_ROWS,
    )


def _entries(model: str, d: int) -> int:
    """The numbers that hold one covariance."""
    return d if packs(model, d) else d * d


def _gaussians(model: str, count: int, n: float, d: int) -> Cost:
    """``count`` Gaussians, with covariances and their inverse roots, and a step on ``n`` rows."""
    entries = _entries(model, d)
    point = count * (2 * PASS + d * PASS / 4 + entries * PRODUCT)
    return Cost(
        CALL + 2 * n * point + (0 if packs(model, d) else count * d**3 * PRODUCT),
        point,
        count * PASS,
        kept=FLOAT * count * (2 * entries + d),
        remedy=NO_MATRICES if count * d > n / 10 and not packs(model, d) else FEWER_ROWS,
    )


@model_cost.register
def _mixture(model: Mixture, n: float, d: int, classes: Labels) -> Cost:
    most = max(1, int(n // DISTINCT_POINTS_PER_COMPONENT))
    if isinstance(model.n_components, Integral):
        counts = [max(1, min(int(model.n_components), most))]
    else:
        counts = list(range(1, min(1 + PATIENCE, most) + 1))
        if model.covariance in MODELS:
            counts[1:] = (
                g for g in counts[1:] if carries(model.covariance, [n / g] * g, d, ROWS_TO_CHOOSE)
            )
    models, largest = models_to_try(model.covariance, [n], d), counts[-1]
    fit = sum(
        _gaussians(m, g, n, d).fit * (2 if g == 1 else EM_STEPS) for m in models for g in counts
    )
    matrices = sum(counts) * sum(_entries(m, d) for m in models)
    if largest == 1:
        working: float = 8 * _entries(models[-1], d)
    else:  # The short runs take the most: each has its matrices, and copies of its rows.
        rows = min(n, POINTS_PER_COMPONENT * largest)
        working = N_STARTS * (6 * largest * _entries(starting_model(models, d), d) + 3 * rows * d)
    columns = (d + 1) * (d + 2) / 2 if d <= MOST_FEATURES_TO_EXPAND else 3 * d
    scratch = FLOAT * (matrices + working + n * (columns + d + 4 * largest))
    return replace(_gaussians(models[-1], counts[0], n, d), fit=fit, scratch=scratch)


@model_cost.register
def _gaussian(model: GaussianClassifier, n: float, d: int, classes: Labels) -> Cost:
    models = models_to_try(model.covariance, [n / len(classes)] * len(classes), d)
    costs = [_gaussians(one, len(classes), n, d) for one in models]  # The last is the largest.
    matrices = (min(len(models), 2) + 4) * _entries(models[-1], d)
    scratch = FLOAT * (len(classes) * (matrices + n) + n * d * 5)
    fit = sum(cost.fit for cost in costs) / 2
    return _with_spreads(replace(costs[-1], fit=fit, scratch=scratch), n, d)


@model_cost.register
def _process(model: GaussianProcess, n: float, d: int, classes: Labels) -> Cost:
    """A point and a cell are those of one draw. Few features need few inducing points."""
    k = len(classes)
    m = min(n, most_inducing_points(k), 10 ** min(d, 3))
    groups, count = (1, k - 1) if are_coupled(k) else (k, 1)
    functions, covariance = groups * count, groups * (count * m) ** 2
    a_row = m * (d / 10 + MODE_STEPS / 5) * PASS + (m * m + covariance) * PRODUCT
    a_row += ROUNDS * covariance * PRODUCT * (model.amplitude == "auto")
    return Cost(
        CALL + n * a_row + 5 * covariance * count * m * PRODUCT,
        functions * WAVES * (2 * PASS + d * PRODUCT),
        functions * (PASS + (m + 2 * WAVES) * PRODUCT),
        kept=FLOAT * (m * (m + d) + covariance),
        scratch=FLOAT * (n * (2 * m + 6 * d + 4 * k) + covariance + 4 * (count * m) ** 2),
    )
