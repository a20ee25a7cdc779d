import numpy as np
import pytest
from sklearn.linear_model import Ridge

from uncertainty import load_dataset
from uncertainty.data.pictures import pictures_of


@pytest.mark.parametrize(
    ("name", "shape"), [("fashion-mnist", (2000, 28, 28)), ("digits", (1797, 8, 8))]
)
def test_pictures_belong_to_their_rows(name, shape):
    pictures, table = pictures_of(name), load_dataset(name)
    assert (pictures.images.shape, pictures.images.dtype) == (shape, np.uint8)
    assert (pictures.images.min(), pictures.images.max()) == (0, 255)
    assert not pictures.images.flags.writeable
    assert (np.diff(pictures.rows) > 0).all()
    # Within a class, the pixels of other rows would predict nothing.
    for code in range(len(table.classes)):
        own = table.codes[pictures.rows] == code
        pixels, X = pictures.images[own].reshape(own.sum(), -1) / 255, table.X[pictures.rows[own]]
        predicted = Ridge(10).fit(pixels[::2], X[::2]).predict(pixels[1::2])
        assert ((predicted - X[1::2]) ** 2).mean() < 0.8 * X[1::2].var(axis=0).mean()


def test_the_fashion_pictures_are_spread_over_classes_and_rows():
    rows = pictures_of("fashion-mnist").rows
    assert np.bincount(load_dataset("fashion-mnist").codes[rows]).tolist() == [200] * 10
    assert np.abs(np.bincount(rows // 1000) - 200).max() <= 10


@pytest.mark.parametrize("name", ["iris", "new-class", "own-0123abcd"])
def test_other_sources_have_no_pictures(name):
    assert pictures_of(name) is None
