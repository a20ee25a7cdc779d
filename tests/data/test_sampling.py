import numpy as np
import pytest

from uncertainty.data.sampling import Stream, class_sequence, random_stream


@pytest.mark.parametrize("seed", range(10))
def test_the_sequence_starts_with_one_of_each_and_is_nested(seed):
    shares = np.random.default_rng(seed).dirichlet(np.full(2 + seed, 0.4))
    longest = class_sequence(shares, 3000)
    assert longest[: len(shares)].tolist() == list(range(len(shares)))
    for n in (0, 1, 13, 30, 250, 2999):
        assert np.array_equal(class_sequence(shares, n), longest[:n])


def test_every_cut_is_in_proportion():
    shares = np.array([6, 3, 2]) / 11
    counts = np.eye(3)[class_sequence(shares, 1000)].cumsum(axis=0)
    assert np.abs(counts - np.arange(1, 1001)[:, None] * shares).max() < 1


@pytest.mark.parametrize("seed", range(10))
def test_a_table_is_used_up_exactly_at_its_last_row(seed):
    counts = np.append(np.random.default_rng(seed).integers(1, 300, 5), 1)
    assert np.array_equal(np.bincount(class_sequence(counts * 1.0, counts.sum())), counts)


def test_no_two_streams_are_the_same():
    keys = [(seed, stream, member) for seed in range(3) for stream in Stream for member in range(3)]
    assert len({random_stream(*key).random() for key in keys}) == len(keys)
