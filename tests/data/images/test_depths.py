"""Files that use fewer bits than they hold."""

import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from tests.data.images.generated import needs_imagecodecs
from uncertainty import InputError
from uncertainty.data.images.image_set import Depths
from uncertainty.data.images.sources import read_images

RAMP = np.arange(256).reshape(16, 16)
DARK = RAMP // 20


def write(path, levels, bits, dtype=np.uint16):
    dtype = np.int32 if path.suffix == ".pgm" else dtype  # The oldest Pillow writes no other.
    Image.fromarray(np.rint(levels / 255 * (2**bits - 1)).astype(dtype)).save(path)


def read(folder, **depths):
    return read_images(folder, RAMP.shape, depths=Depths(**depths))


@pytest.mark.parametrize("bits", [8, 10, 12, 14, 16])
@pytest.mark.parametrize(
    ("suffix", "dtype"),
    [("png", np.uint16), ("tif", np.uint16), ("pgm", np.uint16), ("tif", np.int32)],
)
def test_images_get_their_real_range_and_dark_ones_stay_dark(tmp_path, bits, suffix, dtype):
    for name, levels in zip("abc", [DARK, RAMP, DARK], strict=True):
        write(tmp_path / f"{name}.{suffix}", levels, bits, dtype)
    images = read(tmp_path)
    assert np.array_equal(images.pixels[..., 0], [DARK, RAMP, DARK])
    assert images.depths == ((bits, 0, bits) if dtype is np.uint16 else (0, bits, 0))
    assert [f"{2**bits - 1:,}" in note for note in images.notes] == [True] * (bits < 16)


def test_files_of_8_16_and_32_bits_can_share_a_folder(tmp_path):
    write(tmp_path / "a.tif", RAMP, 12)
    write(tmp_path / "b.tif", RAMP, 8, np.int32)
    write(tmp_path / "c.tif", RAMP, 8, np.uint8)
    assert (read(tmp_path).pixels[..., 0] == RAMP).all()


def test_a_known_depth_keeps_a_dark_folder_dark_and_says_so(tmp_path):
    write(tmp_path / "a.png", DARK, 12)
    images = read(tmp_path, in_16=12)
    assert np.array_equal(images.pixels[0, ..., 0], DARK)
    assert "nearly black" in images.notes[0]


def test_a_value_beyond_a_known_depth_is_refused_instead_of_clipped(tmp_path):
    write(tmp_path / "a.png", RAMP, 16)
    with pytest.raises(InputError, match=r"a\.png: .*65,535, but white is 4,095 .*--bits"):
        read(tmp_path, in_16=12)


COLORS = np.dstack([RAMP, RAMP.T, 255 - RAMP])


def png(values, orientation):
    def chunk(name, content):
        check = zlib.crc32(name + content)
        return struct.pack(">I", len(content)) + name + content + struct.pack(">I", check)

    height, width, channels = values.shape
    head = struct.pack(">IIBBxxx", width, height, 16, {2: 4, 3: 2, 4: 6}[channels])
    (exif := Image.Exif())[274] = orientation
    rows = zlib.compress(b"".join(b"\0" + row.tobytes() for row in values))
    parts = {b"IHDR": head, b"eXIf": exif.tobytes()[6:], b"IDAT": rows, b"IEND": b""}
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, parts, parts.values()))


def tiff(values, orientation, planar=False):
    height, width, channels = values.shape
    strips = [values[..., k].tobytes() for k in range(channels)] if planar else [values.tobytes()]
    starts = [8 + k * len(strips[0]) for k in range(len(strips))]
    tags = {256: [width], 257: [height], 258: [16] * channels, 259: [1], 262: [2], 273: starts}
    tags |= {274: [orientation], 277: [channels], 278: [height], 279: list(map(len, strips))}
    tags |= {284: [1 + planar]} | ({338: [2]} if channels == 4 else {})
    data, entries = b"".join(strips), b""
    for tag, numbers in tags.items():
        packed = struct.pack(f">{len(numbers)}H", *numbers)
        if len(packed) > 4:
            data, packed = data + packed, struct.pack(">I", 8 + len(data))
        entries += struct.pack(">HHI4s", tag, 3, len(numbers), packed)
    directory = struct.pack(">H", len(tags)) + entries + bytes(4)
    return b"MM\0*" + struct.pack(">I", 8 + len(data)) + data + directory


