"""What ensembles and studies ask of the place that their points come from."""

from collections.abc import Sequence
from typing import Protocol

from numpy.typing import ArrayLike

from uncertainty.arrays import Labels, Rows
from uncertainty.data.dataset import Dataset
from uncertainty.data.grid import Grid
from uncertainty.data.rows import LabeledRows
from uncertainty.data.scenarios.scenario import Scenario
from uncertainty.errors import InputError


class Described(Protocol):
    """The names and columns, which figures and queries need."""

    @property
    def classes(self) -> Labels: ...
    @property
    def feature_names(self) -> tuple[str, ...]: ...
    @property
    def task(self) -> str: ...
    @property
    def label_name(self) -> str: ...
    @property
    def title(self) -> str: ...
    @property
    def notes(self) -> Sequence[str]: ...
    @property
    def window(self) -> Grid: ...

    @property
    def dataset(self) -> Dataset | None:
        """What knows of text, gaps, constant columns and units. A scenario has none of these."""

    def features_of(self, X: ArrayLike) -> Rows:
        """Checked points in the order of ``feature_names``. A frame is matched by name."""

    def like_table(self, X: ArrayLike) -> Rows:
        """Points with the columns of the user's own table, or of a frame of x and y."""

    def require_plane(self) -> None:
        """Refuse unless there are exactly the two features that a map needs."""


class Sampled(Protocol):
    """The points that an ensemble is trained and tested on."""

    @property
    def truth(self) -> Scenario | None:
        """The true distribution, if it is known."""

    @property
    def n_rows(self) -> int | None:
        """The most points that can be drawn, or None if there is no end to them."""

    def draw(self, n: int, seed: int) -> LabeledRows:
        """``n`` training points. A larger draw starts with every smaller one."""

    def test_rows(self) -> LabeledRows:
        """The same test points for any seed. Some may be among those of `draw`."""

    def all_test_rows(self) -> LabeledRows:
        """For a model that has seen none of the source: a table's every row, in its order."""


class Divisible(Protocol):
    """Parts with no point in common, which studies need."""

    def split(
        self, n_train: int | None, n_test: int | None, seed: int
    ) -> tuple[LabeledRows, LabeledRows]:
        """`draw`'s training points, and test points that are not among them. None is a default."""

    def training_source(self, seed: int) -> "Source":
        """What is left to train on when `held_back` has been taken out."""

    def held_back(self, n: int, seed: int) -> tuple[LabeledRows, LabeledRows]:
        """Up to ``n`` calibration points, and test points of the known classes."""


class Source(Described, Sampled, Divisible, Protocol):
    """A `Scenario` or a `Dataset`. All that it draws is stratified, and fixed by the seed."""


def check_source(source: object) -> None:
    if isinstance(source, Dataset) and source.is_measured:
        source.require_classes()
    if not hasattr(source, "held_back"):
        raise InputError(
            "source must be a Scenario or a Dataset: see load_scenario and Dataset(X, y)."
        )
