"""Real tables: four that come with scikit-learn, and features of Fashion-MNIST."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from sklearn import datasets
from sklearn.utils import Bunch

from uncertainty.data.dataset import Dataset
from uncertainty.data.names import column_position
from uncertainty.errors import one_of

# Learned features of Fashion-MNIST's test images; docs/images.md says how they are made.
# Other features get the next version, since they change every result.
_FOLDER = Path(__file__).parent / "fashion-mnist"
FEATURES_FILE = _FOLDER / "features-v1.csv"
PICTURES_FILE = _FOLDER / "pictures-v1.npz"


def _load_fashion_mnist() -> Bunch:
    """The table, laid out like those of scikit-learn."""
    from uncertainty.data.tables import read_table  # No other built-in table needs the readers.

    table = read_table(FEATURES_FILE)
    return Bunch(
        data=table.X,
        target=table.codes,
        target_names=table.classes,
        feature_names=table.feature_names,
    )


@dataclass(frozen=True)
class BuiltIn:
    """A table, and the two columns that show it well."""

    title: str
    description: str
    load: Callable[[], Bunch]
    plane: tuple[str, str]
    defaults_to_plane: bool = False


DATASETS = {
    "iris": BuiltIn(
        "Iris",
        "150 flowers of three species.",
        datasets.load_iris,
        ("petal length (cm)", "petal width (cm)"),
        True,
    ),
    "wine": BuiltIn(
        "Wine",
        "178 wines from three cultivars.",
        datasets.load_wine,
        ("alcohol", "flavanoids"),
        True,
    ),
    "breast-cancer": BuiltIn(
        "Breast cancer",
        "569 tumors, benign or malignant.",
        datasets.load_breast_cancer,
        ("worst radius", "worst concave points"),
    ),
    "digits": BuiltIn(
        "Digits", "1,797 handwritten digits.", datasets.load_digits, ("pixel_2_5", "pixel_5_2")
    ),
    "fashion-mnist": BuiltIn(
        "Fashion-MNIST",
        "10,000 pictures of clothing, as eight features each.",
        _load_fashion_mnist,
        ("feature_4", "feature_5"),
    ),
}


def load_dataset(id: str, *, features: Sequence[str | int] | None = None) -> Dataset:  # noqa: A002
    """``"iris"``, ``"wine"``, ``"breast-cancer"``, ``"digits"`` or ``"fashion-mnist"``.

    ``features`` are columns by name or 0-based position. By default, iris and wine have two that
    map well, and the others have all.

    Examples
    --------
    >>> load_dataset("wine").feature_names
    ('alcohol', 'flavanoids')
    """
    entry = _entry(id)
    if features is None and entry.defaults_to_plane:
        features = entry.plane
    return _load(entry, [features] if isinstance(features, str) else features)


@cache
def whole_table(id: str) -> Dataset:  # noqa: A002
    """A built-in table with all its features."""
    return _load(_entry(id), None)


def _entry(dataset_id: str) -> BuiltIn:
    return DATASETS[one_of("The dataset", dataset_id, tuple(DATASETS))]


def _load(entry: BuiltIn, features: Sequence[str | int] | None) -> Dataset:
    table = entry.load()
    names = [str(name) for name in table.feature_names]
    columns = [column_position(names, c) for c in (names if features is None else features)]
    return Dataset(
        table.data[:, columns],
        table.target_names[table.target],
        features=range(len(columns)),
        feature_names=[names[column] for column in columns],
        title=entry.title,
    )
