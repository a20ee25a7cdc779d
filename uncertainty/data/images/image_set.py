"""Images of one shape, with their names and classes, and bringing them to another shape."""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from uncertainty.arrays import Bools, Labels

Pixels = NDArray[np.uint8]
Fingerprints = NDArray[np.uint64]

DEFAULT_FEATURES = 8


class Shape(NamedTuple):
    """Of one image. It has 1 channel if gray and 3 if in color."""

    height: int
    width: int
    channels: int


class Depths(NamedTuple):
    """How many bits span black to white in each kind of deep file. 0 is not known."""

    in_16: int = 0  # Gray, like the next.
    in_32: int = 0
    in_color: int = 0


UNKNOWN_DEPTHS = Depths()
LEAST_BITS, MOST_BITS = 8, 16


@dataclass(frozen=True, eq=False)
class ImageSet:
    pixels: Pixels  # (images, height, width, channels)
    names: Labels  # Where in the source each image is.
    labels: Labels | None
    in_test_part: Bools  # The images that the source itself sets aside for testing.
    n_features: int = DEFAULT_FEATURES  # How many suit this source.
    notes: tuple[str, ...] = ()
    depths: Depths = UNKNOWN_DEPTHS

    def __len__(self) -> int:
        return len(self.pixels)

    @property
    def shape(self) -> Shape:
        return Shape(*self.pixels.shape[1:])

    @cached_property
    def fingerprints(self) -> Fingerprints:
        """A number for each image, equal for equal pixels."""
        return np.array([fingerprint(image) for image in self.pixels], np.uint64)


def fingerprint(image: Pixels) -> int:
    return int.from_bytes(hashlib.blake2b(image.tobytes(), digest_size=8).digest(), "little")


def numbered(file_name: str, count: int) -> list[str]:
    """Names for the images in one file. They are text, so that none passes for a feature."""
    return [f"{file_name}#{position}" for position in range(count)]


def resized(image: Image.Image, height: int, width: int) -> Pixels:
    """Stretched, not cropped, so that nothing is lost from the edges."""
    pixels = np.asarray(image.resize((width, height), Image.Resampling.BICUBIC))
    return pixels.reshape(height, width, -1)


def conformed(images: ImageSet, shape: Shape) -> ImageSet:
    """The same images with another size or number of channels."""
    if images.shape == shape:
        return images
    pixels = np.empty((len(images), *shape), np.uint8)
    for row, values in enumerate(images.pixels):
        image = Image.fromarray(values if images.shape.channels == 3 else values[..., 0])
        pixels[row] = resized(image.convert("RGB" if shape.channels == 3 else "L"), *shape[:2])
    return replace(images, pixels=pixels)
