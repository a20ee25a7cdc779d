import io
import pickle

import numpy as np
import pytest

from uncertainty import Dataset, load_scenario
from uncertainty.app.workers.cache import size_of
from uncertainty.app.workers.pickling import SnapshotPickler


class Meddler:
    """Stands for another thread, which asks for a cached property while its owner is pickled."""

    def __init__(self, owner, name):
        self.owner, self.name = owner, name
        # Ahead of the owner's own fields, so that some are still to come.
        object.__setattr__(owner, "__dict__", {"meddler": self} | vars(owner))
        vars(owner).pop(name, None)

    def __reduce__(self):
        getattr(self.owner, self.name)
        return int, ()


def table():
    return Dataset(np.arange(20_000.0).reshape(-1, 2), np.arange(10_000) % 2)


def group():
    return pickle.loads(pickle.dumps(load_scenario("cross").groups[0]))


@pytest.mark.parametrize(("make", "name"), [(table, "inliers"), (group, "density")])
def test_a_source_that_gains_a_field_meanwhile_arrives_whole(make, name):
    with pytest.raises(RuntimeError, match="changed size"):
        pickle.dumps([Meddler(make(), name).owner])
    SnapshotPickler(file := io.BytesIO(), protocol=5).dump([Meddler(make(), name).owner])
    assert pickle.loads(file.getvalue()) == [make()]


def test_a_size_counts_what_was_cached_before_but_not_meanwhile():
    source = Meddler(table(), "inliers").owner
    first, second = size_of(source), size_of(source)
    assert first > source.X.nbytes
    assert second - first >= len(source)  # A byte for each row.
