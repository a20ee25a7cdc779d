"""Random streams and class sequences that make draws seeded, stratified and nested."""

from enum import IntEnum, unique

import numpy as np

from uncertainty.arrays import Floats, Ints
from uncertainty.errors import whole_number


@unique
class Stream(IntEnum):
    """Independent uses of one seed. Links and scripts rely on these numbers."""

    SAMPLE = 0
    TEST = 1
    FRESH = 2
    BOOTSTRAP = 3
    MODEL = 4
    CALIBRATION = 5
    REGION = 6
    PLANE = 7
    NOISE = 8
    SPARE = 9
    RECOLLECTED = 10
    BAYESIAN = 11


def random_stream(seed: int, stream: Stream, member: int = 0) -> np.random.Generator:
    """A generator that no other purpose or member shares."""
    key = (int(stream), member)
    return np.random.default_rng(
        np.random.SeedSequence(whole_number("seed", seed, least=0), spawn_key=key)
    )


def model_seed(seed: int, member: int = 0) -> int:
    """For a classifier whose ``random_state`` is open."""
    return int(random_stream(seed, Stream.MODEL, member).integers(2**31))


def class_sequence(shares: Floats, n: int) -> Ints:
    """The first ``n`` classes of one endless sequence: one of each, then in proportion.

    The j-th point of a class is due at (j + ½)/share. So if the shares are a table's class counts,
    the sequence uses up all classes together at the table's last row.
    """
    lengths = np.ceil(shares / shares.sum() * (n + len(shares))).astype(np.intp) + 1
    classes = np.repeat(np.arange(len(shares)), lengths)
    ranks = np.concatenate([np.arange(length) for length in lengths])
    due = np.where(ranks == 0, 0.0, (ranks + 0.5) / shares[classes])
    return classes[np.argsort(due, kind="stable")[:n]]
