"""Find a plane through all of a table's features."""

from collections.abc import Sequence

import numpy as np

from uncertainty.arrays import Floats, Ints
from uncertainty.data import Dataset, Source
from uncertainty.data.planes import (
    PLANES,
    PlaneAxis,
    Projection,
    number_names,
    plane_note,
    plane_of_columns,
)
from uncertainty.errors import InputError, listed, one_of, whole_number
from uncertainty.limits import FLOAT, Work
from uncertainty.models.pursuit import pursuit_basis

# A variance this far below the largest one is rounding noise.
NEGLIGIBLE = 1e-10
MOST_LEADING = 3
PRINCIPAL = ["Principal component 1", "Principal component 2"]


def project(
    dataset: Source, method: str, *, seed: int = 0, columns: Sequence[str | int] | None = None
) -> Dataset:
    """The same rows and labels in a plane, which does not depend on the columns' units.

    Parameters
    ----------
    method
        ``"pca"`` keeps the most variance of the standardized features, ``"lda"`` separates the
        class means best, and ``"pursuit"`` finds the least Gaussian view without the labels.
        ``"columns"`` keeps two features, in the rows that have both.
    columns
        Those two, by name or position. By default, the first that hold numbers.
    seed
        It matters to ``"pursuit"`` only.

    Returns
    -------
    Dataset
        Except for ``"columns"``, it has two ``axes``, each with its ``share`` of the variance,
        its ``leading`` features with their correlations, and a ``title`` that says both.

    Examples
    --------
    >>> import uncertainty as um
    >>> plane = um.project(um.load_dataset("breast-cancer"), "pca")
    >>> plane.X.shape, round(plane.axes[0].share, 2)
    ((569, 2), 0.45)
    """
    if not isinstance(dataset, Dataset):
        raise InputError("Only a table can be projected: a scenario is a plane already.")
    one_of("method", method, tuple(PLANES))
    whole_number("seed", seed, least=0)
    if len(dataset.encoding.names) < 2:
        dataset.require_plane()
    notes = [f"Dropped for being constant in all rows: {listed(dataset.dropped)}."]
    notes *= bool(dataset.dropped)
    if method == "columns":
        return plane_of_columns(dataset, columns or number_names(dataset)[:2], notes)
    X, axes = _coordinates(dataset, method, seed)
    names = [axis.name for axis in axes]
    if method in ("lda", "pursuit"):
        notes.insert(0, "The plane was chosen with all rows, so held-out figures are optimistic.")
    return Projection(dataset.derived(X, names, [plane_note(dataset, names), *notes]), axes)


def _coordinates(dataset: Dataset, method: str, seed: int) -> tuple[Floats, list[PlaneAxis]]:
    """Wild rows get a place in the plane, but no say in choosing it."""
    n, d = len(dataset), len(dataset.encoding.names)
    Work(memory=FLOAT * (4 * n * d + 4 * min(n, d) * d)).require(
        f"Finding a plane through {n:,} rows of {d:,} features", "use fewer rows or features"
    )
    points = _standardized(dataset)
    bulk, codes = points[dataset.inliers], dataset.codes[dataset.inliers]
    variances, axes = _principal_axes(bulk)
    if len(variances) < 2:
        raise InputError(
            f"The features ({listed(dataset.feature_names)}) vary along one line only, and a plane "
            "needs two directions: add a feature."
        )
    if method == "pca":
        basis, names = axes[:, :2], PRINCIPAL
    elif method == "lda":
        basis, names = _discriminants(bulk, codes, axes / np.sqrt(variances))
    else:
        axes = _oriented(axes, bulk, codes)
        basis = axes @ pursuit_basis(bulk @ axes, seed)
        basis = basis @ _principal_axes(bulk @ basis)[1]
        names = ["Pursuit axis 1", "Pursuit axis 2"]
    basis = _oriented(basis, bulk, codes)
    pairs = zip(names, (bulk @ basis).T, strict=True)
    return points @ basis, [_described(*pair, bulk, dataset.encoding.names) for pair in pairs]


def _described(name: str, along: Floats, bulk: Floats, features: Sequence[str]) -> PlaneAxis:
    """By correlations, since the weights of features that go together are arbitrary."""
    r = along @ bulk / (len(bulk) * along.std())
    # Rounded, so that noise does not decide between equals.
    strongest = np.argsort(-np.abs(r).round(9), kind="stable")[:MOST_LEADING]
    leading = {features[k]: float(r[k]) for k in strongest if abs(r[k]) >= np.abs(r).max() / 2}
    return PlaneAxis(name, float(r @ r / bulk.any(axis=0).sum()), leading)


def _standardized(dataset: Dataset) -> Floats:
    """Mean 0 and variance 1 over the inliers. A column that is flat there becomes 0."""
    points = dataset.encoding.units.points(dataset.encoding.own_points)
    bulk = points[dataset.inliers]
    points -= bulk.mean(axis=0)
    points /= np.where(np.ptp(bulk, axis=0) > 0, bulk.std(axis=0), np.inf)
    return points


def _principal_axes(centered: Floats) -> tuple[Floats, Floats]:
    """Variances in descending order, and their axes as columns, without the flat directions."""
    if len(centered) < centered.shape[1]:
        _, lengths, rows = np.linalg.svd(centered, full_matrices=False)
        variances, axes = lengths**2 / len(centered), rows.T
    else:
        variances, axes = np.linalg.eigh(centered.T @ centered / len(centered))
        variances, axes = variances[::-1], axes[:, ::-1]
    real = variances > NEGLIGIBLE * variances[0]
    return variances[real], axes[:, real]


def _discriminants(bulk: Floats, codes: Ints, whitener: Floats) -> tuple[Floats, list[str]]:
    """Fisher's axes are the principal axes of the class means, once all rows are whitened.

    If all classes have the same mean, there are none, and those of the rows stand in.
    """
    counts = np.bincount(codes)
    # Given as many directions as rows, any labels can be separated perfectly.
    whitener = whitener[:, : max(2, (len(bulk) - len(counts)) // 2)]
    means = np.array([bulk[codes == code].mean(axis=0) for code in range(len(counts))])
    weighted = np.sqrt(counts / len(bulk))[:, None] * means @ whitener
    _, separations, directions = np.linalg.svd(weighted, full_matrices=False)
    basis = whitener @ directions[:2].T
    if separations[0] ** 2 <= NEGLIGIBLE:
        return _principal_axes(bulk)[1][:, :2], PRINCIPAL
    if separations[1] ** 2 > NEGLIGIBLE:
        return basis, ["Discriminant 1", "Discriminant 2"]
    first = bulk @ basis[:, 0]
    slopes = first @ bulk / (first @ first)
    widest = _principal_axes(bulk - np.outer(first, slopes))[1][:, 0]
    basis[:, 1] = widest - basis[:, 0] * (slopes @ widest)
    return basis, ["Discriminant", "Widest remaining direction"]


def _oriented(axes: Floats, bulk: Floats, codes: Ints) -> Floats:
    """Signs that come from the rows, so that negating a column does not mirror the map."""
    scores = bulk @ axes
    scores /= scores.std(axis=0)
    cues = np.vstack([codes @ scores / len(codes), (scores**2 * scores).mean(axis=0), scores[:100]])
    first_clear = cues[(np.abs(cues) > 1e-6).argmax(axis=0), np.arange(axes.shape[1])]
    return axes * np.where(first_clear < 0, -1.0, 1.0)
