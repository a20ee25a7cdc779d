"""The part of ``features`` that takes them from a published backbone."""

import argparse
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from uncertainty.arrays import Floats, Ints
from uncertainty.cli.output import Show
from uncertainty.cli.sources import about
from uncertainty.cli.writing import network_file
from uncertainty.data.images.backbone import Backbone
from uncertainty.data.images.image_set import UNKNOWN_DEPTHS, Depths, ImageSet
from uncertainty.data.images.reduction import (
    PRINCIPAL_FEATURES,
    RANDOM_FEATURES,
    Reduction,
    principal_axes,
    random_axes,
)
from uncertainty.data.images.saved import damaged
from uncertainty.errors import InputError

# A source, the size for its image files, and the depths that are known.
Read = Callable[[str, tuple[int, int], Depths], ImageSet]


def pretrained_features(
    given: argparse.Namespace, saved: Reduction | None, read: Read, show: Show
) -> tuple[ImageSet, Ints, Floats]:
    """The images, the rows among them that may go into the table, and those rows' features."""
    with network_file(given) as draft:
        show("Loading the backbone, which is downloaded the first time")
        backbone = _same_backbone(given, saved) if saved else Backbone(given.pretrained)
        if saved:
            images, reduction = read(given.source, backbone.size, saved.depths), saved
        elif given.pca_from:
            images, reduction = _principal(given, backbone, read, show)
        else:
            axes = random_axes(backbone.width, _width(given, backbone, RANDOM_FEATURES), given.seed)
            images = read(given.source, backbone.size, UNKNOWN_DEPTHS)
            reduction = Reduction(backbone.origin, axes, np.empty(0, np.uint64), images.depths)
        rows = _unseen(images, backbone, reduction)
        features = _outputs(backbone, images, rows, show) @ reduction.axes
        if draft:
            draft.write_bytes(reduction.to_bytes())
    return images, rows, features


def _same_backbone(given: argparse.Namespace, saved: Reduction) -> Backbone:
    """The one that the file names, or its copy at ``--pretrained``."""
    name, revision, digest = saved.backbone
    if given.pretrained in (None, name):
        if not revision and not Path(name).is_dir():
            raise InputError(
                f"{given.network} was made with the backbone in {name}, which is gone: "
                "give its new place with --pretrained."
            )
        backbone = Backbone(name, revision)
    else:
        backbone = Backbone(given.pretrained)
    if backbone.origin.digest != digest:
        raise InputError(
            f"{given.network} was made with a different backbone: the files of "
            f"{backbone.origin.name} are not those that {name} had then. Give --pretrained a copy "
            "of those, or make both tables again."
        )
    if len(saved.axes) != backbone.width:
        raise damaged(Path(given.network))
    return backbone


def _width(given: argparse.Namespace, backbone: Backbone, default: int) -> int:
    n_features: int = given.n_features or min(default, backbone.width)
    if n_features > backbone.width:
        raise InputError(
            f"--n-features must be at most {backbone.width}, the outputs of {given.pretrained}, "
            f"not {n_features}."
        )
    return n_features


def _principal(
    given: argparse.Namespace, backbone: Backbone, read: Read, show: Show
) -> tuple[ImageSet, Reduction]:
    n_features = _width(given, backbone, PRINCIPAL_FEATURES)
    others = read(given.pca_from, backbone.size, UNKNOWN_DEPTHS)
    seen, rows = np.unique(backbone.fingerprints(others), return_index=True)
    if len(rows) <= n_features:
        raise InputError(
            f"{n_features} principal axes need more than {n_features} different images, and "
            f"{given.pca_from} has {len(rows)}: add some, lower --n-features, or drop --pca-from."
        )
    images = read(given.source, backbone.size, others.depths)
    unfitted = Reduction(backbone.origin, np.empty((0, 0)), seen, images.depths)
    # A table that would be empty is refused before the long wait.
    _unseen(images, backbone, unfitted)
    outputs = _outputs(backbone, others, rows, show)
    with about(given.pca_from):
        return images, replace(unfitted, axes=principal_axes(outputs, n_features))


def _unseen(images: ImageSet, backbone: Backbone, reduction: Reduction) -> Ints:
    if not len(reduction.seen):
        return np.arange(len(images))
    rows = np.flatnonzero(~np.isin(backbone.fingerprints(images), reduction.seen))
    if not len(rows):
        raise InputError(
            "The principal axes are fitted on every one of these images, so none may go into the "
            "table: --pca-from needs other images than the table's."
        )
    return rows


def _outputs(backbone: Backbone, images: ImageSet, rows: Ints, show: Show) -> Floats:
    return backbone.outputs(
        images, rows, lambda n, of: show(f"Computing the features of image {n:,} of {of:,}")
    )
