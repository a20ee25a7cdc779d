"""Choose among a few kinds of model by cross-validation."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning

from uncertainty.arrays import Bools, Floats, Ints, softmax
from uncertainty.data.sampling import Stream, model_seed, random_stream
from uncertainty.data.splitter import Splitter, parts
from uncertainty.data.weights import Sample, Weights
from uncertainty.models.base import OwnClassifier
from uncertainty.models.boosting import boosting
from uncertainty.models.declaration import Estimator
from uncertainty.models.density.base import checked
from uncertainty.models.density.mixture.estimator import Mixture
from uncertainty.models.forest import forest
from uncertainty.models.generative import GenerativeClassifier
from uncertainty.models.logistic import logistic
from uncertainty.models.members import Chosen, fit_members
from uncertainty.models.seeding import fit_seeded
from uncertainty.parallel import one_blas_thread

N_FOLDS, ENOUGH_JUDGED, MOST_ROWS = 5, 2000, 20_000
# A model is passed over if another is right for this much more of the rows.
ACCURACY_MARGIN = 0.01
MOST_FEATURES_FOR_A_MIXTURE = 15
# Boosting has a tree for each class, and on a small table those would take most of the time.
ROWS_FOR_EACH_FURTHER_CLASS = 1500
LEAST_PROBABILITY = 0.005  # A few trees say 0 where an ensemble of them would not.


class Contest(NamedTuple):
    title: str
    classifier: BaseEstimator
    log_loss: float
    accuracy: float

    def __str__(self) -> str:
        return f"{self.title} ({self.accuracy:.1%} right, log loss {self.log_loss:.3f})"


def _candidates(sample: Sample) -> Iterator[tuple[str, BaseEstimator, int]]:
    """Each with the number of members that stand for its ensemble in a trial."""
    n, d = sample.X.shape
    yield "logistic regression, ridge 10", logistic(10.0), 1
    yield "logistic regression", logistic(), 1
    if d <= MOST_FEATURES_FOR_A_MIXTURE:
        yield "Gaussian mixture", GenerativeClassifier(Mixture("auto")), 1
    yield "random forest, deep trees", forest("deep"), 4
    if len(sample.classes) <= 2 + n / ROWS_FOR_EACH_FURTHER_CLASS:
        yield "gradient boosting", boosting(), 1


def trial_parts(splitter: Splitter, seed: int) -> tuple[Ints, list[Bools]]:
    """The rows of a trial, and among them those that each fold leaves out."""
    rows = splitter.order(len(splitter.codes), random_stream(seed, Stream.MODEL, member=2**31))
    if len(rows) > MOST_ROWS:  # With a time, the latest rows end the order.
        rows = rows[-MOST_ROWS:] if splitter.time is not None else rows[:MOST_ROWS]
        rows = np.union1d(rows, np.unique(splitter.codes, return_index=True)[1])
    folds = splitter[rows].folds(N_FOLDS)
    return rows, list(parts(folds))[: -(-N_FOLDS * ENOUGH_JUDGED // len(rows))]


def _trials(sample: Sample, seed: int) -> list[Contest]:
    rows, left_out = trial_parts(sample.splitter or Splitter(sample.codes), seed)
    X, codes, trials = sample.X[rows], sample.codes[rows], []
    for title, classifier, count in _candidates(sample) if left_out else ():
        answers = []
        for part in left_out:
            rest = replace(sample, X=X[~part], codes=codes[~part])
            seeds = [model_seed(seed, member) for member in range(count)]
            members = fit_members(classifier, rest, Weights.ones(count, len(rest.X)), seeds)[0]
            answers.append(sum(softmax(one.log_joint(X[part]), axis=0) for one in members) / count)
        p, truth = np.hstack(answers), np.concatenate([codes[part] for part in left_out])
        own = np.maximum(p[truth, np.arange(len(truth))], LEAST_PROBABILITY)
        accuracy = float(np.mean(p.argmax(axis=0) == truth))
        trials.append(Contest(title, classifier, float(-np.log(own).mean()), accuracy))
    return sorted(trials, key=lambda trial: trial.log_loss)


@dataclass(eq=False, repr=False)
class AutoClassifier(OwnClassifier):
    """Logistic regression, a mixture, a forest or gradient boosting, by cross-validation.

    Of those within a point of the best accuracy, it takes the one with the least log loss. An
    ensemble chooses once, and its ``notes`` say how each did.

    Attributes
    ----------
    best_estimator_
        The chosen model, fitted to all rows.

    Examples
    --------
    >>> import uncertainty as um
    >>> X, y = um.load_scenario("two-blobs").sample(100)
    >>> um.AutoClassifier().fit(X, y).predict_proba(X).shape
    (100, 2)
    """

    def choose(self, sample: Sample, seed: int) -> Chosen:
        """See `members.py`."""
        with one_blas_thread(), warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)  # It shows in the score.
            trials = _trials(sample, seed)
        if not trials:
            title, classifier, _ = next(_candidates(sample))
            return Chosen(classifier, title, [f"With no row to hold out, the model is {title}."])
        enough = max(trial.accuracy for trial in trials) - ACCURACY_MARGIN
        best = next(trial for trial in trials if trial.accuracy >= enough)
        others = "; ".join(str(trial) for trial in trials if trial is not best)
        note = f"Cross-validation chose {best}. The others: {others}."
        return Chosen(best.classifier, best.title, [note])

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Choose, and fit the choice to all rows."""
        sample = self._sample_of(X, y)[0]
        chosen = self.choose(sample, 0).classifier
        self.best_estimator_ = fit_seeded(chosen, 0, sample.X, sample.classes[sample.codes])
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        """p(k|x), (points, classes)."""
        queries = checked(self, X)
        return np.asarray(self.best_estimator_.predict_proba(queries))


AUTO = Estimator(
    "auto",
    "Automatic choice",
    (),
    lambda _, __: AutoClassifier(),
    group="Boundaries",
    description="The best of a linear model, a mixture, a forest and boosting.",
    place=79,
)
