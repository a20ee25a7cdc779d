"""Measures by id, computed when asked for."""

from collections.abc import Iterable, Iterator, Mapping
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
from uncertainty.measures.catalog import FOUR_MAPS, MEASURES, Measure
from uncertainty.measures.predictions import Predictions

MOST_POINTS_SHOWN = 5000


class MissingMeasure(InputError, KeyError):
    """A measure that does not exist, or that this ensemble cannot give."""

    __str__ = Exception.__str__  # KeyError would put quotes around the sentence.


def points_to_draw(draws: Draws, member: int = 0) -> tuple[Rows, Ints]:
    """`Draws.shown_points`. Their order is random, so the first of a large table are typical."""
    X, codes = draws.shown_points(member)
    places = np.arange(len(codes))
    shown = places[(places < MOST_POINTS_SHOWN) | (places >= draws.n)]
    return take_rows(X, shown), codes[shown]


def _predicted(predictions: Predictions) -> Floats:
    return np.asarray(predictions.mean_p.argmax(axis=1), np.float64)


class Scores(Mapping[str, Floats]):
    """Measure id → one value per point. It lists the measures that this ensemble can give."""

    def __init__(self, predictions: Predictions, index: pd.Index | None = None) -> None:
        self.predictions, self._index = predictions, index
        self._values: dict[str, Floats] = {}
        self._from_blocks: dict[str, Floats] = {}

    def _compute(self, measure: Measure) -> Floats:
        if self.predictions.blocks is None:
            return measure.function(self.predictions)
        self._pass_over_blocks([measure.id])
        return self._from_blocks[measure.id]

    def _pass_over_blocks(self, ids: Iterable[str]) -> None:
        """Each pass asks the members again, so the first also takes what is usually wanted."""
        functions = {id_: MEASURES[id_].function for id_ in self} | {"predicted": _predicted}
        usual = (*FOUR_MAPS, "total_entropy", "predicted")
        if wanted := (set(ids) & set(functions)) - set(self._from_blocks):
            names = sorted((wanted | set(usual) & set(functions)) - set(self._from_blocks))
            values = self.predictions.measured([functions[name] for name in names])
            self._from_blocks.update(zip(names, values, strict=True))

    @property
    def probabilities(self) -> Floats:
        """The members' mean, (points, classes)."""
        return self.predictions.measured([lambda block: block.mean_p])[0]

    @property
    def predicted_codes(self) -> Ints:
        """The position among the classes of each point's most probable one, as a flat array."""
        if self.predictions.blocks is None:
            return np.asarray(self.probabilities.argmax(axis=1))
        self._pass_over_blocks(["predicted"])
        return self._from_blocks["predicted"].astype(np.intp)

    def __getitem__(self, measure_id: str) -> Floats:
        if measure_id not in self._values:
            self._require(measure_id)
            self._values[measure_id] = self._compute(MEASURES[measure_id])
        return self._values[measure_id]

    def __iter__(self) -> Iterator[str]:
        return (m.id for m in MEASURES.values() if m.why_missing(self.predictions) is None)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __contains__(self, measure_id: object) -> bool:
        measure = MEASURES.get(measure_id) if isinstance(measure_id, str) else None
        return measure is not None and measure.why_missing(self.predictions) is None

    def available(self, measures: Iterable[str]) -> dict[str, Floats]:
        """The values of those ``measures`` that this ensemble can give."""
        measures = list(measures)
        if self.predictions.blocks is not None:
            self._pass_over_blocks(measures)
        return {id_: self[id_] for id_ in measures if id_ in self or id_ not in MEASURES}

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
        if reason := MEASURES[measure_id].why_missing(self.predictions):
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
    """Measure id → array of ``grid.shape``, whose ``[i, j]`` is at ``(grid.xs[j], grid.ys[i])``."""

    def __init__(
        self, predictions: Predictions, grid: Grid, draws: Draws, plane: Slice | None = None
    ) -> None:
        super().__init__(predictions)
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

    def _compute(self, measure: Measure) -> Floats:
        return super()._compute(measure).reshape(self.grid.shape)

    def to_frame(self, measures: Iterable[str] | None = None) -> pd.DataFrame:
        """A row per cell: ``x``, ``y``, the ``predicted`` class, and those measures that exist."""
        x, y = self.grid.points.T
        values = self.available(self if measures is None else measures)
        predicted = self.source.classes[self.predicted_codes]
        columns = {id_: one.ravel() for id_, one in values.items()}
        return pd.DataFrame({"x": x, "y": y, "predicted": predicted, **columns})
