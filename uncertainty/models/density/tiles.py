"""A grid cut into small squares, on each of which only a few points matter."""

import numpy as np

from uncertainty.arrays import Floats

TILE = 8


def tiled(coordinates: Floats) -> Floats:
    """(tiles, TILE), the last tile padded with the last coordinate."""
    index = np.arange(-(-len(coordinates) // TILE) * TILE)
    return coordinates.take(index, mode="clip").reshape(-1, TILE)


def untiled(values: Floats, shape: tuple[int, ...]) -> Floats:
    """From (tile rows, TILE, tile columns, TILE) to a map of ``shape``."""
    return values.reshape(len(values) * TILE, -1)[: shape[0], : shape[1]]
