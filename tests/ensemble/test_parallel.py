import os
import threading

import numpy as np
import pytest
from joblib import parallel_config
from threadpoolctl import threadpool_info, threadpool_limits

from uncertainty import (
    KDE,
    GenerativeClassifier,
    InputError,
    KNNDensity,
    Mixture,
    fit_ensemble,
    load_scenario,
)
from uncertainty.measures.catalog import FOUR_MAPS
from uncertainty.parallel import map_batches, one_blas_thread


def blas_threads():
    return [pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"]


@pytest.mark.parametrize(
    ("n_jobs", "options", "expected"),
    [
        (2, {"tiny": True}, [[0, 1, 2, 3, 4]]),
        (2, {"tiny": False}, [[0, 1, 2], [3, 4]]),
        (None, {"tiny": False, "largest_batch": 2}, [[0, 1], [2, 3], [4]]),
    ],
)
def test_batches_are_few_and_in_order(n_jobs, options, expected):
    assert map_batches(list, range(5), n_jobs, **options) == expected


@pytest.mark.parametrize("n_jobs", [0, 1.5, "2"])
def test_n_jobs_must_be_a_count(n_jobs):
    with pytest.raises(InputError, match="n_jobs"):
        map_batches(list, range(5), n_jobs, tiny=True)


def test_overlapping_blas_limits_end_with_the_last_user():
    with threadpool_limits(2, user_api="blas"):
        before = blas_threads()
        first, second = one_blas_thread(), one_blas_thread()
        first.__enter__()
        with second:
            first.__exit__(None, None, None)
            assert blas_threads() == [1] * len(before)
        assert blas_threads() == before


def test_batches_run_at_the_same_time():
    meeting = threading.Barrier(2, timeout=30)
    assert sorted(map_batches(lambda _: meeting.wait(), range(2), 2, tiny=False)) == [0, 1]


def test_a_workers_error_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        map_batches(lambda batch: 1 / batch[0], range(2), 2, tiny=False)


def maps_and_scores(density, n_jobs):
    source, classifier = load_scenario("six-three-one"), GenerativeClassifier(density)
    ensemble = fit_ensemble(source, classifier, n_train=600, n_members=7, n_jobs=n_jobs)
    results = ensemble.maps(), ensemble.held_out().scores
    return np.concatenate([one[id_].ravel() for one in results for id_ in FOUR_MAPS])


@pytest.mark.parametrize("density", [KDE(), KNNDensity(), Mixture(3)], ids=repr)
@pytest.mark.usefixtures("nothing_runs_inline")
def test_two_cores_give_the_very_same_maps_and_scores(density):
    assert np.array_equal(maps_and_scores(density, 2), maps_and_scores(density, 1))


@pytest.mark.slow
@pytest.mark.usefixtures("nothing_runs_inline")
def test_a_configured_backend_gets_the_work_and_gives_the_same_numbers():
    expected = maps_and_scores(KDE(), 1)
    with parallel_config(backend="loky", n_jobs=2):
        assert os.getpid() not in map_batches(lambda _: os.getpid(), range(2), None, tiny=False)
        assert np.array_equal(maps_and_scores(KDE(), None), expected)


def test_a_batch_may_run_batches_of_its_own():
    def inner(batch):
        return sum(map_batches(sum, batch, 2, tiny=False))

    assert map_batches(inner, range(8), 2, tiny=False) == [6, 22]
