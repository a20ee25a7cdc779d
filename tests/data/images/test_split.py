from dataclasses import replace

import numpy as np
import pytest

from tests.data.images.generated import bands
from uncertainty import InputError
from uncertainty.data.images.image_set import ImageSet
from uncertainty.data.images.split import split_images, unseen_rows


def image_set(pixels, codes, n_test=0):
    rows = np.arange(len(codes))
    return ImageSet(pixels, rows.astype(str), codes.astype(str), rows >= len(rows) - n_test)


def parts(images, held_out=None, seed=0):
    split = split_images(images, held_out, seed)
    return split.training, split.stopping, unseen_rows(images, split.seen)


@pytest.mark.parametrize(
    ("n_test", "held_out", "per_class"),
    [
        (0, None, (27, 3, 20)),
        (30, None, (36, 4, 10)),
        (30, 0.5, (18, 2, 30)),
        (150, 0.2, (36, 4, 10)),
    ],
)
def test_the_three_parts_divide_each_class(n_test, held_out, per_class):
    pixels, codes = bands(50)
    three = parts(image_set(pixels, codes, n_test), held_out)
    assert sorted(np.concatenate(three)) == list(range(150))
    assert [np.bincount(codes[rows]).tolist() for rows in three] == [[n] * 3 for n in per_class]


def test_the_table_is_the_test_part_or_else_follows_the_seed():
    assert parts(image_set(*bands(10), n_test=6))[2].tolist() == list(range(24, 30))
    first, again, other = (parts(image_set(*bands(10)), seed=s)[2].tolist() for s in (0, 0, 1))
    assert first == again != other


@pytest.mark.parametrize("n_test", [0, 45])
def test_copies_of_an_image_never_land_in_two_parts(n_test):
    pixels, codes = bands(20)
    rows = np.r_[0:30, 0:60]
    three = [set(rows[part]) for part in parts(image_set(pixels[rows], codes[rows], n_test))]
    assert all(three)
    assert sum(map(len, three)) == len(set.union(*three)) == 60


def test_what_cannot_be_split_is_refused():
    pixels, codes = bands(3)
    images = image_set(pixels, codes)
    assert [len(rows) for rows in parts(images)] == [3, 3, 3]
    for bad, held_out, message in [
        (image_set(pixels[:-1], codes[:-1]), None, "Too few different images of 2"),
        (image_set(pixels, 0 * codes), None, "only one class"),
        (replace(images, labels=None), None, "one subfolder per class"),
        (image_set(np.tile(pixels, (2, 1, 1, 1)), np.tile(codes, 2), 9), None, "every one of"),
        *((images, share, "held-out share") for share in (0, 1, -0.1, np.nan)),
    ]:
        with pytest.raises(InputError, match=message):
            parts(bad, held_out)
