"""Predictions for rows that the fitted members have seen, from members that have not."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from uncertainty.arrays import Floats, Rows
from uncertainty.data.frames import take_rows
from uncertainty.ensemble.draws import Fold
from uncertainty.measures.predictions import Predictions
from uncertainty.parallel import one_blas_thread


def cross_validated(seen: Predictions, folds: Sequence[Fold], points: Rows) -> Predictions:
    """``seen``, with each fold's answers in place of the fitted members'."""

    @cache
    def answers() -> tuple[Floats, Floats]:
        log_joint, closed = np.empty((seen.n_members, seen.n_classes, len(points))), []
        for rows, make_members in folds:
            members, asked = make_members(), take_rows(points, rows)
            with one_blas_thread():
                log_joint[..., rows] = [member.log_joint(asked) for member in members]
                closed.append(members[0].closed_form(asked))
        order = np.argsort(np.concatenate([fold.rows for fold in folds]))
        return log_joint, np.hstack(closed).take(order, axis=1)

    return replace(seen, ask=lambda: answers()[0], ask_closed_form=lambda: answers()[1])
