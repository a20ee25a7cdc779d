"""What ensembles and studies ask of the place that their points come from."""

from collections.abc import Sequence
from typing import Protocol

from numpy.typing import ArrayLike

from uncertainty.arrays import Floats, Labels, Rows
from uncertainty.data.grid import Grid
from uncertainty.data.scenarios.scenario import Scenario
from uncertainty.data.splits import LabeledRows
from uncertainty.data.units import Units
from uncertainty.errors import InputError


class Source(Protocol):
    """A `Scenario` or a `Dataset`. All that it draws is stratified, and fixed by the seed."""

    @property
    def classes(self) -> Labels: ...
    @property
    def feature_names(self) -> tuple[str, ...]: ...
    @property
    def label_name(self) -> str: ...
    @property
    def title(self) -> str: ...
    @property
    def notes(self) -> Sequence[str]: ...
    @property
    def window(self) -> Grid: ...

    @property
    def dropped(self) -> tuple[str, ...]:
        """The constant columns, which are not among ``feature_names``."""

    @property
    def is_plain(self) -> bool:
        """Whether every column is of a numeric type, and has no gap."""

    @property
    def why_not_numbers(self) -> str:
        """A sentence that names a column with text or gaps. It is empty if there is none."""

    @property
    def is_frame(self) -> bool:
        """Whether the user has given the rows as a data frame, or as a list of texts."""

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

    def with_classes(self, classes: Sequence[object]) -> "Source":
        """The same, for a model with these sorted classes. Some may have no rows."""

    def split(
        self, n_train: int | None, n_test: int | None, seed: int
    ) -> tuple[LabeledRows, LabeledRows]:
        """`draw`'s training points, and test points that are not among them. None is a default."""

    def training_source(self, seed: int) -> "Source":
        """What is left to train on when `held_back` has been taken out."""

    def held_back(self, n: int, seed: int) -> tuple[LabeledRows, LabeledRows]:
        """Up to ``n`` calibration points, and test points of the known classes."""

    def numbers(self, X: ArrayLike) -> Floats:
        """Checked points in the order of ``feature_names``. A frame is matched by name."""

    def like_table(self, X: ArrayLike) -> Rows:
        """Points with the columns of the user's own table, or of a frame of x and y."""

    def require_plane(self) -> None:
        """Refuse unless there are exactly the two features that a map needs."""

    def standardize(self, X: ArrayLike) -> Floats:
        """Checked points, in the units in which an ensemble's members are fitted."""

    def standardize_grid(self, grid: Grid) -> Grid:
        """The same cells in the units of `standardize`."""

    def units_of(self, fitting: LabeledRows) -> Units:
        """From the fitting rows alone: a scale that saw other rows would void the coverage."""


def check_source(source: object) -> None:
    if not hasattr(source, "held_back"):
        raise InputError(
            "source must be a Scenario or a Dataset: see load_scenario and Dataset(X, y)."
        )
