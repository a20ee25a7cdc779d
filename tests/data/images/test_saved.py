import io

import numpy as np
import pytest

from uncertainty import InputError
from uncertainty.data.images.image_set import Depths, Shape
from uncertainty.data.images.reduction import Origin, Reduction, reduction_from
from uncertainty.data.images.saved import SavedNetwork, read_network

SAVED = SavedNetwork(
    Shape(8, 6, 3),
    2,
    np.array(["a", "é"]),
    {"layer.bias": np.float32([1, 2])},
    np.uint64([2**63]),
    Depths(12, 0),
)


class Touch:
    """Makes a file when it is unpickled."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return self.path.touch, ()


def altered(path, changes):
    arrays = dict(np.load(io.BytesIO(SAVED.to_bytes()))) | changes
    np.savez(path / "net.npz", **{name: a for name, a in arrays.items() if a is not None})
    return path / "net.npz"


def test_a_network_survives_its_file(tmp_path):
    (tmp_path / "net.npz").write_bytes(SAVED.to_bytes())
    np.testing.assert_equal(vars(read_network(tmp_path / "net.npz")), vars(SAVED))


def test_pickled_code_is_refused_and_not_run(tmp_path):
    path = altered(tmp_path, {"classes": np.array([Touch(tmp_path / "ran")])})
    with pytest.raises(InputError, match="not a saved network"):
        read_network(path)
    assert not (tmp_path / "ran").exists()


def test_a_network_of_version_1_reads_deep_images_as_it_was_trained(tmp_path):
    assert read_network(altered(tmp_path, {"version": 1, "depths": None})).depths == (16, 16, 16)


def test_a_network_of_version_2_reads_deep_colors_as_it_was_trained(tmp_path):
    assert read_network(altered(tmp_path, {"version": 2, "depths": [12, 0]})).depths == (12, 0, 16)


def test_a_reduction_of_version_1_reads_deep_colors_as_it_did(tmp_path):
    made = Reduction(Origin("name", "", "digest"), np.eye(3), np.uint64([7]), Depths(12, 0, 16))
    arrays = dict(np.load(io.BytesIO(made.to_bytes())))
    arrays |= {"version": np.array(1), "depths": np.array([12, 0])}
    np.testing.assert_equal(vars(reduction_from(arrays, tmp_path)), vars(made))


def test_another_version_is_named(tmp_path):
    with pytest.raises(InputError, match="format version 4"):
        read_network(altered(tmp_path, {"version": 4}))


@pytest.mark.parametrize(
    "changes",
    [
        {"format": None},
        {"seen": None},
        {"depths": None},
        {"depths": [12]},
        {"depths": [12, 40, 0]},
        {"shape": [8, 8]},
        {"shape": [8, 8, 2]},
        {"n_features": 0},
        {"weights.layer.bias": [np.nan]},
        {"weights.layer.bias": ["text"]},
    ],
    ids=str,
)
def test_a_malformed_network_is_refused(tmp_path, changes):
    with pytest.raises(InputError, match=r"net\.npz is damaged"):
        read_network(altered(tmp_path, changes))


def test_a_missing_or_truncated_file_is_named(tmp_path):
    path, content = tmp_path / "net.npz", SAVED.to_bytes()
    with pytest.raises(InputError, match=r"Cannot read .*net\.npz"):
        read_network(path)
    for length in range(0, len(content), 97):
        path.write_bytes(content[:length])
        with pytest.raises(InputError, match=r"net\.npz is damaged"):
            read_network(path)
