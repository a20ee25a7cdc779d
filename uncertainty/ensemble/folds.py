"""Predictions for rows that the fitted members have seen, from members that have not."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from uncertainty.arrays import Floats, Rows
from uncertainty.data.frames import take_rows
from uncertainty.ensemble.draws import Fold
from uncertainty.measures.predictions import Predictions
from uncertainty.models.batched import DirichletDraw, IntegrableDraw
from uncertainty.parallel import one_blas_thread


def cross_validated(
    seen: Predictions, folds: Sequence[Fold], points: Rows, count: int
) -> Predictions:
    """``seen``, with each fold's answers in place of the ``count`` fitted members'."""

    @cache
    def answers() -> tuple[Floats, Floats, Floats]:
        log_joint = np.empty((count, seen.n_classes, len(points)))
        alpha = np.empty(log_joint.shape[1:])
        expected = np.empty((seen.n_classes + 2, len(points)))
        for rows, make_members in folds:
            members, asked = make_members(), take_rows(points, rows)
            with one_blas_thread():
                log_joint[..., rows] = [member.log_joint(asked) for member in members]
                if isinstance(members[0], DirichletDraw):
                    alpha[:, rows] = members[0].concentrations(np.asarray(asked))
                if isinstance(members[0], IntegrableDraw):
                    expected[:, rows] = members[0].expectations(np.asarray(asked))
        return log_joint, alpha, expected

    return replace(
        seen,
        evaluate=lambda: answers()[0],
        concentrations=(lambda: answers()[1]) if seen.concentrations else None,
        expectations=(lambda: answers()[2]) if seen.expectations else None,
    )
