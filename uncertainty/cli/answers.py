"""What `score` says of a row: of its class, or of a measured target."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np

from uncertainty.arrays import Ints, Rows
from uncertainty.cli.sheet import Answer
from uncertainty.data.csv_text import csv_set, csv_text
from uncertainty.data.frames import take_rows
from uncertainty.evaluation.promise import Reviewer
from uncertainty.evaluation.regression import Regression
from uncertainty.evaluation.review import UNLIKE
from uncertainty.evaluation.scoring import Scorer
from uncertainty.evaluation.unusual import Unusual


@dataclass(frozen=True)
class ClassAnswers:
    scorer: Scorer
    reviewer: Reviewer | None

    @property
    def _classes(self) -> list[str]:
        return list(map(str, self.scorer.classes.tolist()))

    @property
    def columns(self) -> list[str]:
        each = [f"{kind}_{label}" for kind in ("probability", "p_value") for label in self._classes]
        return ["prediction", "set", "set_size", *each, *self.scorer.measures]

    def answers(self, X: Rows, places: Ints) -> Iterator[tuple[int, Answer]]:
        classes = self._classes
        for scored in self.scorer.score(X, places):
            sets, remarks = scored.sets.tolist(), scored.remarks(classes)
            numbers = np.hstack([scored.probabilities, scored.p_values, scored.measures]).tolist()
            whys = self.reviewer.why(scored, X) if self.reviewer else [""] * len(sets)
            for row, best in enumerate(scored.predicted_codes.tolist()):
                members = list(compress(classes, sets[row]))
                cells = [csv_text(classes[best]), csv_set(members), len(members), *numbers[row]]
                yield int(scored.places[row]), Answer(cells, whys[row], remarks[row])


@dataclass(frozen=True)
class AmountAnswers:
    fit: Regression
    alpha: float

    columns = ("prediction", "lower", "upper", "aleatoric_variance", "epistemic_variance")

    @cached_property
    def _unusual(self) -> Unusual:
        """Trees are as sure outside the data as at its edge, so such rows get a remark."""
        table = self.fit.source.dataset
        assert table
        return Unusual(table.X, table.feature_names)

    def answers(self, X: Rows, places: Ints) -> Iterator[tuple[int, Answer]]:
        if not len(places):
            return
        rows = self.fit.source.features_of(take_rows(X, places))
        with np.errstate(over="ignore", invalid="ignore"):
            scores = self.fit.scores(rows)
            ends = self.fit.interval_of(scores, self.alpha, "normalized")
        variances = scores.aleatoric_variance, scores.epistemic_variance
        numbers, unusual = (
            np.column_stack([scores.mean, ends, *variances]),
            self._unusual.describe(rows),
        )
        for row in np.flatnonzero(np.isfinite(scores.total_variance)).tolist():
            remark = unusual[row] and f"{UNLIKE}: {unusual[row]}"
            yield int(places[row]), Answer(numbers[row].tolist(), "", remark)

    @property
    def verdict(self) -> str:
        held, count = self.fit.held_out(), self.fit.n_calibration
        miss = np.sqrt(((held["y"] - held["mean"]) ** 2).mean())
        plain = np.sqrt(((held["y"] - self.fit.training.y.mean()) ** 2).mean())
        sentence = (
            f"On {len(held):,} held-out rows the typical miss (RMSE) is {miss:.4g}, and that of "
            f"always guessing the mean {plain:.4g}. "
        )
        if (count + 1) * self.alpha < 1:
            return sentence + (
                f"The intervals are endless, since {count} held-out rows or groups are too few "
                f"for --alpha {self.alpha:g}: add some, or raise it."
            )
        return sentence + (
            f"From lower to upper covers {100 * (1 - self.alpha):g}% of new rows in the long run, "
            "if they are like the labeled ones."
        )
