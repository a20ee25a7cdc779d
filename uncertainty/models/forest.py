"""scikit-learn's random forest, to the last bit, without its overhead on each tree.

Twenty trees on 100 points take 3 ms this way, 20 ms by `DecisionTreeClassifier` with all checks
off, and 47 ms by the forest itself. A page fits 25 such forests at each of 13 sizes.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from math import isqrt
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import _classes as internals

from uncertainty.arrays import Floats, Ints, Rows
from uncertainty.data.grid import Grid
from uncertainty.errors import as_input_error
from uncertainty.models.base import Member
from uncertainty.models.declaration import Estimator
from uncertainty.models.scoring import log_probabilities
from uncertainty.settings import Choice

_DEFAULTS = {name: repr(one) for name, one in RandomForestClassifier().get_params().items()}
# The settings that `fit_forest` follows. All others must be at their defaults.
_WHOLE_NUMBERS = {"n_estimators", "max_depth", "max_leaf_nodes", "min_samples_leaf", "random_state"}
_LARGEST = np.iinfo(np.int32).max


@dataclass(frozen=True, eq=False)
class ForestMember(Member):
    """The ``tree_`` of each of a forest's trees."""

    trees: tuple[Any, ...]

    def log_joint(self, X: Floats) -> Floats:
        points = _single(X)
        return self._log_mean(sum(_shares(tree, points) for tree in self.trees))

    @classmethod
    def write_grids(cls, members: Sequence[Self], grid: Grid, out: Floats) -> None:
        for member, own in zip(members, out, strict=True):
            member.write_grid(grid, own)

    def write_grid(self, grid: Grid, out: Floats) -> None:
        """A tree's thresholds cut the grid into blocks, and one cell answers for its block."""
        xs, ys = _single(grid.xs), _single(grid.ys)
        total = np.zeros((len(out), *grid.shape))
        for tree in self.trees:
            (left, widths), (low, heights) = _stretches(tree, 0, xs), _stretches(tree, 1, ys)
            corners = np.empty((len(low), len(left), 2), np.float32)
            corners[..., 0], corners[..., 1] = left, low[:, None]
            blocks = _shares(tree, corners.reshape(-1, 2)).reshape(-1, len(low), len(left))
            total += blocks.repeat(widths, axis=2).repeat(heights, axis=1)
        out[:] = self._log_mean(total.reshape(out.shape))

    def _log_mean(self, total: Any) -> Floats:
        with np.errstate(divide="ignore"):
            return np.asarray(np.log(total / len(self.trees)))


def _single(values: Floats) -> NDArray[np.float32]:
    """Trees see single precision. What overflows is still beyond every threshold."""
    with np.errstate(over="ignore"):
        return np.ascontiguousarray(values, np.float32)


def _shares(tree: Any, points: NDArray[np.float32]) -> Floats:
    """The class shares in each point's leaf, (classes, points)."""
    return np.asarray(tree.value[:, 0].T.take(tree.apply(points), axis=1))


def _stretches(
    tree: Any, feature: int, ticks: NDArray[np.float32]
) -> tuple[NDArray[np.float32], Ints]:
    """The first value and the length of each run of ``ticks`` that no threshold divides."""
    is_edge = np.zeros(len(ticks) + 1, bool)
    is_edge[0] = is_edge[-1] = True
    is_edge[ticks.searchsorted(tree.threshold[tree.feature == feature], side="right")] = True
    (edges,) = is_edge.nonzero()
    return ticks[edges[:-1]], edges[1:] - edges[:-1]


def is_plain_forest(model: BaseEstimator, X: Rows) -> bool:
    """Whether `fit_forest` gives what ``model`` would on these rows."""
    if type(model) is not RandomForestClassifier or not isinstance(X, np.ndarray):
        return False
    changed = {name for name, one in model.get_params().items() if repr(one) != _DEFAULTS[name]}
    return (
        X.dtype == np.float64
        and changed <= _WHOLE_NUMBERS
        and all(type(getattr(model, name)) is int for name in changed)
        and bool(np.isfinite(_single(X)).all())
        and _builder_is_known()
    )


def fit_forest(forest: RandomForestClassifier, seed: int, X: Floats, codes: Ints) -> ForestMember:
    """The trees that ``forest`` would grow, with ``seed`` if its ``random_state`` is open."""
    with as_input_error():
        forest._validate_params()  # noqa: SLF001 - The public way to check them is a whole fit.
    (n, d), n_classes = X.shape, np.array([codes.max() + 1], np.intp)
    # The trees do not depend on the order of the rows, and grow faster from this one.
    order = np.lexsort([X[:, 0], codes])
    points, targets = np.asfortranarray(_single(X[order])), codes[order, None].astype(np.float64)
    rng = np.random.RandomState(seed if forest.random_state is None else forest.random_state)
    builder = _builder(forest, d, n_classes, rng)
    # From scikit-learn 1.10, a tree is told that no feature has categories.
    categories = [np.full(d, -1, np.intp)] if "categorical_features" in _DEFAULTS else []
    trees = []
    for tree_seed in rng.randint(_LARGEST, size=forest.n_estimators).tolist():
        rng.seed(tree_seed)  # The bootstrap and the splits each start from the tree's seed.
        weights = np.bincount(rng.randint(0, n, n), minlength=n)[order].astype(np.float64)
        rng.seed(tree_seed)
        trees.append(internals.Tree(d, n_classes, 1, *categories))
        builder.build(trees[-1], points, targets, weights, None)
    return ForestMember(tuple(trees))


def _builder(
    forest: RandomForestClassifier, d: int, n_classes: Ints, rng: np.random.RandomState
) -> Any:
    leaf, criterion = forest.min_samples_leaf, internals.CRITERIA_CLF["gini"](1, n_classes)
    splitter = internals.DENSE_SPLITTERS["best"](criterion, isqrt(d), leaf, 0.0, rng, None)
    shared = splitter, 2 * leaf, leaf, 0.0, forest.max_depth or _LARGEST
    if forest.max_leaf_nodes is None:
        return internals.DepthFirstTreeBuilder(*shared, 0.0)
    return internals.BestFirstTreeBuilder(*shared, forest.max_leaf_nodes, 0.0)


@cache
def _builder_is_known() -> bool:
    """The builder is private to scikit-learn. If a release changes it, forests fit themselves."""
    X, codes = np.random.default_rng(0).random((60, 2)), np.arange(60) % 3

    def agrees(leaves: int | None) -> bool:
        forest = RandomForestClassifier(2, max_leaf_nodes=leaves, random_state=0)
        ours = fit_forest(forest, 0, X, codes).log_joint(X)
        return np.array_equal(ours, log_probabilities(forest.fit(X, codes), X))

    try:
        return agrees(None) and agrees(8)
    except (AttributeError, LookupError, TypeError, ValueError):
        return False


TREES = Choice(
    "trees",
    "Trees",
    "Pruned trees have three rows or more in a leaf, and deep ones go on to single rows.",
    "pruned",
    {"pruned": "Pruned", "deep": "Deep"},
    compact=True,
)


def forest(trees: str = TREES.default) -> BaseEstimator:
    if trees == "deep":
        return RandomForestClassifier(20, max_leaf_nodes=4096)
    return RandomForestClassifier(20, min_samples_leaf=3, max_leaf_nodes=256)


FOREST = Estimator(
    "forest",
    "Random forest",
    (TREES,),
    lambda values, _: forest(values["trees"]),
    prominent=0,
    group="Boundaries",
    description="Twenty trees that cut the plane into boxes.",
    place=70,
)
