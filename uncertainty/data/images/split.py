"""Which images train the network and which stop it. All others are left for the table."""

from dataclasses import dataclass

import numpy as np

from uncertainty.arrays import Ints, Labels
from uncertainty.data.images.image_set import Fingerprints, ImageSet
from uncertainty.errors import InputError, listed

DEFAULT_HELD_OUT = 0.4
STOPPING_SHARE = 0.1


@dataclass(frozen=True, eq=False)
class TrainingSplit:
    """Positions among the images. ``codes`` has every image's class, or −1 for one not learned."""

    classes: Labels
    codes: Ints
    training: Ints
    stopping: Ints
    seen: Fingerprints  # Of the training and stopping images.


def split_images(images: ImageSet, held_out: float | None, seed: int) -> TrainingSplit:
    """Split each class. Copies of an image count once, so that they cannot land in two parts.

    ``held_out`` is the share kept for the table besides the source's own test part: by default
    none if there is one.
    """
    if images.labels is None:
        raise InputError("Training needs classes: put the images in one subfolder per class.")
    has_test_part = 0 < images.in_test_part.sum() < len(images)
    if held_out is None:
        held_out = 0.0 if has_test_part else DEFAULT_HELD_OUT
    if not 0 <= held_out < 1 or not (held_out or has_test_part):
        raise InputError(
            f"The held-out share must be above 0 and below 1, not {held_out:g}: the network and "
            "the table both need images."
        )
    offered = np.flatnonzero(~images.in_test_part) if has_test_part else np.arange(len(images))
    classes = np.unique(images.labels[offered])
    if len(classes) < 2:
        raise InputError(f"The images have only one class, {classes[0]}: a classifier needs two.")
    offered = offered[np.sort(np.unique(images.fingerprints[offered], return_index=True)[1])]
    random = np.random.default_rng(seed)
    codes = np.full(len(images), -1)
    training, stopping, scarce = [], [], []
    for code, label in enumerate(classes):
        codes[images.labels == label] = code
        rows = random.permutation(offered[codes[offered] == code])
        rows = rows[max(1, round(held_out * len(rows))) if held_out else 0 :]
        if len(rows) < 2:
            scarce.append(label)
        n_stopping = max(1, round(STOPPING_SHARE * len(rows)))
        stopping.append(rows[:n_stopping])
        training.append(rows[n_stopping:])
    if scarce:
        raise InputError(
            f"Too few different images of {listed(scarce)}: a class needs one to train on and one "
            "to stop on, besides those held out for the table. Add images, or hold out fewer."
        )
    seen = np.unique(images.fingerprints[np.concatenate(training + stopping)])
    return TrainingSplit(classes, codes, np.concatenate(training), np.concatenate(stopping), seen)


def unseen_rows(images: ImageSet, seen: Fingerprints) -> Ints:
    """The images for the table. Seen ones have unusually clean features, which voids coverage."""
    rows = np.flatnonzero(~np.isin(images.fingerprints, seen))
    if not len(rows):
        raise InputError(
            "The network trains or stops on every one of these images, so none may go into "
            "the table: give other images."
        )
    return rows
