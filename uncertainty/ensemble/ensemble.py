"""Fitted members, and the maps and scores that they give."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from uncertainty.arrays import Floats, Labels, Rows
from uncertainty.data import Source
from uncertainty.data.frames import take_rows
from uncertainty.data.grid import Grid
from uncertainty.data.rows import N_HELD_OUT
from uncertainty.data.slices import slice_of
from uncertainty.ensemble.asking import (
    Ask,
    answers_of,
    ask_all,
    ask_out_of_bag,
    closed_form_of,
    fill_in,
)
from uncertainty.ensemble.blocks import block_size, divided
from uncertainty.ensemble.draws import Draws
from uncertainty.ensemble.error_predictor import LABELED_POINTS, ErrorPredictor, observed_excess
from uncertainty.ensemble.held_out import HeldOut, OutOfBagScores, cross_validated
from uncertainty.ensemble.scores import Block, Maps, Scores
from uncertainty.errors import InputError, positive_number, whole_number
from uncertainty.limits import FLOAT, Work
from uncertainty.measures.declaration import Background
from uncertainty.measures.predictions import Predictions
from uncertainty.models.base import Member
from uncertainty.models.cost import Cost
from uncertainty.parallel import count_workers, map_batches, shares_memory

# Queries times training values, of which any model counts as having some. Below it, the arrays are
# so small that threads would mostly wait for Python's lock.
TINY_QUERY, FEWEST_TRAINING_VALUES = 16_000_000, 2_000
VALUE_SECONDS = 1e-8  # To turn one member's weight for one class into measures.
VALUES_KEPT_A_POINT = 20  # Its coordinates, and some measures.


@dataclass(frozen=True, eq=False)
class Ensemble:
    """Fitted members, from `fit_ensemble` or `as_ensemble`. Queries are in the source's units.

    ``dirichlet_prior``, wherever it is taken, is added to each class's count in the Dirichlet
    measures. ``notes`` lists what had to be adjusted in fitting, a sentence each.

    Examples
    --------
    >>> import uncertainty as um
    >>> ensemble = um.fit_ensemble(um.load_dataset("iris"), um.GaussianClassifier(), n_members=5)
    >>> ensemble.predict_proba([[4.0, 1.2]]).shape
    (5, 1, 3)
    """

    draws: Draws = field(repr=False)
    members: Sequence[Member] = field(repr=False)
    _n_jobs: int | None = field(repr=False)
    notes: list[str]
    _cost: Cost = field(default=Cost(), repr=False)

    @property
    def source(self) -> Source:
        """The scenario or dataset that the members were drawn from."""
        return self.draws.source

    @property
    def classes(self) -> Labels:
        """The labels, in the order of every probability's columns."""
        return self.source.classes

    @property
    def sample(self) -> tuple[Rows, Labels] | None:
        """The one ``(X, y)`` that all members go back to. None if they are fresh, or were given."""
        if not self.draws.has_one_sample:
            return None
        X, codes = self.draws.whole_sample
        return X, self.classes[codes]

    @property
    def training_sets(self) -> list[tuple[Rows, Labels]]:
        """Each member's ``(X, y)``. For the Bayesian bootstrap, a resample by its weights."""
        sets = self.draws.training_sets(range(len(self.members)))
        return [(X, self.classes[codes]) for X, codes in sets]

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Each member's class probabilities, (members, points, classes)."""
        return self.scores(X).predictions.p

    def scores(self, X: ArrayLike, *, dirichlet_prior: float = 1.0) -> Scores:
        """Measure id → one value per row of ``X``. A frame's columns are matched by name."""
        index = X.index if isinstance(X, pd.DataFrame | pd.Series) else None
        points = deepcopy(self.draws.inputs.points(X))  # Scores are lazy, and X may change.
        self._work(len(points), self._cost.point).require(
            f"Scoring {len(points):,} points with {len(self.members):,} members",
            "use fewer points, members or training rows",
        )
        return self._scores(points, points, dirichlet_prior, index)

    def maps(
        self,
        grid: Grid | None = None,
        *,
        dirichlet_prior: float = 1.0,
        features: Sequence[str | int] | None = None,
        at: Any = None,
    ) -> Maps:
        """Measure id → map. The default grid is the source's window, 128 × 128.

        For a model with more than two features, ``features`` names the two that vary along x and
        y. The others are held at ``at``: a row, or a dict of some values by name. What it leaves
        open is held at the median, or at the commonest value if it is not a number or a date.
        """
        if features is not None or at is not None:
            plane = slice_of(self.source, features, at)
            cells = grid or plane.window
            cells.require(self._work(cells.size, self._cost.point), "use fewer cells or members")
            scores = self.scores(plane.points(cells.points), dirichlet_prior=dirichlet_prior)
            return Maps(scores, cells, self.draws, plane)
        if len(names := self.source.feature_names) > 2:
            raise InputError(
                f"A map needs two features, and the table has {len(names)}: choose two, as in "
                f"maps(features={names[:2]!r})."
            )
        cells = grid or self.source.window
        cells.require(self._work(cells.size, self._cost.cell), "use fewer cells or members")
        scores = self._scores(self.draws.inputs.cells(cells), cells.points, dirichlet_prior)
        return Maps(scores, cells, self.draws)

    def held_out(self, *, dirichlet_prior: float = 1.0, n_rows: int | None = N_HELD_OUT) -> HeldOut:
        """Scores and correctness on 2,000 test points, or on a table's out-of-bag rows.

        Of a table it takes up to ``n_rows``, or all for None, and with a time only of the latest
        third. For a model from `as_ensemble`, every row of the table is held out.
        """
        n_rows = None if n_rows is None else whole_number("n_rows", n_rows, least=1)
        offered, count = self.draws.test_rows(n_rows), len(self.members)
        out_of_bag = self.draws.out_of_bag(offered, count)
        enough = out_of_bag.sum(axis=0) >= min(2, count)  # One member cannot disagree with itself.
        if not enough.any():
            raise InputError(self.draws.why_none_held_out)
        test, out_of_bag = offered[enough], out_of_bag.compress(enough, axis=1)
        points = deepcopy(self.draws.inputs.points(test.X))
        seconds = self._work(len(points), self._cost.point * out_of_bag.mean()).seconds
        Work(seconds, 5 * FLOAT * self._values_a_point * len(points)).require(
            f"Scoring {len(points):,} held-out points with {count:,} members", "use fewer members"
        )
        ask = ask_all if out_of_bag.all() else partial(ask_out_of_bag, out_of_bag)
        said = self._predictions(points, len(points), ask)
        if folds := self.draws.folds(test, self.members):
            said = cross_validated(said, folds, points, self.draws.inputs.fills(points))
        parts = said, self._background(points, dirichlet_prior), test.index
        scores = Scores(*parts) if out_of_bag.all() else OutOfBagScores(*parts, out_of_bag)
        right = (said.log_joint.argmax(axis=1) == test.codes) & out_of_bag
        share_right = right.sum(axis=0) / out_of_bag.sum(axis=0)
        known = test.X, test.y, len(offered) - len(test), test.codes
        return HeldOut(scores, share_right, *known, self.classes, test.rows)

    @property
    def _values_a_point(self) -> int:
        return len(self.members) * len(self.classes)

    def _work(self, n_points: int, seconds_an_answer: float) -> Work:
        """Of measures at so many points, in blocks if need be."""
        asking = len(self.members) * seconds_an_answer / count_workers(self._n_jobs)
        held = 4 * self._values_a_point * block_size(n_points, self._values_a_point)
        return Work(
            n_points * (asking + self._values_a_point * VALUE_SECONDS),
            FLOAT * (held + n_points * VALUES_KEPT_A_POINT),
        )

    def _scores(
        self, given: Grid | Rows, points: Rows, prior: float, index: pd.Index | None = None
    ) -> Scores:
        """In blocks, if they are many. Members get ``given``, and the truth ``points``."""
        size = block_size(len(points), self._values_a_point)

        def blocks() -> Iterator[Block]:
            for places, part in divided(given, size):
                own = take_rows(points, places)
                yield self._predictions(part, len(own)), self._background(own, prior)

        whole = self._predictions(given, len(points)), self._background(points, prior)
        return Scores(*whole, index, blocks if size < len(points) else None)

    def _predictions(self, given: Grid | Rows, count: int, how: Any = ask_all) -> Predictions:
        """At ``count`` points. By default, all members are asked about all of them."""
        fills = self.draws.inputs.fills(given)
        ask: Ask = partial(how, given, fills)
        values = max(self.draws.n * len(self.source.feature_names), FEWEST_TRAINING_VALUES)
        tiny, first = values * count < TINY_QUERY, self.members[0]

        def evaluate() -> Floats:
            Work(memory=2 * FLOAT * self._values_a_point * count).require(
                f"Keeping the answers of {len(self.members):,} members for "
                f"{len(self.classes)} classes at {count:,} points",
                "use fewer points, cells or members",
            )
            members, shape = list(enumerate(self.members)), (len(self.classes), count)
            if count_workers(self._n_jobs, tiny=tiny) > 1 and not shares_memory():
                ask_each = partial(answers_of, ask, shape)
                return np.concatenate(map_batches(ask_each, members, self._n_jobs, tiny=False))
            answers = np.empty((len(members), *shape))
            map_batches(partial(fill_in, ask, answers), members, self._n_jobs, tiny=tiny)
            return answers

        def closed_form() -> Floats:
            points = given.points if isinstance(given, Grid) else given
            return closed_form_of(self.members, points, fills)

        threads = count_workers(self._n_jobs, tiny=tiny or not shares_memory())
        weights = np.array([getattr(member, "weight", 1.0) for member in self.members])
        shares = weights / weights.sum() if np.ptp(weights) else None
        return first.says(len(weights), len(self.classes), evaluate, closed_form, threads, shares)

    def _background(self, points: Rows, prior: float) -> Background:
        prior = positive_number("dirichlet_prior", prior)
        if not (truth := self.source.truth):
            return Background(prior)
        return Background(
            prior, lambda: truth.predict_proba(points), lambda: self._error_predictor(points)
        )

    @cached_property
    def _error_predictor(self) -> ErrorPredictor:
        assert self.source.truth
        spare = self.source.truth.spare_rows(LABELED_POINTS, self.draws.seed)
        said = self.scores(spare.X).predictions
        return ErrorPredictor(spare.X, observed_excess(said, spare.codes))
