"""Ways to ask a run of members for their log-joints."""

from collections.abc import Callable, Sequence

import numpy as np

from uncertainty.arrays import Bools, Floats, Rows
from uncertainty.data.frames import take_rows
from uncertainty.data.grid import Grid
from uncertainty.models.base import Member, runs_of_one_type

Numbered = Sequence[tuple[int, Member]]  # Neighbors in an ensemble, with their places in it.
Ask = Callable[[Numbered, Floats], None]  # Writes their log-joints, (members, classes, points).


def answers_of(ask: Ask, shape: tuple[int, int], members: Numbered) -> Floats:
    answers = np.empty((len(members), *shape))
    ask(members, answers)
    return answers


def fill_in(ask: Ask, answers: Floats, members: Numbered) -> None:
    ask(members, answers[members[0][0] :][: len(members)])


def ask_all(given: Grid | Rows, members: Numbered, out: Floats) -> None:
    for run, alike in runs_of_one_type([member for _, member in members]):
        write = alike[0].write_grids if isinstance(given, Grid) else alike[0].write_points
        write(alike, given, out[run])


def ask_out_of_bag(points: Rows, out_of_bag: Bools, members: Numbered, out: Floats) -> None:
    """Zeros stand where the member has seen the row. Nothing reads them."""
    out.fill(0.0)
    for (number, member), own in zip(members, out, strict=True):
        if len(rows := np.flatnonzero(out_of_bag[number])):
            own[:, rows] = member.log_joint(take_rows(points, rows))
