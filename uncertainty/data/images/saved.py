"""A trained network as plain arrays, and its file. Reading one never runs code from it."""

import io
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from uncertainty.arrays import Labels
from uncertainty.data.images.image_set import (
    LEAST_BITS,
    MOST_BITS,
    UNKNOWN_DEPTHS,
    Depths,
    Fingerprints,
    Shape,
)
from uncertainty.errors import InputError

FORMAT = "uncertainty-maps network"
VERSION = 3
WEIGHT_PREFIX = "weights."

Arrays = dict[str, NDArray[Any]]


@dataclass(frozen=True, eq=False)
class SavedNetwork:
    """``seen`` marks the images that it trained or stopped on, which no table may hold."""

    shape: Shape
    n_features: int
    classes: Labels
    weights: Arrays
    seen: Fingerprints
    depths: Depths = UNKNOWN_DEPTHS

    def to_bytes(self) -> bytes:
        """The content of its file, a NumPy ``.npz`` archive with an entry for each field."""
        arrays: dict[str, Any] = {"format": FORMAT, "version": VERSION, **vars(self)}
        arrays |= {WEIGHT_PREFIX + name: values for name, values in arrays.pop("weights").items()}
        content = io.BytesIO()
        np.savez(content, allow_pickle=False, **arrays)
        return content.getvalue()


def damaged(path: Path) -> InputError:
    return InputError(f"{path} is damaged or not a saved network: make one with --save-network.")


def read_arrays(path: Path) -> Arrays:
    try:
        with np.lib.npyio.NpzFile(io.BytesIO(path.read_bytes()), allow_pickle=False) as archive:
            return {name: np.asarray(archive[name]) for name in archive.files}
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from error
    except (ValueError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise damaged(path) from error


def read_network(path: Path) -> SavedNetwork:
    arrays = read_arrays(path)
    if str(arrays.get("format")) != FORMAT:
        raise damaged(path)
    if (version := str(arrays.get("version"))) in ("1", "2"):
        arrays = with_all_depths(arrays)
    elif version != str(VERSION):
        raise InputError(
            f"{path} has format version {version}, and this program reads up to {VERSION}: "
            "use the program that saved it, or train again."
        )
    weights = {
        name.removeprefix(WEIGHT_PREFIX): values
        for name, values in arrays.items()
        if name.startswith(WEIGHT_PREFIX)
    }
    if not _is_well_formed(arrays, weights):
        raise damaged(path)
    shape = Shape(*arrays["shape"].tolist())
    n_features, depths = int(arrays["n_features"]), Depths(*arrays["depths"].tolist())
    return SavedNetwork(shape, n_features, arrays["classes"], weights, arrays["seen"], depths)


def with_all_depths(arrays: Arrays) -> Arrays:
    """Of an earlier version. Where it has no depth, its images were read with all 16 bits."""
    depths = arrays.get("depths", np.empty(0, int)).ravel().tolist()
    return arrays | {"depths": np.array(depths + [MOST_BITS] * (len(Depths._fields) - len(depths)))}


def are_depths(values: NDArray[Any]) -> bool:
    in_range = all(bits == 0 or LEAST_BITS <= bits <= MOST_BITS for bits in values)
    return in_range and len(values) == len(Depths._fields)


def _is_well_formed(arrays: Arrays, weights: Arrays) -> bool:
    layout = {name: (values.dtype.kind, values.ndim) for name, values in arrays.items()}
    wanted = {"shape": ("i", 1), "n_features": ("i", 0), "classes": ("U", 1), "seen": ("u", 1)}
    return bool(
        wanted.items() <= layout.items()
        and arrays["shape"][2:].tolist() in ([1], [3])
        and layout.get("depths") == ("i", 1)
        and are_depths(arrays["depths"])
        and min(*arrays["shape"], arrays["n_features"]) > 0
        and all(w.dtype.kind in "fi" and np.isfinite(w).all() for w in weights.values())
    )
