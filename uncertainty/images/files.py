"""One image file, as a viewer would show it."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, UnidentifiedImageError

from uncertainty.arrays import Ints
from uncertainty.errors import InputError
from uncertainty.images.image_set import MOST_BITS

# Pillow knows more, but hands some of them to other programs.
FORMATS = ("PNG", "JPEG", "BMP", "GIF", "TIFF", "WEBP", "PPM")
SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", ".gif", ".tif", ".tiff", ".webp", ".pgm", ".ppm")
UNREADABLE = (
    OSError,
    ValueError,
    TypeError,
    SyntaxError,
    EOFError,
    struct.error,
    Image.DecompressionBombError,
)
# By EXIF orientation. Pillow's `exif_transpose` also rewrites all tags, and fails on mistyped ones.
UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


@contextmanager
def opened(path: Path) -> Iterator[tuple[Image.Image, int | None]]:
    """The upright image, and 16 or 32 if it is gray with so many bits. A fault names the file."""
    try:
        with Image.open(path, formats=FORMATS) as image:
            image.load()  # This turns a TIFF, and removes its tag.
            turn = UPRIGHT.get(image.getexif().get(ExifTags.Base.Orientation, 1))
            yield image if turn is None else image.transpose(turn), _container(image)
    except UNREADABLE as error:
        if isinstance(error, InputError):
            raise InputError(f"{path}: {error}") from error
        reason = "its format is unknown" if isinstance(error, UnidentifiedImageError) else error
        raise InputError(
            f"Cannot read the image {path} ({reason}): replace or remove it."
        ) from error


def _container(image: Image.Image) -> int | None:
    if not image.mode.startswith(("I", "F")):
        return None
    # Pillow widens a PGM of 16 bits to 32.
    return 32 if image.mode == "I" and image.format == "TIFF" else 16


def deep_values(image: Image.Image) -> Ints:
    """Those of a gray image of 16 or 32 bits."""
    values = np.asarray(image)
    if image.mode == "F" or values.min() < 0 or values.max() >= 2**MOST_BITS:
        raise ValueError("its values have no fixed range; save it with 8 or 16 bits")
    return values.astype(np.intp)


def scaled(image: Image.Image, bits: int) -> Image.Image:
    """A deep image with 8 bits, where Pillow's own conversion would clip it."""
    values, white = deep_values(image), 2**bits - 1
    if values.max() > white:
        raise InputError(
            f"It has the value {values.max():,}, but white is {white:,} with the {bits} bits of "
            "the network or of --bits: set --bits to what these images use."
        )
    return Image.fromarray(np.rint(values / (white / 255)).astype(np.uint8))


def as_rgb(image: Image.Image) -> Image.Image:
    """Pillow's own conversion bares the colors under transparency."""
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("RGB")
