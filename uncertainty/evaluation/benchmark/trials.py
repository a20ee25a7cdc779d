"""One model on one sample: the plan, and the run in which it is fitted and tested."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from sklearn.base import BaseEstimator

from uncertainty.arrays import Floats, label_positions
from uncertainty.data import Source
from uncertainty.data.inputs import Inputs
from uncertainty.data.rows import N_HELD_OUT, LabeledRows
from uncertainty.data.sampling import Stream, random_stream
from uncertainty.data.source import check_source
from uncertainty.ensemble import Ensemble, HeldOut, fit_ensemble
from uncertainty.ensemble.resampling import DEFAULT_SIZE
from uncertainty.errors import InputError, whole_number
from uncertainty.evaluation.agreement import jsd_map
from uncertainty.evaluation.scorecard import Evidence, evidence_of
from uncertainty.evaluation.spread import N_PARTS, LabeledProbabilities

LABELS = ["source", "model", "n", "seed"]


@dataclass(frozen=True)
class Trial:
    """All that fixes one row of a benchmark. ``names`` are its source's and its model's."""

    names: tuple[str, str]
    source: Source
    classifier: BaseEstimator
    n: int
    seed: int
    n_members: int
    resampling: str | None = None
    standardize: bool | None = None
    has_checks: bool = False

    @property
    def labels(self) -> dict[str, object]:
        return dict(zip(LABELS, (*self.names, self.n, self.seed), strict=True))


def _n_test(source: Source) -> int:
    return max(1, min(source.n_rows // 3, N_HELD_OUT)) if source.n_rows else N_HELD_OUT


def _split(source: Source, seed: int) -> tuple[LabeledRows, LabeledRows]:
    """Each seed has test points of its own, so that the spread over seeds includes their luck."""
    n_test = _n_test(source)
    train, test = source.split(source.n_rows and source.n_rows - n_test, n_test, seed)
    if test.time is None:
        return train, test
    # Every seed sets aside the same latest rows, so each takes another half of their periods.
    count = min(N_PARTS, len(test))
    periods = np.array_split(np.argsort(test.time, kind="stable"), count)
    chosen = random_stream(seed, Stream.TEST).permutation(count)[count // 2 :]
    return train, test[np.sort(np.concatenate([periods[k] for k in chosen]))]


def shared_variance(source: Source) -> float:
    """The share of one seed's variance that more seeds do not remove, since splits share rows.

    It is the ratio of test rows to the other rows (Nadeau and Bengio, 2003).
    """
    if source.dataset and source.dataset.splitter.time is not None:
        return 1.0  # One half of the latest rows to the other.
    return _n_test(source) / (source.n_rows - _n_test(source)) if source.n_rows else 0.0


def checked_seeds(seeds: int | Sequence[int]) -> list[int]:
    if np.ndim(seeds) == 0:
        return list(range(whole_number("seeds", seeds, least=1)))
    if not np.size(seeds):
        raise InputError("seeds is empty: give their number, such as 5.")
    return sorted({whole_number("A seed", one, least=0) for one in np.ravel(seeds).tolist()})


def checked_sizes(source: Source, sizes: Sequence[int] | None, seeds: Sequence[int]) -> list[int]:
    """A table's end at the rows that every seed has left for training."""
    check_source(source)
    most = source.n_rows and min(len(_split(source, seed)[0]) for seed in seeds)
    if sizes is None:
        return [most or DEFAULT_SIZE]
    if not np.size(sizes):
        raise InputError("sizes is empty: give at least one, such as 100.")
    name, least = "A size, with a point for each class,", len(source.classes)
    wanted = (whole_number(name, n, least=least) for n in np.ravel(sizes).tolist())
    return sorted({min(n, most or n) for n in wanted})


@dataclass(frozen=True, eq=False)
class FittedTrial:
    """A fitted trial, with all that a metric may ask for."""

    trial: Trial
    ensemble: Ensemble
    test: LabeledRows
    _evidence: dict[str, Evidence] = field(default_factory=dict)

    @cached_property
    def held(self) -> HeldOut:
        """All members answer every test point, however they were resampled."""
        scores, classes = self.ensemble.scores(self.test.X), self.ensemble.classes
        codes = label_positions(self.test.y, classes)
        right = (scores.predictions.log_joint.argmax(axis=1) == codes).mean(axis=0)
        return HeldOut(scores, right, self.test.X, self.test.y, 0, codes, classes, self.test.rows)

    @cached_property
    def answers(self) -> LabeledProbabilities:
        return LabeledProbabilities.of(self.ensemble, self.held)

    @cached_property
    def jsd_map(self) -> Floats:
        return jsd_map(self.ensemble)

    def evidence(self, measure: str) -> Evidence:
        """For one measure alone, so that a faulty one costs no other its numbers."""
        if measure not in self._evidence:
            self._evidence[measure] = evidence_of(self.ensemble, self.held, [measure])
        return self._evidence[measure]


def fitted(trial: Trial) -> FittedTrial:
    source, (train, test) = trial.source, _split(trial.source, trial.seed)
    if source.dataset and train.rows is not None:  # Not even its encoding may see the test rows.
        source = source.dataset.of_rows(train.rows)
    ensemble = fit_ensemble(
        source,
        trial.classifier,
        n_train=trial.n,
        n_members=trial.n_members,
        resampling=trial.resampling,
        seed=trial.seed,
        n_jobs=1,
        standardize=trial.standardize,
    )
    return FittedTrial(trial, ensemble, Inputs(trial.source, ensemble.draws.form).given(test))
