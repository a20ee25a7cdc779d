"""Maps of prediction sets."""

import numpy as np

from uncertainty.arrays import Bools
from uncertainty.figures.packing import pack_field
from uncertainty.figures.style import Json
from uncertainty.grid import Grid


def set_layer(title: str, meaning: str) -> Json:
    """A class's color for one label, stripes for several, blank for none."""
    return {"type": "set", "title": title, "meaning": meaning, "group": "Prediction sets"}


def sets_part(included: Bools, grid: Grid) -> Json:
    """From (rows, columns, classes): the sets that occur, and each cell's position among them."""
    cells = included.reshape(-1, included.shape[-1])
    packed = np.ascontiguousarray(np.packbits(cells, axis=1))
    names = packed.view(f"V{packed.shape[1]}").ravel()
    _, examples, positions = np.unique(names, return_index=True, return_inverse=True)
    sets = [np.flatnonzero(cells[cell]).tolist() for cell in examples]
    return pack_field(positions, grid) | {"sets": sets}
