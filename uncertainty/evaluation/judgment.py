"""The numbers of a report on held-out predictions."""

from collections.abc import Sequence
from dataclasses import astuple

import numpy as np
import pandas as pd

from uncertainty.arrays import Ints
from uncertainty.ensemble import HeldOut, Scores
from uncertainty.evaluation.calibration.assessment import Assessment
from uncertainty.evaluation.calibration.scores import (
    Reliability,
    brier_score,
    log_loss,
    reliability,
)
from uncertainty.measures.catalog import MEASURES

MOST_CREDAL_CLASSES = 10


def assessed(scores: Scores, codes: Ints) -> Assessment:
    """Proper scores and reliability, a block at a time. Rows of an unknown class do not count."""
    sums, bins = np.zeros(2), []
    for places, block in scores.probability_blocks():
        if (is_known := codes[places] >= 0).any():
            p, own = block[is_known], codes[places][is_known]
            sums += len(p) * np.array([brier_score(p, own), log_loss(p, own)])
            bins.append(astuple(reliability(p, own)))
    whole = Reliability(*np.sum(bins, axis=0))
    brier, loss = (sums / whole.counts.sum()).tolist()
    return Assessment({"brier": brier, "log_loss": loss, "ece": whole.ece}, whole)


def measures_to_compare(scores: Scores) -> list[str]:
    """Those that need no truth. Credal ones need members, and take long in many classes."""
    said = scores.predictions
    has_credal = said.n_members > 1 and said.n_classes <= MOST_CREDAL_CLASSES
    without_truth = Scores(said)
    return [
        id_
        for id_ in scores
        if id_ in without_truth and (has_credal or MEASURES[id_].group != "Credal")
    ]


def row_by_row(held: HeldOut, measures: Sequence[str]) -> pd.DataFrame:
    """``predicted``, its ``confidence``, what a label adds, and the measures."""
    values = held.scores.available(measures)
    confidence = np.concatenate([p.max(axis=1) for _, p in held.scores.probability_blocks()])
    columns = {"predicted": held.predicted, "confidence": confidence}
    if held.y is not None:
        suspicion = 1 - held.label_probability
        columns |= {"label": held.y, "correct": held.correct, "suspicion": suspicion}
    return pd.DataFrame(columns | values)
