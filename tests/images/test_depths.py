"""Gray files that use fewer bits than they hold."""

import numpy as np
import pytest
from PIL import Image

from uncertainty import InputError
from uncertainty.images.image_set import Depths
from uncertainty.images.sources import read_images

RAMP = np.arange(256).reshape(16, 16)
DARK = RAMP // 20


def write(path, levels, bits, dtype=np.uint16):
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
    assert images.depths == ((bits, 0) if dtype is np.uint16 else (0, bits))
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
