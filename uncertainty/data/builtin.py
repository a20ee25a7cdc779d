"""Real tables that come with scikit-learn."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sklearn import datasets
from sklearn.utils import Bunch

from uncertainty.data.dataset import Dataset, column_position
from uncertainty.errors import one_of


@dataclass(frozen=True)
class BuiltIn:
    """A table, and the two columns that show it well."""

    title: str
    load: Callable[[], Bunch]
    plane: tuple[str, str]


DATASETS = {
    "iris": BuiltIn("Iris", datasets.load_iris, ("petal length (cm)", "petal width (cm)")),
    "wine": BuiltIn("Wine", datasets.load_wine, ("alcohol", "flavanoids")),
}


def load_dataset(id: str, *, features: Sequence[str | int] | None = None) -> Dataset:  # noqa: A002
    """A built-in table: ``"iris"`` or ``"wine"``.

    ``features`` are columns by name or 0-based position; by default, two that map well.
    """
    entry = DATASETS[one_of("The dataset", id, tuple(DATASETS))]
    table = entry.load()
    names = [str(name) for name in table.feature_names]
    if isinstance(features, str):
        features = [features]
    columns = [column_position(names, c) for c in (entry.plane if features is None else features)]
    return Dataset(
        table.data[:, columns],
        table.target_names[table.target],
        feature_names=[names[column] for column in columns],
        title=entry.title,
    )
