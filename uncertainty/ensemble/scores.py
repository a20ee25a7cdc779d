"""Measures by id, computed when asked for."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NoReturn

import numpy as np
import pandas as pd

from uncertainty.arrays import Floats, Ints, Rows
from uncertainty.data.frames import take_rows
from uncertainty.data.grid import Grid
from uncertainty.data.planes import axis_titles
from uncertainty.data.slices import Slice, slice_of
from uncertainty.ensemble.draws import Draws
from uncertainty.errors import InputError
from uncertainty.measures.catalog import FOUR_MAPS, MEASURES
from uncertainty.measures.declaration import Background, Formula, Offer
from uncertainty.measures.predictions import Predictions

MOST_POINTS_SHOWN = 5000
USUAL = (*FOUR_MAPS, "total_entropy", "predicted")
Block = tuple[Predictions, Background]


class MissingMeasure(InputError, KeyError):
    """A measure that does not exist, or that this ensemble cannot give."""

    __str__ = Exception.__str__  # KeyError would put quotes around the sentence.


def points_to_draw(draws: Draws, member: int = 0) -> tuple[Rows, Ints]:
    """`Draws.shown_points`. Their order is random, so the first of a large table are typical."""
    X, codes = draws.shown_points(member)
    places = np.arange(len(codes))
    shown = places[(places < MOST_POINTS_SHOWN) | (places >= draws.n)]
    return take_rows(X, shown), codes[shown]


class Scores(Mapping[str, Floats]):
    """Measure id → one value per point. It lists the measures that this ensemble can give.

    A measure is computed when it is first read. Predictions that are too large to hold are worked
    through in blocks of points, so ask for several measures together, with `to_frame`.
    """

    _shape: tuple[int, ...] = (-1,)

    def __init__(
        self,
        said: Predictions,
        background: Background | None = None,
        index: pd.Index | None = None,
        blocks: Callable[[], Iterable[Block]] | None = None,
    ) -> None:
        self.predictions, self.background = said, background or Background()
        self.blocks, self._index = blocks, index
        has_truth = bool(self.background.ask_truth)
        self._offer = Offer(
            said.n_classes, said.has_counts, said.has_dirichlet, has_truth, said.n_members > 1
        )
        self._values: dict[str, Floats] = {}

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"blocks": None}  # They would bring the members along.

    def measured(self, *formulas: Formula) -> list[Floats]:
        """Each formula's value at every point, from one pass over the blocks."""
        blocks = self.blocks() if self.blocks else [(self.predictions, self.background)]
        parts = [[formula(*block) for formula in formulas] for block in blocks]
        return [np.concatenate(values) for values in zip(*parts, strict=True)]

    def _compute(self, ids: Iterable[str]) -> None:
        """A pass over blocks asks the members again, so it also takes what is usually wanted."""
        if not (wanted := [id_ for id_ in ids if id_ not in self._values]):
            return
        usual = [id_ for id_ in USUAL if id_ not in self._values] if self.blocks else []
        formulas = {id_: MEASURES[id_].function for id_ in (*wanted, *usual) if id_ in self}
        if "predicted" in (*wanted, *usual):
            formulas["predicted"] = lambda said, _: said.predicted
        for id_, values in zip(formulas, self.measured(*formulas.values()), strict=True):
            self._values[id_] = values.reshape(self._shape)

    @property
    def probabilities(self) -> Floats:
        """The prediction, (points, classes). It is the members' mean, by formula if possible."""
        return self.measured(lambda said, _: said.mean)[0]

    @property
    def predicted_codes(self) -> Ints:
        """The position among the classes of each point's predicted one, as a flat array."""
        self._compute(["predicted"])
        return self._values["predicted"].astype(np.intp).ravel()

    def __getitem__(self, measure_id: str) -> Floats:
        self._require(measure_id)
        self._compute([measure_id])
        return self._values[measure_id]

    def __iter__(self) -> Iterator[str]:
        return (id_ for id_ in MEASURES if id_ in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __contains__(self, id_: object) -> bool:
        return isinstance(id_, str) and id_ in MEASURES and not self.why_missing(id_)

    def why_missing(self, measure_id: str) -> str | None:
        """A sentence, if this ensemble cannot give that measure."""
        return MEASURES[measure_id].why_missing(self._offer)

    def available(self, measures: Iterable[str]) -> dict[str, Floats]:
        """The values of those ``measures`` that this ensemble can give."""
        ids = [id_ for id_ in measures if id_ in self or id_ not in MEASURES]
        self._compute(id_ for id_ in ids if id_ in self)
        return {id_: self[id_] for id_ in ids}

    def chosen(self, measures: Iterable[str] | None, usual: Iterable[str]) -> list[str]:
        """The ids that a user has asked for, which must exist, or else the usual ones that do."""
        if measures is None:
            return [id_ for id_ in usual if id_ in self]
        if not (ids := [measures] if isinstance(measures, str) else list(measures)):
            raise InputError("measures is empty: name at least one, such as 'jsd'.")
        for id_ in ids:
            self._require(id_)
        return ids

    def _require(self, measure_id: str) -> None:
        if measure_id not in MEASURES:
            raise MissingMeasure(f"There is no measure {measure_id!r}: use {', '.join(self)}.")
        if reason := self.why_missing(measure_id):
            raise MissingMeasure(reason)

    def to_frame(self, measures: Iterable[str] | None = None) -> pd.DataFrame:
        """A row per point, under the scored frame's index, and a column per measure."""
        return pd.DataFrame(self.available(self if measures is None else measures), self._index)

    def __array__(self, *_: object, **__: object) -> NoReturn:
        # pandas would make a frame of the measures' ids.
        raise InputError("For a table of these results, use .to_frame().")

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {', '.join(self)}>"


class Maps(Scores):
    """Measure id → array of ``grid.shape``, whose ``[i, j]`` is at ``(grid.xs[j], grid.ys[i])``.

    Attributes
    ----------
    grid
        The `Grid` of the maps.
    held
        In a slice, the values of the features that stay fixed.
    """

    def __init__(self, at: Scores, grid: Grid, draws: Draws, plane: Slice | None = None) -> None:
        super().__init__(at.predictions, at.background, blocks=at.blocks)
        self._shape = grid.shape
        self.grid, self.source, self._draws, self._plane = grid, draws.source, draws, plane
        self.features = plane.features if plane else draws.source.feature_names  # Along x and y.
        self.titles = plane.features if plane else axis_titles(draws.source)
        self.held = plane.held if plane else {}  # In a slice, the other features' values.
        self.caption = plane.caption if plane else ""

    def shown_points(self) -> tuple[Floats, Ints]:
        """`points_to_draw` in the map's plane, and their classes."""
        X, codes = points_to_draw(self._draws)
        points = (self._plane or slice_of(self.source, (0, 1), None)).coordinates(X)
        is_whole = np.isfinite(points).all(axis=1)
        return points[is_whole], codes[is_whole]

    def to_frame(self, measures: Iterable[str] | None = None) -> pd.DataFrame:
        """A row per cell: ``x``, ``y``, the ``predicted`` class, and those measures that exist."""
        x, y = self.grid.points.T
        values = self.available(self if measures is None else measures)
        predicted = self.source.classes[self.predicted_codes]
        columns = {id_: one.ravel() for id_, one in values.items()}
        return pd.DataFrame({"x": x, "y": y, "predicted": predicted, **columns})
