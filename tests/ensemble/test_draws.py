import numpy as np
import pytest

from uncertainty import Dataset, InputError, load_scenario
from uncertainty.ensemble.resampling import checked_draws

SCENARIO = load_scenario("six-three-one")
TABLE = Dataset(*SCENARIO.sample(330, seed=9))
WAYS = [(SCENARIO, "fresh"), (SCENARIO, "bootstrap"), (TABLE, "bootstrap"), (TABLE, "bayesian")]


def rows(X):
    return set(map(tuple, X))


@pytest.mark.parametrize(("source", "resampling"), WAYS)
def test_every_member_has_the_same_class_counts(source, resampling):
    draws = checked_draws(source, 33, resampling, 0)
    for member in range(25):
        assert np.bincount(draws.training_set(member)[1]).tolist() == [18, 9, 6]


@pytest.mark.parametrize(("source", "resampling"), WAYS)
def test_seed_and_member_fix_a_training_set(source, resampling):
    def drawn(seed, member):
        return checked_draws(source, 50, resampling, seed).training_set(member)[0].tobytes()

    assert drawn(3, 7) == drawn(3, 7)
    assert len({drawn(seed, member) for seed in range(4) for member in range(4)}) == 16


def test_fresh_sets_are_nested_and_share_no_point():
    small, large = (checked_draws(SCENARIO, n, "fresh", 1) for n in (30, 5000))
    assert np.array_equal(small.training_set(4)[0], large.training_set(4)[0][:30])
    assert not rows(large.training_set(4)[0]) & rows(large.training_set(5)[0])


@pytest.mark.parametrize("source", [SCENARIO, TABLE])
def test_the_one_sample_is_nested(source):
    small, large = (checked_draws(source, n, "bootstrap", 1) for n in (30, 300))
    assert np.array_equal(small.sample.X, large.sample.X[:30])
    assert len(rows(large.sample.X)) == 300


@pytest.mark.parametrize("source", [SCENARIO, TABLE])
def test_a_bootstrap_draws_evenly_within_each_class_of_the_one_sample(source):
    draws = checked_draws(source, 110, "bootstrap", 2)
    X, codes = draws.training_set(0)
    for code in range(3):
        assert rows(X[codes == code]) <= rows(draws.sample.X[draws.sample.codes == code])
    picks = draws.weights(draws.sample.codes, range(500)).values
    assert np.abs(picks.mean(axis=0) - 1).max() < 0.2
    assert np.mean(picks == 0) == pytest.approx(np.exp(-1), abs=0.01)


def test_a_table_defaults_to_a_bootstrap_of_all_rows_with_their_own_labels():
    draws = checked_draws(TABLE, None, None, 0)
    assert draws.resampling == "bootstrap"
    assert sorted(draws.sample.rows) == list(range(330))
    assert np.array_equal(TABLE.codes[draws.sample.rows], draws.sample.codes)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((TABLE, 331, None, 0), "only 330 rows"),
        ((TABLE, 30, "fresh", 0), "no fresh points"),
        ((SCENARIO, 2, None, 0), "at least 3"),
        ((SCENARIO, 30.5, None, 0), "whole number"),
        ((SCENARIO, 30, "jackknife", 0), "resampling"),
        ((SCENARIO, 30, None, None), "seed"),
        (("cross", 30, None, 0), "load_scenario"),
    ],
)
def test_refusals(arguments, words):
    with pytest.raises(InputError, match=words):
        checked_draws(*arguments)
