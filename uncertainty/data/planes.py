"""Two features from a table with many: chosen columns, or the axes of a plane through them all."""

from collections.abc import Sequence
from typing import NamedTuple

from uncertainty.data.dataset import Dataset
from uncertainty.data.names import column_position, shortened
from uncertainty.data.source import Source
from uncertainty.errors import InputError

PLANES = {
    "columns": "Two columns",
    "pca": "Principal components (PCA)",
    "lda": "Discriminants (LDA)",
    "pursuit": "Projection pursuit",
}
_SHORT_NAMES = {
    "Principal component": "PC",
    "Discriminant": "LD",
    "Widest remaining direction": "Widest rest",
    "Pursuit axis": "Pursuit",
}


class PlaneAxis(NamedTuple):
    """The ``share`` of the standardized features' variance that an axis explains.

    ``leading`` holds the features that go with it most, each with its correlation.
    """

    name: str
    share: float
    leading: dict[str, float]

    @property
    def title(self) -> str:
        """Such as "PC 1 (36%): length, −width", where width falls along the axis."""
        kind = self.name.rstrip(" 12")
        columns = ("−" * (r < 0) + name for name, r in self.leading.items())
        short = self.name.replace(kind, _SHORT_NAMES[kind])
        return f"{short} ({self._percent}): {', '.join(columns)}"

    @property
    def sentence(self) -> str:
        signed = {name: f"{r:+.2f}".replace("-", "−") for name, r in self.leading.items()}
        columns = ", ".join(f"{shortened(name)} ({r})" for name, r in signed.items())
        return (
            f"{self.name} explains {self._percent} of the variance, and correlates with {columns}."
        )

    @property
    def _percent(self) -> str:
        return f"{self.share:.0%}" if 0.01 <= self.share <= 0.99 else f"{self.share:.1%}"


class Projection(Dataset):
    """A table whose two features are mixtures of another's. ``axes`` describe them."""

    def __init__(self, table: Dataset, axes: Sequence[PlaneAxis]) -> None:
        vars(self).update(vars(table))
        self.axes = tuple(axes)


def axis_titles(source: Source) -> list[str]:
    """What runs across a map, and upwards."""
    if isinstance(source, Projection):
        return [axis.title for axis in source.axes]
    return list(source.feature_names)


def number_names(dataset: Dataset) -> list[str]:
    """The features that can be an axis."""
    kinds = zip(dataset.feature_names, dataset.kinds, strict=True)
    return [name for name, kind in kinds if kind == "number"]


def needs_plane(source: Source) -> bool:
    """Whether a map cannot show the table as it is."""
    table = source.dataset
    return bool(table and (len(table.feature_names) > 2 or not table.is_plain))


def plane_of_columns(
    dataset: Dataset, columns: Sequence[str | int], notes: Sequence[str] = ()
) -> Dataset:
    """Two features, with a note that a map of them leaves out the others."""
    names = dataset.feature_names
    if constant := [one for one in columns if one in dataset.dropped]:
        raise InputError(f"The column {constant[0]} is constant in all rows: choose another.")
    if len(columns) != 2:
        raise InputError("A plane of columns needs two that hold numbers: choose another plane.")
    x, y = (column_position(names, one) for one in columns)
    if x == y:
        raise InputError(f"The column {names[x]} is chosen twice: choose different columns.")
    return dataset.in_plane((x, y), [plane_note(dataset, (names[x], names[y])), *notes])


def plane_note(dataset: Dataset, names: Sequence[str]) -> str:
    return (
        f"A map describes the model fitted in the plane of {names[0]} and {names[1]}, "
        f"not one fitted to all {len(dataset.feature_names)} features."
    )
