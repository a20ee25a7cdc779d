"""Points that judge an ensemble without having trained the members who answer."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial

import numpy as np

from uncertainty.arrays import Bools, Floats, Ints, Labels
from uncertainty.data import Dataset, Scenario
from uncertainty.data.sampling import Stream, random_stream
from uncertainty.ensemble.catalog import Measure
from uncertainty.ensemble.draws import Draws
from uncertainty.ensemble.evidence import Evidence
from uncertainty.ensemble.scores import Scores
from uncertainty.errors import InputError

N_HELD_OUT = 2000
FEWEST_JUDGES = 2


@dataclass(frozen=True)
class HeldOut:
    """Held-out points and their scores. It unpacks as ``scores, correct``.

    ``correct`` is the share of the judging members that are right, and ``left_out`` counts a
    table's rows that fewer than two members could judge.
    """

    scores: Scores
    correct: Floats
    X: Floats
    y: Labels
    left_out: int

    def __iter__(self) -> Iterator[Scores | Floats]:
        return iter((self.scores, self.correct))


@lru_cache(maxsize=16)
def _test_points(scenario: Scenario) -> tuple[Floats, Labels]:
    X, y = scenario.sample_test(N_HELD_OUT)
    X.flags.writeable = y.flags.writeable = False
    return X, y


def rows_to_judge(table: Dataset) -> Ints:
    """All rows, or a fixed random choice of them."""
    return np.sort(random_stream(0, Stream.TEST).permutation(len(table))[:N_HELD_OUT])


def choose_held_out(draws: Draws, n_members: int) -> tuple[Floats, Labels, Bools, int]:
    """Points, labels, which members may judge each (members, points), and the count left out."""
    source = draws.source
    if isinstance(source, Scenario):
        return *_test_points(source), np.ones((n_members, N_HELD_OUT), bool), 0
    rows = rows_to_judge(source)
    judges = np.array(
        [~np.isin(rows, draws.sample_rows[draws.picks(member)]) for member in range(n_members)]
    )
    enough = judges.sum(axis=0) >= FEWEST_JUDGES
    if not enough.any():
        raise InputError("No row was left out by two members: use more members or more rows.")
    rows = rows[enough]
    return source.X[rows], source.y[rows], judges[:, enough], int((~enough).sum())


def judge(evidence: Evidence, codes: Ints, judges: Bools) -> tuple[Scores, Floats]:
    """Scores and the share of right answers, each point from its own judges alone."""
    right = evidence.log_joint.argmax(axis=1) == codes
    correct = (right & judges).sum(axis=0) / judges.sum(axis=0)
    if judges.all():
        return Scores(evidence), correct
    panels = list(_panels(evidence, judges))

    def compute(measure: Measure) -> Floats:
        values = np.empty(len(codes))
        for points, panel in panels:
            values[points] = measure.function(panel)
        return values

    return Scores(evidence, compute), correct


def _panels(evidence: Evidence, judges: Bools) -> Iterator[tuple[Ints, Evidence]]:
    """Points with equally many judges form a rectangular ensemble of their own."""

    def gather(points: Ints, size: int) -> Floats:
        members = np.argsort(~judges[:, points], axis=0, kind="stable")[:size]
        return np.ascontiguousarray(evidence.log_joint[members, :, points].swapaxes(1, 2))

    sizes = judges.sum(axis=0)
    for size in np.unique(sizes):
        points = np.flatnonzero(sizes == size)
        evaluate: Callable[[], Floats] = partial(gather, points, size)
        yield points, replace(evidence, evaluate=evaluate)
