"""One image file, as a viewer would show it."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import ExifTags, Image, UnidentifiedImageError

from uncertainty.data.images.deep import OpenedImage, depth_of
from uncertainty.errors import InputError

# Pillow knows more, but hands some of them to other programs.
FORMATS = ("PNG", "JPEG", "BMP", "GIF", "TIFF", "WEBP", "PPM")
SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", ".gif", ".tif", ".tiff", ".webp", ".pgm", ".ppm")
UNREADABLE = (
    OSError,
    ValueError,
    TypeError,
    SyntaxError,
    EOFError,
    RuntimeError,  # From imagecodecs.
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
def opened(path: Path) -> Iterator[OpenedImage]:
    """A fault within the block names the file."""
    try:
        with Image.open(path, formats=FORMATS) as image:
            yield OpenedImage(depth_of(image), image, path)
    except UNREADABLE as error:
        if isinstance(error, InputError):
            raise InputError(f"{path}: {error}") from error
        reason = "its format is unknown" if isinstance(error, UnidentifiedImageError) else error
        raise InputError(
            f"Cannot read the image {path} ({reason}): replace or remove it."
        ) from error


def as_shown(picture: OpenedImage, bits: int) -> Image.Image:
    """Upright and in RGB. A deep picture has its white at ``bits``."""
    image = picture.with_8_bits(bits)
    # Only now: if Pillow has loaded a TIFF, it has turned it, and removed its tag.
    if (turn := UPRIGHT.get(picture.image.getexif().get(ExifTags.Base.Orientation, 1))) is not None:
        image = image.transpose(turn)
    # Pillow's own conversion bares the colors under transparency.
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("RGB")
