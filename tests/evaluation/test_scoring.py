import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from tests.support import assert_close
from uncertainty import Dataset, GaussianClassifier, fit_ensemble, load_scenario
from uncertainty.evaluation import scoring
from uncertainty.evaluation.scoring import Scorer

SCENARIO = load_scenario("new-class")
TABLE = Dataset(*SCENARIO.sample(2000))


def score(scorer, X, field):
    return np.concatenate([getattr(one, field) for one in scorer.score(X, np.arange(len(X)))])


def test_chunks_give_the_ensembles_own_numbers(monkeypatch):
    monkeypatch.setattr(scoring, "CHUNK_VALUES", 700)
    X = SCENARIO.sample_test(50)[0]
    scorer = Scorer(TABLE, GaussianClassifier(), seed=3, measures=["all"])
    ensemble = fit_ensemble(TABLE, GaussianClassifier(), seed=3)
    assert_close(score(scorer, X, "probabilities"), ensemble.predict_proba(X).mean(axis=0), 1e-12)
    assert_close(score(scorer, X, "measures").T, list(ensemble.scores(X).values()), 1e-9)


@pytest.mark.parametrize("source", [SCENARIO, TABLE])
@pytest.mark.parametrize("classifier", [GaussianClassifier(), LogisticRegression()])
def test_sets_cover_and_the_alarm_is_silent_without_shift(source, classifier):
    X, y = SCENARIO.sample(4000, seed=1)
    scorer = Scorer(source, classifier, n_members=2, alpha=0.2)
    covered = score(scorer, X, "sets")[np.arange(len(y)), np.searchsorted(scorer.classes, y)]
    assert_close(covered.mean(), 0.8, 0.04)
    assert not scorer.shift().alarm


def test_the_alarm_over_chunks_is_that_over_all_rows(monkeypatch):
    monkeypatch.setattr(scoring, "CHUNK_VALUES", 700)
    in_chunks = Scorer(TABLE, GaussianClassifier(), n_members=2)
    monkeypatch.undo()
    at_once, (X, _) = Scorer(TABLE, GaussianClassifier(), n_members=2), SCENARIO.sample_test(500)
    assert [len(list(one.score(X, np.arange(500)))) for one in (in_chunks, at_once)] == [6, 1]
    assert in_chunks.shift() == at_once.shift()
    assert in_chunks.shift().alarm


def test_a_class_of_one_row_is_in_every_set():
    scorer = Scorer(Dataset([[0.0], [1.0]], ["a", "b"]), GaussianClassifier())
    assert score(scorer, np.array([[50.0]]), "sets").all()
    assert "cannot fire" in scorer.shift().verdict
