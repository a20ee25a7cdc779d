import numpy as np

from uncertainty.app.workers.cache import size_of


class Meddler:
    """Stands for another thread, which sets a cached property while its owner is measured."""

    def __init__(self, owner):
        self.owner = owner

    def __reduce__(self):
        self.owner.setdefault("cached", np.zeros(10_000))
        return int, ()


def test_a_value_that_grows_while_it_is_measured_gets_its_whole_size():
    shared = {"rows": np.zeros(10_000)}
    shared |= {"meddler": Meddler(shared), "title": "Table"}
    assert size_of(shared) >= 160_000
