import numpy as np
import pytest
from scipy import stats
from sklearn.neighbors import KNeighborsClassifier

from benchmarks.promise import of_command
from uncertainty import Dataset, GaussianClassifier, InputError
from uncertainty.evaluation.promise import Reviewer


@pytest.mark.slow
@pytest.mark.parametrize(("n", "runs"), [(150, 12), (2000, 12)])
def test_the_promise_is_kept_end_to_end(n, runs):
    missed, answered, best = np.array([of_command(n, seed) for seed in range(runs)]).T
    assert missed.sum() <= stats.binom.ppf(0.99, runs, 0.1)
    assert n == 150 or answered.sum() >= 0.8 * best.sum()


def test_a_model_that_only_remembers_its_rows_gets_no_promise():
    rng = np.random.default_rng(0)
    noise = Dataset(rng.normal(size=(600, 2)), rng.integers(2, size=600))
    reviewer = Reviewer(noise, KNeighborsClassifier(1), accuracy=0.7, n_members=9)
    assert (reviewer.promise.threshold, reviewer.lower_target()) == (-np.inf, None)


def test_a_class_or_a_feature_that_only_held_out_rows_have_is_named():
    X = np.column_stack([np.arange(200) % 2 + np.linspace(0, 0.1, 200), np.arange(200) == 0])
    table = Dataset(X, ["rare", *np.resize(["b", "a"], 199)], feature_names=["u", "v"])
    reviewers = (
        Reviewer(table, GaussianClassifier(), accuracy=0.9, n_members=2, seed=seed)
        for seed in range(9)
    )
    reviewer = next(one for one in reviewers if len(one.scorer.classes) == 2)
    assert "Class rare is never predicted" in " ".join(reviewer.notes)
    (scored,) = reviewer.scorer.score(X, np.array([0]))
    assert "v is 1, outside" in reviewer.why(scored, X)[0]


def test_a_table_too_small_to_split_is_refused():
    with pytest.raises(InputError, match="add labeled rows"):
        Reviewer(Dataset([[0.0], [1.0]], ["a", "b"]), GaussianClassifier(), accuracy=0.9)
