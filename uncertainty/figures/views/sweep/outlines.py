"""Boundaries and contours of values on a grid."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from contourpy import FillType, LineType, SerialContourGenerator, ZInterp

from uncertainty.arrays import Floats
from uncertainty.data.grid import Grid

# Keeps the margin finite where a model gives a class no probability at all.
_FLOOR = -1e300


def contours(values: Floats, grid: Grid, levels: Sequence[float]) -> Floats:
    """Lines along which ``values`` equal a level: (x, y) rows, with a row of NaN after each."""
    heights = values.reshape(grid.shape)
    # contourpy's contour_generator takes longer to prepare its input than to draw the lines.
    generator = SerialContourGenerator(
        *_mesh(grid),
        heights,
        ~np.isfinite(heights),
        corner_mask=True,
        line_type=LineType.ChunkCombinedNan,
        fill_type=FillType.OuterOffset,
        quad_as_tri=False,
        z_interp=ZInterp.Linear,
    )
    pieces = [np.empty((0, 2))]
    for level in levels:
        lines = np.asarray(generator.lines(level)[0][0])
        if lines.ndim == 2:
            pieces += [lines, np.full((1, 2), np.nan)]
    return np.concatenate(pieces)


@lru_cache(maxsize=2)
def _mesh(grid: Grid) -> tuple[Floats, Floats]:
    x, y = np.meshgrid(grid.xs, grid.ys)
    return x, y


def class_boundary(log_joint: Floats, grid: Grid) -> Floats:
    """Where the most probable class changes, from (classes, cells), in the form of `contours`."""
    joint = np.maximum(log_joint, _FLOOR)
    # The last class borders only on others, whose outlines therefore include its own.
    margins = (
        joint[code] - np.delete(joint, code, axis=0).max(axis=0) for code in range(len(joint) - 1)
    )
    return np.concatenate([contours(margin, grid, [0.0]) for margin in margins])
