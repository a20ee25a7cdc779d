from itertools import groupby

import numpy as np
import pytest

from tests.support import assert_close
from uncertainty import (
    KDE,
    Dataset,
    GenerativeClassifier,
    Grid,
    InputError,
    fit_ensemble,
    load_scenario,
    measures,
)
from uncertainty.figures.plots.scales import position
from uncertainty.measures.catalog import MEASURES
from uncertainty.measures.declaration import COLORS

MODEL = GenerativeClassifier(KDE())
BLOBS = load_scenario("two-blobs")
POINTS = BLOBS.sample_test(20)[0]
VARIANCE = ("variance_aleatoric", "variance_epistemic", "variance_total")
CREDAL = ("lower_entropy", "generalized_hartley", "entropy_gap", "generalized_shannon")
INTERVAL = ("tp_aleatoric", "tp_epistemic", "tp_total")
ENTROPY = ("expected_entropy", "jsd", "total_entropy")
OF_PROBABILITIES = ("rescaled_error", *ENTROPY, *VARIANCE, *CREDAL, *INTERVAL)
STRUCTURED = (*VARIANCE, "noise", "squared_bias", "upper_entropy", *CREDAL, *INTERVAL)


def test_each_score_is_the_public_function_of_the_members():
    ensemble = fit_ensemble(BLOBS, MODEL, n_train=30, n_members=6)
    scores, p = ensemble.scores(POINTS), ensemble.predict_proba(POINTS)
    assert list(scores) == [id_ for id_ in MEASURES if not scores.why_missing(id_)]
    scores["upper_entropy"][:] = 0  # The measures that derive from it must not notice.
    for name in OF_PROBABILITIES:
        assert_close(scores[name], getattr(measures, name)(p), 1e-12)


def test_noise_bias_and_variance_add_up_to_the_expected_brier_score():
    scenario = load_scenario("three-in-a-row")
    ensemble = fit_ensemble(scenario, MODEL, n_train=30, n_members=6)
    scores, p = ensemble.scores(POINTS), ensemble.predict_proba(POINTS)
    if_label = np.square(p[:, :, None] - np.eye(3)).sum(axis=-1).mean(axis=0)
    expected = (if_label * scenario.predict_proba(POINTS)).sum(axis=-1)
    parts = scores["noise"] + scores["squared_bias"] + scores["variance_epistemic"]
    assert_close(parts, expected, 1e-14)


@pytest.mark.parametrize(
    ("name", "words"),
    [("noise", "scenario"), ("tp_total", "two classes"), ("generalized_shannon", "10 classes")],
)
def test_a_measure_that_cannot_be_had_says_why(name, words):
    table = Dataset(np.random.default_rng(0).normal(size=(66, 2)), np.arange(66) % 11)
    scores = fit_ensemble(table, MODEL, n_members=8).held_out().scores
    assert name not in scores
    assert all(np.isfinite(values).all() for values in scores.values())
    with pytest.raises(InputError, match=words):
        scores[name]


@pytest.mark.slow
@pytest.mark.parametrize("n", [30, 5000])
@pytest.mark.parametrize("scenario", ["six-three-one", "two-blobs"])
def test_the_variance_and_credal_maps_show_structure_within_their_scales(scenario, n):
    source = load_scenario(scenario)
    maps = fit_ensemble(source, MODEL, n_train=n, resampling="fresh").maps(
        Grid(source.window.x, source.window.y, (48, 48))
    )
    for measure in (MEASURES[id_] for id_ in maps if id_ in STRUCTURED):
        scale, values = measure.scale(len(source.classes)), maps[measure.id]
        assert measure.kind in COLORS
        high = 2 if measure.id == "squared_bias" else scale.high
        assert scale.low - 1e-12 <= values.min() <= values.max() <= high + 1e-12, measure.id
        assert np.ptp(np.quantile(position(scale, values), [0.01, 0.99])) > 0.25, measure.id


def test_the_measures_of_several_files_keep_their_order():
    families = [group for group, _ in groupby(one.group for one in MEASURES.values())]
    assert families == ["", "Variance", "Credal", "Variance"]
    assert list(MEASURES)[:5] == [
        "expected_entropy",
        "rescaled_error",
        "jsd",
        "total_entropy",
        "dirichlet_entropy",
    ]
