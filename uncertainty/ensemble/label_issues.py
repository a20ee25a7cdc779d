"""How well each row's label fits, according to members that did not train on the row."""

from dataclasses import dataclass, replace
from math import ceil
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from uncertainty.arrays import Bools, Floats, Ints, Labels
from uncertainty.data.rows import LabeledRows
from uncertainty.data.sampling import Stream, random_stream
from uncertainty.data.splitter import Splitter, parts
from uncertainty.ensemble.blocks import block_size
from uncertainty.ensemble.one_sample import N_FOLDS
from uncertainty.ensemble.scores import Scores
from uncertainty.errors import InputError

if TYPE_CHECKING:
    from uncertainty.ensemble.ensemble import Ensemble

SUPPORT = "label_probability"


def label_probability(scores: Scores, codes: Ints) -> Floats:
    """What the prediction gives to each point's label. A class that it lacks gets 0."""
    own = [p[np.arange(len(p)), codes[places]] for places, p in scores.probability_blocks()]
    return np.where(codes >= 0, np.concatenate(own), 0.0)


def _verdicts(scores: Scores, rows: LabeledRows, classes: Labels) -> pd.DataFrame:
    columns = {"label": rows.y, "predicted": classes[scores.predicted_codes]}
    return pd.DataFrame(columns | {SUPPORT: label_probability(scores, rows.codes)}, rows.rows)


def most_suspect_first(rows: pd.DataFrame) -> pd.DataFrame:
    """Sorted by `SUPPORT` itself, since 1 − p rounds all the smallest ones to 1."""
    rows = rows.sort_values(SUPPORT, kind="stable")
    return rows[["label", "predicted"]].assign(suspicion=1 - rows[SUPPORT].to_numpy())


@dataclass(frozen=True)
class WholeTable:
    """The verdicts on a table's rows, beyond those that `Ensemble.held_out` has taken."""

    ensemble: "Ensemble | None"

    def __reduce__(self) -> tuple[type, tuple[None]]:
        return WholeTable, (None,)  # A pickle holds what the members said, and not the members.

    def __call__(self, known: pd.DataFrame, places: Ints | None) -> pd.DataFrame:
        if self.ensemble is None:
            raise InputError("A copy cannot ask about the other rows: use ensemble.held_out().")
        table = self.ensemble.source.dataset
        assert table
        assert places is not None
        return every_verdict(self.ensemble, known.set_axis(pd.Index(places))).set_axis(table.index)


def every_verdict(
    ensemble: "Ensemble", known: pd.DataFrame, most: int | None = None
) -> pd.DataFrame:
    """``label``, ``predicted`` and `SUPPORT` by place in the table, of all rows or of ``most``.

    Rows that are not ``known`` are judged out of bag, or else by members that are fitted anew.
    """
    draws, table, count = ensemble.draws, ensemble.source.dataset, len(ensemble.members)
    assert table
    places = np.sort(random_stream(0, Stream.TEST).permutation(len(table))[:most])
    # Held-out rows of a table with a time are forecasts, which drift would make look suspect.
    is_forecast = table.splitter.time is not None and draws.has_one_sample
    found = [] if is_forecast else [known[["label", "predicted", SUPPORT]]]
    rest = places if is_forecast else np.setdiff1d(places, known.index)

    def judge(members: "Ensemble", rows: LabeledRows, out_of_bag: Bools) -> None:
        size = block_size(len(rows), count * len(table.classes))
        for start in range(0, len(rows), max(size, 1)):
            part = rows[block := np.arange(start, min(start + size, len(rows)))]
            scores = members.unseen_scores(part, out_of_bag[:, block])
            found.append(_verdicts(scores, part, table.classes))

    if len(rest):
        rows = draws.inputs.given(table.take(rest))
        positions = rows.positions_in(draws.sample)
        left_out = np.broadcast_to(draws.left_out(count), (count, draws.n))
        out_of_bag = left_out[:, positions] | (positions < 0)
        enough = out_of_bag.sum(axis=0) >= 2
        judge(ensemble, rows[enough], out_of_bag[:, enough])
        if not enough.all():
            rows, positions = rows[~enough], positions[~enough]
            for fold in parts(_folds(draws.sample.splitter, positions)):
                asked = rows[fold[positions]]
                refitted = replace(ensemble, members=draws.fit(count, 1, ~fold)[0])
                judge(refitted, asked, np.ones((count, len(asked)), bool))
    answers = pd.concat(found) if found else known[:0][["label", "predicted", SUPPORT]]
    if not np.isin(places, answers.index).all():
        answers = answers.astype({"predicted": object})  # Or a gap would turn class 1 into 1.0.
    return answers.reindex(places).assign(label=table.y[places])


def _folds(sample: Splitter, wanted: Ints) -> Ints:
    """As few folds as leave out the ``wanted`` rows, each with its group or stretch of time."""
    units = replace(sample.for_resampling, time=None)
    is_wanted = np.isin(units.units, units.units[wanted])
    folds = np.where(is_wanted, units.folds(N_FOLDS), -1)
    fewer = np.where(folds < 0, -1, folds % ceil(N_FOLDS * is_wanted.mean()))
    keeps_classes = all(np.isin(sample.codes, sample.codes[~out]).all() for out in parts(fewer))
    return fewer if keeps_classes else folds