def ppm(values, white):
    return b"P6 %d %d %d\n" % (values.shape[1], values.shape[0], white) + values.tobytes()


WRITERS = {
    "png": png,
    "tif": tiff,
    "planar.tif": lambda *given: tiff(*given, planar=True),
    "ppm": lambda values, _: ppm(values, 65535),
    "plain.ppm": lambda values, _: b"P3 16 16 65535" + b"".join(b" %d" % v for v in values.flat),
}


def deep(levels, bits):
    return np.rint(levels / 255 * (2**bits - 1)).astype(">u2")


@needs_imagecodecs
@pytest.mark.parametrize("bits", [8, 12, 14])
@pytest.mark.parametrize("suffix", WRITERS)
def test_colors_get_their_real_range_and_dark_ones_stay_dark(tmp_path, bits, suffix):
    for name, levels in zip("ab", [COLORS // 20, COLORS], strict=True):
        (tmp_path / f"{name}.{suffix}").write_bytes(WRITERS[suffix](deep(levels, bits), 1))
    write(tmp_path / "gray.png", DARK, bits)
    images = read(tmp_path)
    assert np.array_equal(images.pixels, [COLORS // 20, COLORS, np.dstack([DARK] * 3)])
    assert images.depths == (bits, 0, bits)


@needs_imagecodecs
@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("suffix", ["png", "tif"])
def test_deep_colors_are_turned_like_others(tmp_path, suffix, orientation):
    (tmp_path / f"a.{suffix}").write_bytes(WRITERS[suffix](deep(COLORS, 12), orientation))
    (exif := Image.Exif())[274] = orientation
    Image.fromarray(COLORS.astype(np.uint8)).save(tmp_path / "b.png", exif=exif)
    assert np.array_equal(*read(tmp_path).pixels)


@needs_imagecodecs
@pytest.mark.parametrize("opaque", [4095, 65535])
@pytest.mark.parametrize(("suffix", "channels"), [("png", 1), ("png", 3), ("tif", 3)])
def test_transparent_deep_colors_are_put_on_white(tmp_path, suffix, channels, opaque):
    values = np.dstack([deep(COLORS[..., :channels], 12), np.full_like(RAMP, opaque)])
    values[0, :, :-1], values[0, :, -1] = 65535, 0
    (tmp_path / f"a.{suffix}").write_bytes(WRITERS[suffix](values.astype(">u2"), 1))
    (pixels,) = read(tmp_path).pixels
    assert (pixels[0] == 255).all()
    assert np.array_equal(pixels[1:], COLORS[1:, :, :channels])


def test_a_ppm_that_names_its_white_is_believed(tmp_path):
    (tmp_path / "a.ppm").write_bytes(ppm(deep(COLORS // 8, 12), 4095))
    assert np.array_equal(read(tmp_path).pixels[0], COLORS // 8)


@pytest.mark.parametrize("suffix", ["png", "tif", "ppm"])
def test_colors_of_16_bits_are_read_as_earlier_networks_saw_them(tmp_path, suffix):
    (path := tmp_path / f"a.{suffix}").write_bytes(WRITERS[suffix](deep(COLORS, 14), 1))
    with Image.open(path) as image:
        assert np.array_equal(read(tmp_path, in_color=16).pixels[0], image)


@needs_imagecodecs
def test_planes_of_16_bits_are_not_garbled(tmp_path):
    (tmp_path / "a.tif").write_bytes(tiff(deep(COLORS, 16), 1, planar=True))
    assert np.array_equal(read(tmp_path).pixels[0], COLORS)


@needs_imagecodecs
@pytest.mark.parametrize("suffix", ["png", "ppm"])
def test_truncated_deep_colors_are_named(tmp_path, suffix):
    (tmp_path / f"a.{suffix}").write_bytes(WRITERS[suffix](deep(COLORS, 12), 1)[:-200])
    with pytest.raises(InputError, match=f"Cannot read the image .*a.{suffix}"):
        read(tmp_path)
