"""Bring images to the shape that a network takes."""

from dataclasses import replace

import numpy as np
from PIL import Image

from uncertainty.images.image_set import ImageSet, Pixels, Shape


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
