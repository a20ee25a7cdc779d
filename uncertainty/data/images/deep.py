"""Files with more than 8 bits a value, of which a camera often uses only some."""

from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from PIL.ExifTags import Base
from PIL.PngImagePlugin import PngImageFile
from PIL.PpmImagePlugin import PpmImageFile
from PIL.TiffImagePlugin import TiffImageFile

from uncertainty.data.images.image_set import MOST_BITS, Depths
from uncertainty.errors import InputError

GRAY_16, GRAY_32, COLOR = Depths._fields
_FULL = 2**MOST_BITS - 1


def depth_of(image: Image.Image) -> str | None:
    """The field of `Depths` for a deep file. Ask before loading, after which Pillow forgets it."""
    if image.mode.startswith(("I", "F")):
        # Pillow widens a PGM of 16 bits to 32.
        return GRAY_32 if image.mode == "I" and image.format == "TIFF" else GRAY_16
    if image.mode not in ("RGB", "RGBA"):
        return None
    match image:
        case TiffImageFile():
            is_deep = MOST_BITS in image.tag_v2.get(Base.BitsPerSample, ())
        case PngImageFile(tile=[(*_, str(layout))]):
            is_deep = ";16" in layout
        case PpmImageFile(tile=[(*_, (_, white, *_))]):
            is_deep = white == _FULL  # Any other white is the file's own word on its range.
        case _:
            is_deep = False
    return COLOR if is_deep else None


@dataclass(frozen=True)
class OpenedImage:
    """``image`` is as Pillow opens it. If it is deep, ``depth`` names its field of `Depths`."""

    depth: str | None
    image: Image.Image
    path: Path

    def brightest(self) -> int:
        return int(self._values()[..., :3].max())

    def with_8_bits(self, bits: int) -> Image.Image:
        """With white at ``bits``, where Pillow's own conversion would clip or darken it."""
        if self.depth == COLOR and bits == MOST_BITS and _is_planar(self.image):
            return Image.fromarray((self._values() >> 8).astype(np.uint8))  # Pillow may garble it.
        if self.depth is None or (self.depth == COLOR and bits == MOST_BITS):
            self.image.load()
            return self.image
        values, white = self._values(), 2**bits - 1
        if (brightest := values[..., :3].max()) > white:
            raise InputError(
                f"It has the value {brightest:,}, but white is {white:,} with the {bits} bits of "
                "the network or of --bits: set --bits to what these images use."
            )
        # Opacity may have all 16 bits where the colors have fewer.
        whites = np.where(values.max(axis=(0, 1)) > white, _FULL, white)
        levels = np.rint(values / (whites / 255)).astype(np.uint8)
        return Image.fromarray(levels if self.depth == COLOR else levels[..., 0])

    def _values(self) -> NDArray[np.integer]:
        """(height, width, channels): gray, RGB or RGBA."""
        if self.depth == COLOR:
            return _colors(self.image, self.path.read_bytes())
        values = np.asarray(self.image)
        if self.image.mode == "F" or values.min() < 0 or values.max() > _FULL:
            raise ValueError("its values have no fixed range; save it with 8 or 16 bits")
        return values[..., None]


def _is_planar(image: Image.Image) -> bool:
    return isinstance(image, TiffImageFile) and image.tag_v2.get(Base.PlanarConfiguration) == 2


def _colors(image: Image.Image, content: bytes) -> NDArray[np.integer]:
    """RGB or RGBA with all 16 bits, of which Pillow drops the lower 8."""
    if isinstance(image, PpmImageFile):
        # It keeps them in a gray file, whose values are laid out alike.
        kind = b"P5" if content.startswith(b"P6") else b"P2"
        head = b"%s %d %d %d\n" % (kind, 3 * image.width, image.height, _FULL)
        with PpmImageFile(BytesIO(head + content[image.tile[0][2] :])) as gray:
            return np.asarray(gray).reshape(image.height, image.width, 3)
    try:
        from imagecodecs import png_decode, tiff_decode
    except ImportError as error:
        raise InputError(
            f"Its 16-bit colors need imagecodecs ({error}): install the images extra again."
        ) from error
    values = tiff_decode(content) if image.format == "TIFF" else png_decode(content)
    values = np.moveaxis(values, 0, -1) if _is_planar(image) else values
    if values.shape[-1] == 2:  # Gray and opacity.
        values = values[..., [0, 0, 0, 1]]
    values = values[..., : 4 if image.has_transparency_data else 3]
    values[(values[..., 3:] == 0).any(axis=-1)] = 0  # What is invisible must not set the scale.
    return values
