"""The table that `score` writes: a line for each new row."""

import csv
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol, TextIO

import numpy as np

from uncertainty.arrays import Ints, Rows
from uncertainty.cli.new_rows import NewRows, RowStream
from uncertainty.cli.output import Show
from uncertainty.data.csv_text import csv_text
from uncertainty.data.names import column_names
from uncertainty.errors import InputError

TOO_FAR = "it is too far from the training data to compute with"
ROWS_AT_ONCE = 2000


class Answer(NamedTuple):
    cells: list[object]
    why: str  # Empty unless the row is to be reviewed.
    remark: str


class Answerer(Protocol):
    @property
    def columns(self) -> Sequence[str]: ...

    def answers(self, X: Rows, places: Ints) -> Iterator[tuple[int, Answer]]:
        """For those of the ``places`` in ``X`` that can be computed with."""


class ScoreSheet:
    def __init__(self, answerer: Answerer, stream: RowStream, *, reviews: bool = False) -> None:
        self._answerer, self._stream, self._reviews = answerer, stream, reviews
        self._no_answers: list[object] = [""] * len(answerer.columns)
        own = ["label"] * stream.has_labels + ["review", "why"] * reviews
        own += [*answerer.columns, "reason", "remark"]
        kept = column_names(["row", *own, *stream.kept_names])[1 + len(own) :]
        self._header = ["row", *map(csv_text, kept), *own]
        self.notes = [
            f"The column {old} is kept as “{new}”, since the output has its own of that name."
            for old, new in zip(stream.kept_names, kept, strict=True)
            if old != new
        ]
        self.n_scored = self.n_reviewed = self.n_gaps = 0

    def write(self, out: TextIO, show: Show) -> None:
        writer = csv.writer(out)
        writer.writerow(self._header)
        first_reason = ""
        rows = (row for block in self._stream for row in self._rows(block))
        for done, (row, copied, answer, reason) in enumerate(rows):
            cells, why, remark = answer or (self._no_answers, f"it cannot be scored: {reason}", "")
            review = [bool(why), why] if self._reviews else []
            writer.writerow([row, *copied, *review, *cells, reason, remark])
            self.n_scored += bool(answer)
            self.n_reviewed += bool(why)
            first_reason = first_reason or f"row {row}: {reason}"
            if done % 500 == 0:
                show(f"Scoring row {done + 1:,} of {self._stream.n_rows:,}")
        if not self.n_scored:
            raise InputError(f"No row can be scored ({first_reason}): check the columns.")
        if self.n_gaps:
            self.notes.append(
                f"{self.n_gaps:,} of {self._stream.n_rows:,} rows lack a value, or have an unknown "
                "one, and are answered without it: see “remark”."
            )

    def _rows(self, block: NewRows) -> Iterator[tuple[int, list[str], Answer | None, str]]:
        """Each row's number, its kept cells and label, its answer, and why it has none."""
        copied = block.kept if block.labels is None else [*block.kept, block.labels]
        for start in range(0, len(block.rows), ROWS_AT_ONCE):
            places = range(start, min(start + ROWS_AT_ONCE, len(block.rows)))
            self.n_gaps += sum(bool(block.remarks[p] and not block.reasons[p]) for p in places)
            usable = np.array([place for place in places if not block.reasons[place]], np.intp)
            answers = {
                at: one._replace(remark="; ".join(filter(None, (block.remarks[at], one.remark))))
                for at, one in self._answerer.answers(block.X, usable)
            }
            for place in places:
                texts = [csv_text(column[place]) for column in copied]
                reason = "" if place in answers else block.reasons[place] or TOO_FAR
                yield int(block.rows[place]), texts, answers.get(place), reason
