"""From a backbone's hundreds of outputs to a few features, and the file that repeats it.

The map never depends on an image in a table. Principal axes lean toward the images that they were
fitted on, which then spread wider than new ones, so the two would not be exchangeable.
"""

import io
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn.decomposition import PCA

from uncertainty.arrays import Floats
from uncertainty.data.images.image_set import Depths, Fingerprints
from uncertainty.data.images.saved import Arrays, are_depths, damaged, with_all_depths
from uncertainty.errors import InputError

FORMAT = "uncertainty-maps reduction"
VERSION = 2
DEFAULT_BACKBONE = "facebook/dinov2-small"
RANDOM_FEATURES, PRINCIPAL_FEATURES = 64, 32
# Relative to the outputs' size. Below it, an axis holds only the rounding of 32-bit floats.
LEAST_SPREAD = 1e-6


class Origin(NamedTuple):
    """Which backbone: where it was found, and the SHA-256 of its files."""

    name: str
    revision: str  # A commit on the hub, or "" for a folder.
    digest: str


@dataclass(frozen=True, eq=False)
class Reduction:
    """``seen`` marks the images that the axes were fitted on, which no table may hold."""

    backbone: Origin
    axes: Floats  # (outputs, features), orthonormal
    seen: Fingerprints
    depths: Depths

    def to_bytes(self) -> bytes:
        """The content of its file, a NumPy ``.npz`` archive with an entry for each field."""
        arrays: dict[str, Any] = {"format": FORMAT, "version": VERSION, **vars(self)}
        content = io.BytesIO()
        np.savez(content, allow_pickle=False, **arrays)
        return content.getvalue()


def random_axes(width: int, n_features: int, seed: int) -> Floats:
    """Orthonormal directions that depend on no image."""
    return np.linalg.qr(np.random.default_rng(seed).normal(size=(width, n_features))).Q


def principal_axes(outputs: Floats, n_features: int) -> Floats:
    """The directions of the most variance among images that stay out of every table."""
    with np.errstate(invalid="ignore"):  # Equal outputs have no shares of variance.
        pca = PCA(n_features, svd_solver="full").fit(outputs)
    if np.sqrt(pca.explained_variance_[-1]) <= LEAST_SPREAD * np.abs(outputs).max():
        raise InputError(
            f"The images vary in fewer than {n_features} directions: add some, or lower "
            "--n-features."
        )
    return np.asarray(pca.components_.T)


def holds_reduction(arrays: Arrays) -> bool:
    return str(arrays.get("format")) == FORMAT


def reduction_from(arrays: Arrays, path: Path) -> Reduction:
    if (version := str(arrays.get("version"))) == "1":
        arrays = with_all_depths(arrays)
    elif version != str(VERSION):
        raise InputError(
            f"{path} has format version {version}, and this program reads up to {VERSION}: "
            "use the program that saved it, or make the table again."
        )
    layout = {name: (values.dtype.kind, values.ndim) for name, values in arrays.items()}
    wanted = {"backbone": ("U", 1), "axes": ("f", 2), "seen": ("u", 1), "depths": ("i", 1)}
    if not (
        wanted.items() <= layout.items()
        and len(arrays["backbone"]) == len(Origin._fields)
        and are_depths(arrays["depths"])
        and arrays["axes"].size
        and np.isfinite(arrays["axes"]).all()
    ):
        raise damaged(path)
    origin, depths = Origin(*arrays["backbone"].tolist()), Depths(*arrays["depths"].tolist())
    return Reduction(origin, arrays["axes"], arrays["seen"], depths)
