"""Each estimator gives the release's maps and scores."""

from functools import partial

import pytest

from tests.release.pins import (
    EXACT,
    REFITTED,
    SCENARIO,
    assert_kept,
    digest,
    recorded,
    scored,
    written,
)

ESTIMATORS = ("mixture", "kde", "adaptive-kde", "knn", "gaussian", "logistic", "forest", "network")
ITERATIVE = ("mixture", "logistic", "network")
BOUNDED = ("expected_entropy", "jsd", "total_entropy")


def flags(estimator):
    return "--estimator", estimator, "--members", 4, *(["--width", "rule"] * ("kde" in estimator))


def maps(estimator):
    """Far from the data, fits that are equally good differ. So iterative ones are held to means."""
    command = "maps", SCENARIO, *flags(estimator), "--resampling", "fresh"
    if estimator in ITERATIVE:
        arrays = written(".npz", *command, "--n-train", 1000, "--measures", *BOUNDED)
        return {id_: arrays[id_].mean() for id_ in BOUNDED}
    arrays = written(".npz", *command)
    return {id_: digest(values) for id_, values in arrays.items() if values.ndim == 2}


def scores(estimator):
    table = scored(*flags(estimator))
    if estimator in ITERATIVE:
        return table[[*table.filter(like="probability_"), *BOUNDED]].mean().to_dict()
    numbers = table.select_dtypes("number").filter(regex="^(?!p_value|set_size)")
    return {name: digest(column) for name, column in numbers.items()}


CASES = {f"{id_} {use.__name__}": partial(use, id_) for id_ in ESTIMATORS for use in (maps, scores)}


@pytest.mark.parametrize("name", recorded("estimators"))
def test_results_are_the_released_ones(name):
    tol = REFITTED if name.split()[0] in ITERATIVE else EXACT
    assert_kept(CASES[name](), recorded("estimators")[name], tol)


def test_a_refit_that_has_lost_its_disagreement_is_noticed():
    released = recorded("estimators")["mixture scores"]
    with pytest.raises(AssertionError, match="jsd"):
        assert_kept(released | {"jsd": 0.9 * released["jsd"]}, released, REFITTED)
