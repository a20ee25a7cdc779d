"""`benchmark`'s numbers against plain versions, and its summary against SciPy's t-test."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import sem, ttest_rel
from sklearn.compose import make_column_transformer
from sklearn.dummy import DummyClassifier
from sklearn.metrics import brier_score_loss, log_loss
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import uncertainty as um
from uncertainty.evaluation.benchmark.metrics import METRICS
from uncertainty.evaluation.benchmark.summary import summary_of
from uncertainty.evaluation.benchmark.trials import Trial, fitted, shared_variance
from uncertainty.registering import unregister_all

MOONS, GAUSSIAN = {"moons": um.load_scenario("moons")}, {"ours": um.GaussianClassifier()}
QUICK = {"seeds": 2, "n_members": 3}


def table_of(**ties):
    rng, y = np.random.default_rng(0), np.arange(120) % 2
    X = pd.DataFrame({"size": rng.normal(size=120) + y, "kind": np.where(y, "a", "b")})
    return um.Dataset(X, y, **ties)


def run_of(source, seed=0, classifier=GAUSSIAN["ours"], resampling=None):
    return fitted(Trial(("", ""), source, classifier, 40, seed, 3, resampling))


@pytest.mark.parametrize("id_", ["moons", "new-class"])
def test_the_first_seed_has_the_numbers_of_scikit_learn_and_the_scorecard(id_):
    source = um.load_scenario(id_)
    row = um.benchmark({id_: source}, GAUSSIAN, sizes=[40], measures=["jsd"], **QUICK).iloc[0]
    ensemble = um.fit_ensemble(source, GAUSSIAN["ours"], n_train=40, n_members=3)
    held, card = ensemble.held_out(), um.scorecard(ensemble)
    known = np.isin(held.y, ensemble.classes)
    y, p = held.y[known], ensemble.predict_proba(held.X[known]).mean(axis=0)
    expected = {
        **{name: held.means()[name] for name in ("accuracy", "jsd", "expected_entropy")},
        "log_loss": log_loss(y, p) / np.log(2),
        "brier": brier_score_loss(y, p, scale_by_half=False, labels=ensemble.classes),
        "aurc": card.aurc["total_entropy"],
        **{f"{name}.jsd": value for name, value in card.loc["jsd"].items()},
    }
    assert row[list(expected)].to_dict() == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize("ties", [{}, {"groups": np.arange(120) // 4}, {"time": np.arange(120)}])
def test_models_share_a_seeds_rows_and_none_is_tested_on_what_it_has_seen(ties):
    table = table_of(**ties)
    encode = make_column_transformer((OneHotEncoder(), ["kind"]), remainder="passthrough")
    ours, other = run_of(table), run_of(table, seed=1)
    theirs = run_of(table, 0, make_pipeline(encode, GaussianNB()), "bayesian")
    assert ours.test.rows.tolist() == theirs.test.rows.tolist() != other.test.rows.tolist()
    assert ours.ensemble.draws.sample.index.equals(theirs.ensemble.draws.sample.index)
    assert theirs.held.correct.all()
    assert ours.held.correct.mean() > 0.9
    seen, tested = ours.ensemble.source.index.to_numpy(), ours.test.rows
    unit = 4 if "groups" in ties else 1
    assert not set(seen // unit) & set(tested // unit)
    assert (seen.max() < tested.min()) == ("time" in ties)
    assert shared_variance(table) == (1 if "time" in ties else 0.5)


def test_a_tables_sizes_end_at_the_rows_that_are_left():
    runs = um.benchmark({"t": table_of()}, GAUSSIAN, sizes=[500, 20, 100], **QUICK)
    assert runs[["n", "seed"]].to_numpy().tolist() == [[20, 0], [20, 1], [80, 0], [80, 1]]


def test_a_failing_model_or_measure_leaves_all_other_numbers():
    alone = um.benchmark(MOONS, GAUSSIAN, measures=["jsd"], **QUICK)
    models = {"bad": DummyClassifier(strategy="constant"), **GAUSSIAN}
    um.register_measure("broken", lambda p: 1 / 0, kind="total")
    try:
        with pytest.warns(UserWarning, match="on moons had an error in 2 of 2 runs"):
            runs = um.benchmark(MOONS, models, measures=["broken", "jsd"], **QUICK)
    finally:
        unregister_all()
    assert runs["accuracy"][:2].isna().all()
    assert "Constant" in runs["error"][0]
    assert "ZeroDivisionError" in runs["error"][2]
    numbers = alone.drop(columns="error")
    pd.testing.assert_frame_equal(runs[2:][numbers.columns].reset_index(drop=True), numbers)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"seeds": 0}, "seeds must"),
        ({"sizes": [1]}, "A size"),
        ({"measures": ["nothing"]}, "A measure"),
        ({"resampling": {"theirs": "same"}}, "keys"),
        ({"classifiers": [GaussianNB()]}, "dict"),
        ({"classifiers": {"class": GaussianNB}}, "classifier"),
        ({"sources": {"name": "moons"}}, "Scenario"),
    ],
)
def test_bad_arguments_are_refused(options, words):
    with pytest.raises(um.InputError, match=words):
        um.benchmark(**{"sources": MOONS, "classifiers": GAUSSIAN} | options)


def test_the_best_is_marked_where_a_paired_t_test_finds_it():
    rng, rows, expected = np.random.default_rng(0), [], []
    for n in range(20):
        values = 5 * rng.normal(size=5) + rng.normal(size=(3, 5)) - [[n / 5], [0], [0]]
        rows += [("s", k, n, seed, v) for k in range(3) for seed, v in enumerate(values[k])]
        for k in range(3):
            tests = (ttest_rel(values[k], values[j], alternative="less") for j in {0, 1, 2} - {k})
            expected.append((sem(values[k]), all(test.pvalue < 0.025 for test in tests)))
    runs = pd.DataFrame(rows, columns=["source", "model", "n", "seed", "brier"])
    runs, metrics = runs.astype({"model": str}), {"brier": METRICS["brier"]}
    summary, (errors, are_best) = summary_of(runs, metrics, {"s": 0}), zip(*expected, strict=True)
    assert summary["error"].tolist() == pytest.approx(errors)
    assert summary["is_best"].tolist() == list(are_best)
    assert 3 < sum(are_best) < 17
    shared = summary_of(runs, metrics, {"s": 0.6})
    assert shared["error"].tolist() == pytest.approx(2 * np.array(errors))
    assert shared["is_best"].sum() < sum(are_best)
    runs.loc[(runs["model"] == "0") & (runs["seed"] == 0), "brier"] = np.nan
    assert not summary_of(runs, metrics, {"s": 0}).query("model == '0'")["is_best"].any()


def test_the_checks_tell_a_sound_method_from_a_blind_one():
    models = {"process": um.GaussianProcess(), "blind": DummyClassifier()}
    sources = MOONS | {"table": um.load_dataset("iris")}
    runs = um.benchmark(sources, models, sizes=[45], seeds=1, n_members=8, checks=True)
    found = runs.set_index(["source", "model"]).loc[:, "jsd_left":"hmc_ratio"]
    sound, blind = found.loc["moons", "process"], found.loc["moons", "blind"]
    assert sound.jsd_left < 0.6 < 0.9 < sound.far_auroc
    assert min(sound.noise_followed, sound.hmc_ratio, sound.hmc_correlation) > 0.2
    assert (blind.far_auroc, blind.noise_followed) == pytest.approx((0.5, 0), abs=0.05)
    assert found.loc["table"].isna().all(axis=None)
