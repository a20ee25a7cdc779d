"""Ways to ask a run of members for their log-joints."""

from collections.abc import Callable, Sequence

import numpy as np

from uncertainty.arrays import Bools, Floats, Rows
from uncertainty.data.frames import take_rows
from uncertainty.data.grid import Grid
from uncertainty.data.inputs import filled
from uncertainty.models.base import Member, runs_of_one_type
from uncertainty.parallel import one_blas_thread

Numbered = Sequence[tuple[int, Member]]  # Neighbors in an ensemble, with their places in it.
Ask = Callable[[Numbered, Floats], None]  # Writes their log-joints, (members, classes, points).


def answers_of(ask: Ask, shape: tuple[int, int], members: Numbered) -> Floats:
    answers = np.empty((len(members), *shape))
    ask(members, answers)
    return answers


def fill_in(ask: Ask, answers: Floats, members: Numbered) -> None:
    ask(members, answers[members[0][0] :][: len(members)])


def ask_all(given: Grid | Rows, fills: Floats | None, members: Numbered, out: Floats) -> None:
    if fills is not None:
        for (number, member), own in zip(members, out, strict=True):
            own[:] = member.log_joint(filled(given, fills, number))
        return
    for run, alike in runs_of_one_type([member for _, member in members]):
        write = alike[0].write_grids if isinstance(given, Grid) else alike[0].write_points
        write(alike, given, out[run])


def ask_out_of_bag(
    out_of_bag: Bools, points: Rows, fills: Floats | None, members: Numbered, out: Floats
) -> None:
    """Zeros stand where the member has seen the row. Nothing reads them."""
    out.fill(0.0)
    for (number, member), own in zip(members, out, strict=True):
        if len(rows := np.flatnonzero(out_of_bag[number])):
            own[:, rows] = member.log_joint(filled(take_rows(points, rows), fills, number))


def closed_form_of(members: Sequence[Member], points: Rows, fills: Floats | None) -> Floats:
    """At a point with gaps, it is that of the mixture over what members fill in."""
    says = members[0].says
    with one_blas_thread():
        if not says.is_one_fit:
            each = (one.closed_form(filled(points, fills, k)) for k, one in enumerate(members))
            return says.pooled(np.array(list(each)))
        closed = members[0].closed_form(filled(points, fills, 0))
        if fills is not None and len(closed) and (gaps := np.isnan(points).any(axis=1)).any():
            asked = (filled(points[gaps], fills, k) for k in range(len(fills)))
            closed[:, gaps] = says.pooled(np.array(list(map(members[0].closed_form, asked))))
    return closed
