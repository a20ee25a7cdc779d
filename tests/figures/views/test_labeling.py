"""The labeling figure's batched fits against the library's Gaussian process, one fit at a time."""

import numpy as np
import pytest

from uncertainty import GaussianProcess, measures
from uncertainty.figures.views.labeling import process, runs
from uncertainty.figures.views.labeling.runs import COUNTS, RANDOM
from uncertainty.figures.views.labeling.scene import RULES

approx = pytest.approx


@pytest.fixture(autouse=True)
def few_runs(monkeypatch):
    monkeypatch.setattr(runs, "RUNS", 2)


def library_fit(points, run, count):
    model = GaussianProcess(process.LENGTH_SCALE, process.AMPLITUDE)
    return model.fit(points.X[run, :count], points.codes[run, :count])


def library_measures(model, X):
    *p, aleatoric, _ = model._member.expectations(X)
    total = measures.total_entropy(np.transpose(p)[None])
    return {"expected_entropy": aleatoric, "jsd": total - aleatoric, "total_entropy": total}


@pytest.mark.parametrize("rule", [rule for rule in RULES if rule != RANDOM])
def test_each_label_goes_to_the_unlabeled_point_that_the_library_finds_most_uncertain(rule):
    labeled, pool = runs.label_by(rule, True, 0).labeled, runs.pools(True, 0)
    for count in range(COUNTS[0], COUNTS[-1], 3):
        places = [pool.X[1].tolist().index(one) for one in labeled.X[1, : count + 1].tolist()]
        assert len(set(places)) == count + 1
        assert np.array_equal(labeled.codes[1, : count + 1], pool.codes[1, places])
        scores = library_measures(library_fit(labeled, 1, count), pool.X[1])[rule]
        assert scores[places[-1]] == approx(np.delete(scores, places[:-1]).max(), abs=0.003)


@pytest.mark.parametrize("rule", [RANDOM, "jsd"])
def test_the_curves_are_those_of_the_librarys_fits(rule):
    done, test = runs.label_by(rule, True, 1), runs.moons().test_rows()
    X, codes = test.X[: runs.TEST_POINTS], test.codes[: runs.TEST_POINTS]
    for count in COUNTS:
        accuracy = np.mean(
            [library_fit(done.labeled, run, count).score(X, codes) for run in (0, 1)]
        )
        away = np.linalg.norm(done.labeled.X[:, :count] - runs.CLOUD_CENTER, axis=2)
        assert done.means(count)["accuracy"] == approx(accuracy, abs=0.003)
        assert done.means(count)["wasted"] == approx((away < 1.3).mean(), abs=0.03)


def test_a_fit_finds_the_mode_from_a_start_that_is_sure_and_wrong():
    X, codes = np.array([[[0.0, 0], [0.1, 0], [3, 0]]]), np.array([[0, 0, 1]])
    prior = process.covariance(X, X)
    weights = process.Posteriors.fitted(prior, codes, np.array([[0.5, 0.5, -1]])).weights
    assert weights == approx(codes - 1 / (1 + np.exp(-np.matvec(prior, weights))), abs=1e-5)
