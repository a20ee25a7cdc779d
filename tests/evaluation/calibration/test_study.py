import numpy as np
import pytest
from scipy.special import logsumexp
from sklearn import metrics

from tests.support import assert_close, opened
from uncertainty import (
    Dataset,
    GaussianClassifier,
    Grid,
    InputError,
    load_scenario,
    rejection,
)
from uncertainty.evaluation.calibration.assessment import partition_notes
from uncertainty.evaluation.calibration.partition import Partition
from uncertainty.evaluation.calibration.scores import reliability
from uncertainty.figures.jobs import Runner
from uncertainty.figures.views.calibrate.cells import interval_curves
from uncertainty.figures.views.calibrate.settings import CalibrateSettings

BLOBS = load_scenario("two-blobs")
TABLE = Dataset(*load_scenario("six-three-one").sample(221))
GRID = Grid((-30, 8), (-3, 4), (9, 39))


def study(source=BLOBS, **options):
    return opened(
        CalibrateSettings, {"estimator": "gaussian", "members": 3} | options, source
    ).study


def arrays(labeled):
    return labeled.X, labeled.codes


def rows(X):
    return set(map(tuple, X))


@pytest.mark.parametrize("resampling", ["bootstrap", "posterior"])
@pytest.mark.parametrize("source", [BLOBS, TABLE], ids=["scenario", "table"])
def test_no_point_has_two_jobs(source, resampling):
    sweep = study(source, resampling=resampling)
    ensemble = Runner()(sweep.sweep.ensembles[max(sweep.answers)])
    sets = [rows(ensemble.sample[0]), *(rows(part.X) for part in sweep.partition.held_back())]
    assert len(set.union(*sets)) == sum(map(len, sets))


def test_a_tables_parts_are_stratified_and_its_units_come_from_the_fitting_half():
    partition = Partition(TABLE, 500, 0)
    (X, codes), (X_test, test_codes) = map(arrays, partition.held_back())
    label_of = dict(zip(map(tuple, TABLE.X), TABLE.codes, strict=True))
    assert [label_of[tuple(row)] for row in [*X, *X_test]] == [*codes, *test_codes]
    assert (len(partition.fitting), len(X), len(X_test)) == (111, 55, 55)
    for part in (codes, test_codes):
        assert np.abs(np.bincount(part) - np.bincount(TABLE.codes) / 4).max() <= 1
    held = np.array([tuple(row) not in rows(partition.fitting.X) for row in TABLE.X])
    changed = Dataset(np.where(held[:, None], 5 * TABLE.X, TABLE.X), TABLE.y)
    assert Partition(changed, 500, 0).fitting == partition.fitting
    assert len(Partition(TABLE, 12, 0).held_back()[0].X) == 12


def test_a_table_without_rows_to_spare_is_refused():
    with pytest.raises(InputError, match="too few"):
        study(Dataset([[0, 1], [1, 0], [2, 2]], [0, 1, 1]))


def test_scores_are_those_of_the_prediction():
    sweep, run = study(members=6), Runner()
    X, codes = arrays(sweep.partition.held_back()[1])
    p = run(sweep.sweep.ensembles[30]).predict_proba(X).mean(axis=0)
    assessment = run(sweep.assessments(30)["none"])
    brier = metrics.brier_score_loss(codes, p, scale_by_half=False)
    assert_close(assessment.scores["brier"], brier, 1e-12)
    assert_close(assessment.scores["ece"], reliability(p, codes).ece, 1e-12)
    assert assessment.bins.counts.sum() == len(X)


def test_every_calibrator_mends_kernels_that_are_too_wide():
    sweep, run = study(estimator="kde", bandwidth=3), Runner()
    scores = {name: run(job).scores for name, job in sweep.assessments(100).items()}
    for method in ("sigmoid", "isotonic", "temperature"):
        assert scores[method]["ece"] < scores["none"]["ece"] / 4
        assert scores["truth"]["brier"] < scores[method]["brier"] < 0.7 * scores["none"]["brier"]


def test_both_kinds_of_set_cover_and_only_the_cautious_are_empty_far_away():
    sweep, run = study(calibration=5000, alpha=0.2, covariance="EEE"), Runner()
    for numbers in run(sweep.sets(250)).values():
        assert numbers["coverage"] == pytest.approx(0.8, abs=0.025)
    maps = run(sweep.maps(250, GRID))
    assert maps.sets("probability", 0.2)[:, 0].any(axis=-1).all()
    assert not maps.sets("density", 0.2)[:, 0].any()


@pytest.mark.parametrize("conformity", ["probability", "density"])
def test_the_maps_are_those_of_the_mean_of_plain_fits(conformity):
    sweep, run = study(), Runner()
    models = [
        GaussianClassifier().fit(*one) for one in run(sweep.sweep.ensembles[45]).training_sets
    ]

    def scores(X):
        if conformity == "density":
            return logsumexp([model.class_log_density(X) for model in models], axis=0)
        log_p = logsumexp([model.predict_log_proba(X) for model in models], axis=0)
        return log_p - log_p[:, ::-1]

    X, codes = arrays(sweep.partition.held_back()[0])
    p = rejection.p_values([scores(X)[codes == k, k] for k in (0, 1)], scores(GRID.points))
    maps = run(sweep.maps(45, GRID))
    assert np.array_equal(maps.sets(conformity, 0.1).reshape(-1, 2), p > 0.1)
    mean = np.mean([model.predict_proba(GRID.points) for model in models], axis=0)
    error = mean - BLOBS.predict_proba(GRID.points)
    assert_close(maps.error("none", 1, BLOBS), error[:, 1].reshape(GRID.shape), 1e-9)


@pytest.mark.parametrize("model", [{"estimator": "kde", "scale": 0.1}, {"estimator": "forest"}])
def test_the_isotonic_fit_lies_in_its_venn_abers_interval_however_sure_the_model_is(model):
    maps = Runner()(study(**model).maps(100, BLOBS.window))
    (low, high), calibrated = maps.interval(0), maps.probability("isotonic", 0)
    assert ((low - 1e-12 <= calibrated) & (calibrated <= high + 1e-12)).all()


def test_the_intervals_of_the_two_classes_mirror_each_other_and_narrow_with_calibration_points():
    widths = []
    for count in (50, 2000):
        sweep, run = study(calibration=count), Runner()
        maps = run(sweep.maps(250, GRID))
        low, high = maps.interval(0)
        assert_close(maps.interval(1), [1 - high, 1 - low], 1e-12)
        assert low[4, 26] > 0.5  # Left of A's center.
        curves = interval_curves(maps.answers, "isotonic", 0)
        assert np.all(curves["low"] - 1e-12 <= curves["calibrated"])
        assert np.all(curves["calibrated"] <= curves["high"] + 1e-12)
        widths.append(np.mean(curves["high"] - curves["low"]))
    assert widths[1] < widths[0] / 4


def test_notes_name_the_classes_that_are_left_out():
    lone = Dataset(np.vstack([TABLE.X, [[9, 9]]]), [*TABLE.y, "lone"])
    for source, words in ((lone, "lone has no calibration"), (load_scenario("new-class"), "left")):
        sweep = study(source)
        notes = partition_notes(sweep.partition, Runner()(sweep.answers[30]))
        assert any(words in note for note in notes)
