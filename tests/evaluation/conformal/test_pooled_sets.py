"""LAC, APS and RAPS: against MAPIE, over many splits, and in all that speaks of their guarantee."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_matrix
from scipy.stats import kstest
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB

import uncertainty as um
from tests.support import load_reference
from uncertainty.cli import main
from uncertainty.data.frames import SparseRows
from uncertainty.data.rows import LabeledRows
from uncertainty.data.splitter import Splitter
from uncertainty.evaluation.conformal.pooled import POOLED, lots_of
from uncertainty.evaluation.conformal.predictor import ClassScores, ConformalPredictor
from uncertainty.evaluation.scoring import Scorer, _enough_of

NEW_CLASS, UNEVEN = um.load_scenario("new-class"), um.load_scenario("six-three-one")
QDA = um.GaussianClassifier()
each_kind = pytest.mark.parametrize("conformity", POOLED)


def said(probabilities, lots=None):
    log_p = np.log(np.transpose(probabilities))
    return ClassScores(log_p, log_p, lots_of(probabilities) if lots is None else np.array(lots))


@each_kind
def test_the_sets_are_those_of_mapie(conformity):
    reference = load_reference("pooled_sets")
    known = dict(reference["calibration"])
    codes = np.array(known.pop("codes"))
    p = ConformalPredictor(said(**known), codes, conformity).p_values(said(**reference["test"]))
    for alpha, sets in zip(reference["alphas"], reference["sets"][conformity], strict=True):
        assert ["".join(map(str, row)) for row in (p > alpha) * 1] == sets


@each_kind
def test_over_seeds_a_wrong_model_misses_exactly_the_promised_share(conformity):
    def missed(seed):
        rng = np.random.default_rng(seed)
        truth = rng.dirichlet([2, 1, 0.5, 0.2], 124)
        codes = rng.multinomial(1, truth).argmax(axis=1)
        wrong = truth**3 + 1e-12
        p = ConformalPredictor(said(wrong[:24]), codes[:24], conformity).p_values(said(wrong[24:]))
        return (p[np.arange(100), codes[24:]] <= 0.15).mean()

    rates = np.array([missed(seed) for seed in range(300)])
    assert rates.mean() == pytest.approx(3 / 25, abs=3 * rates.std() / 300**0.5)


def test_lac_is_smallest_and_aps_is_even_over_the_regions():
    sizes = {"n_train": 8000, "n_test": 8000, "alphas": [0.1]}
    lac, aps, raps = (um.rejection_study(NEW_CLASS, QDA, conformity=c, **sizes) for c in POOLED)
    assert lac.overall.set_size < raps.overall.set_size < aps.overall.set_size
    assert lac.regions.observed[1] < 0.8 < 0.95 < lac.regions.observed[0]
    assert aps.regions.observed.ravel() == pytest.approx([0.9, 0.9], abs=0.02)
    for study in lac, aps, raps:
        assert abs(study.overall.observed - 0.9) < 3 * study.overall.standard_error
        assert np.isnan(study.coverage.expected).all()
        known, sets = study.test.codes >= 0, study.p_values > 0.1
        assert study.to_frame()["set_size"][0] == sets[known].sum(axis=1).mean()


@pytest.mark.parametrize("conformity", ["density", "aps"])
def test_over_seeds_the_overall_coverage_strays_by_its_standard_error(conformity):
    sizes = {"n_train": 200, "n_test": 200, "alphas": [0.3], "conformity": conformity}
    runs = [um.rejection_study(UNEVEN, QDA, seed=seed, **sizes).overall for seed in range(60)]
    z = [(run.observed - run.expected) / run.standard_error for run in runs]
    assert abs(np.mean(z)) < 3 / 60**0.5
    assert np.std(z) == pytest.approx(1, abs=0.25)


def test_a_rows_set_is_the_same_in_any_batch_order_and_fit():
    (X, y), new = UNEVEN.sample(300), UNEVEN.sample_test(60)[0]
    one, two = (um.CautiousClassifier(QDA, conformity="aps").fit(X, y) for _ in range(2))
    alone = np.vstack([two.p_values(row[None]) for row in new[::-1]])[::-1]
    assert np.array_equal(one.p_values(new), alone)
    assert np.ptp(one.p_values(new[0] + np.arange(30)[:, None] * 1e-12).max(axis=1)) > 0.5


def test_lots_are_uniform_even_for_whole_numbers_and_ignore_a_batchs_types():
    whole = np.indices((40, 40)).reshape(2, -1).T
    lots = lots_of(whole)
    assert kstest(lots, "uniform").pvalue > 0.01
    assert len(set(lots)) == len(lots)
    for same in -(-whole * 1.0), whole.astype(object), pd.DataFrame(whole, dtype="Int64"):
        assert np.array_equal(lots_of(same), lots)
    mixed = pd.DataFrame({"n": [3, None], "word": ["a", None]})
    assert lots_of(mixed)[0] == lots_of(pd.DataFrame({"n": [3], "word": pd.Categorical(["a"])}))
    assert lots_of(mixed)[1] == lots_of(pd.DataFrame({"n": [None], "word": [np.nan]}))
    assert lots_of(["a text", "another"])[1] == lots_of(["another"])
    assert lots_of(SparseRows(csr_matrix(whole)))[7] == lots_of(SparseRows(csr_matrix(whole[7:8])))


def test_the_map_holds_the_set_that_most_lots_give():
    study = um.rejection_study(UNEVEN, QDA, conformity="aps", n_test=10)
    grid = um.Grid((-4, 4), (-2, 6), (12, 12))
    cautious = um.CautiousClassifier(study.model, conformity="aps")
    cautious.calibrate(study.calibration.X, study.calibration.y)
    nearby = grid.points + np.arange(201)[:, None, None] * 1e-12
    held = cautious.predict_set(nearby.reshape(-1, 2)).reshape(201, -1, 3).mean(axis=0)
    shown, clear = study.grid_p_values(grid).reshape(-1, 3) > 0.1, abs(held - 0.5) > 0.15
    assert np.array_equal(shown[clear], held[clear] > 0.5)


@each_kind
def test_a_scarce_class_is_not_said_to_be_in_every_set(conformity):
    X, y = UNEVEN.sample(60)
    cautious = um.CautiousClassifier(GaussianNB(), conformity=conformity).fit(X, y)
    assert cautious.calibration_counts_.min() < 9
    assert cautious.notes_ == []
    assert cautious.smallest_alpha_.tolist() == [1 / 32] * 3
    assert not cautious.predict_set(X).all(axis=0).any()
    (note,) = cautious.set_params(alpha=0.01).fit(X, y).notes_
    assert "needs 99 calibration points, and all classes together have 31" in note
    assert cautious.predict_set(X).all()
    assert cautious.set_params(calibration_size=0).fit(X, y).predict_set(X, 0.5).all()


@each_kind
@pytest.mark.parametrize(("model", "by"), [(QDA, "density"), (GaussianNB(), "probability")])
def test_the_alarm_stays_class_wise(conformity, model, by):
    ours, twin = (um.rejection_study(NEW_CLASS, model, conformity=c) for c in (conformity, by))
    assert ours.shift == twin.shift
    assert ours.shift.alarm == (by == "density")
    # Pooled sets can be empty at a level at which no class-wise one can.
    assert twin.band[1] == 0 < ours.band[1]


def test_a_group_of_several_classes_counts_once():
    codes, groups = np.arange(600) % 3, np.arange(600) // 6
    scores = said(np.random.default_rng(0).dirichlet(np.ones(3), 600), lots=groups / 100)
    kept = ConformalPredictor(scores, codes, "aps").thinned(Splitter(codes, groups))
    assert np.array_equal(kept.known.lots, np.arange(100) / 100)


def test_in_time_the_alarm_counts_stretches_even_where_the_lots_hide_them():
    rng, codes = np.random.default_rng(0), np.arange(600) % 2
    scores = said(rng.dirichlet(np.ones(2), 600))
    scores = scores._replace(log_density=np.tile(rng.normal(size=30).repeat(20), (2, 1)))
    aps, splitter = ConformalPredictor(scores, codes, "aps"), Splitter(codes, time=np.arange(600.0))
    assert aps.thinned(splitter).step == replace(aps, conformity="density").thinned(splitter).step
    assert aps.thinned(splitter).step > 10


def test_fewer_calibration_rows_keep_the_classes_shares():
    codes = (np.arange(50_000) % 200 == 0).astype(np.intp)
    rows = LabeledRows(np.zeros((len(codes), 1)), codes, codes)
    assert _enough_of(rows, 0.1, 0, pooled=True).codes.mean() == pytest.approx(0.005, abs=0.003)


def test_score_has_one_alarm_for_all_sets_and_says_why_a_set_is_empty():
    X, verdicts, remarks = NEW_CLASS.sample_test(1000)[0], set(), {}
    for conformity in "combined", "density", "aps":
        scorer = Scorer(NEW_CLASS, LogisticRegression(), n_members=2, conformity=conformity)
        (scored,) = scorer.score(X, np.arange(len(X)))
        verdicts.add(scorer.shift().verdict)
        remarks[conformity] = scored.remarks(list("ABCD"))[scored.sets.any(axis=1).argmin()]
    assert [verdict[:6] for verdict in verdicts] == ["Alarm:"]
    assert "by lot" in remarks["aps"]
    assert remarks["density"].endswith("unusual")


def test_the_command_takes_the_kind_of_set(tmp_path):
    new, out = tmp_path / "new.csv", tmp_path / "out.csv"
    new.write_text(",".join(NEW_CLASS.feature_names) + "\n40,40\n")
    for flags, size in ([], 0), (["--conformity", "lac"], 1):
        words = ["score", "new-class", new, "--estimator", "gaussian", "--members", 2, "--out", out]
        assert main([*map(str, words), *flags]) == 0
        assert pd.read_csv(out)["set_size"].tolist() == [size]
