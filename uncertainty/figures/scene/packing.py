"""Arrays as short text. ``payloads.js`` unpacks them for the viewer."""

import base64
import zlib

import numpy as np
from numpy.typing import ArrayLike, NDArray

from uncertainty.arrays import Bools, Floats
from uncertainty.data.grid import Grid
from uncertainty.figures.scene.payloads import Map, PackedPositions, PackedValues, Points

# Positions are whole numbers from 0 to STEPS across the grid, and BREAK ends a line.
STEPS, BREAK = 8000, 65535


def deflated(content: bytes, level: int = 3) -> str:
    """Base 64 of zlib's format, which browsers can read."""
    return base64.b64encode(zlib.compress(content, level)).decode()


def pack_values(values: ArrayLike) -> PackedValues:
    """Numbers to four digits: the upper three bytes of a float32, a byte plane at a time."""
    largest = 1e38
    bits = np.clip(values, -largest, largest).astype("<f4").ravel().view("<u4") + np.uint32(0x80)
    planes = bits.view(np.uint8).reshape(-1, 4).T[1:]
    return {"packed": "values", "data": deflated(planes.tobytes())}


def pack_positions(points: Floats, grid: Grid) -> PackedPositions:
    """(x, y) rows as steps across ``grid``. A row of NaN, or one outside, becomes a break."""
    low, high = np.array([grid.x, grid.y]).T
    steps = np.round((points - low) / (high - low) * STEPS)
    steps[~((steps >= 0) & (steps <= STEPS)).all(axis=1)] = BREAK
    # Neighbors on a line are close, so differences compress well. They wrap around at 2¹⁶.
    differences = np.diff(steps.astype("<u2"), axis=0, prepend=np.zeros((1, 2), "<u2"))
    planes = differences.ravel().view(np.uint8).reshape(-1, 2).T
    return {
        "packed": "positions",
        "data": deflated(planes.tobytes()),
        "extent": extent_of(grid),
        "steps": STEPS,
    }


def _planes(data: str, count: int) -> NDArray[np.uint8]:
    """A row of ``count`` bytes for each number."""
    return np.frombuffer(zlib.decompress(base64.b64decode(data)), np.uint8).reshape(count, -1).T


def unpack_values(packed: PackedValues) -> Floats:
    padded = np.pad(_planes(packed["data"], 3), ((0, 0), (1, 0)))
    return padded.ravel().view("<f4").astype(np.float64)


def unpack_positions(packed: PackedPositions) -> Floats:
    """(x, y) rows, with NaN for a break."""
    differences = _planes(packed["data"], 2).ravel().view("<u2").reshape(-1, 2)
    steps = np.cumsum(differences, axis=0, dtype=np.uint16)
    low, high = np.reshape(packed["extent"], (2, 2)).T
    return np.where(steps == BREAK, np.nan, low + (high - low) * steps / packed["steps"])


def extent_of(grid: Grid) -> list[float]:
    """Left, right, bottom, top."""
    return [*grid.x, *grid.y]


def rounded(values: ArrayLike, digits: int = 5) -> list[float | None]:
    """A short list of numbers for a curve, with None where one is undefined."""
    numbers = np.asarray(values, dtype=np.float64).tolist()
    return [float(f"{value:.{digits}g}") if np.isfinite(value) else None for value in numbers]


def pack_field(values: ArrayLike, grid: Grid) -> Map:
    return {"extent": extent_of(grid), "shape": list(grid.shape), "values": pack_values(values)}


def pack_points(X: Floats, codes: ArrayLike, grid: Grid, least_radius: float = 0) -> Points:
    """Points, and which of the scene's marks each one gets."""
    return Points(
        positions=pack_positions(X, grid), codes=pack_values(codes), leastRadius=least_radius
    )


def pack_sets(included: Bools, grid: Grid) -> Map:
    """From (rows, columns, classes): the sets that occur, and each cell's position among them."""
    cells = included.reshape(-1, included.shape[-1])
    packed = np.ascontiguousarray(np.packbits(cells, axis=1))
    names = packed.view(f"V{packed.shape[1]}").ravel()
    _, examples, positions = np.unique(names, return_index=True, return_inverse=True)
    sets = [np.flatnonzero(cells[cell]).tolist() for cell in examples]
    return {**pack_field(positions, grid), "sets": sets}
