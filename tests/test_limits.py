import pickle
import subprocess
import sys
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import uncertainty as um
from tests.support import assert_close
from uncertainty import limits
from uncertainty.cli import main
from uncertainty.data import Component, Group, Scenario
from uncertainty.ensemble import blocks
from uncertainty.evaluation import scoring
from uncertainty.figures.views.sweep.results import member_boundaries
from uncertainty.models import gaussian
from uncertainty.models.cost import model_cost

BLOBS = um.load_scenario("two-blobs")
QDA = um.GaussianClassifier()
KDE = um.GenerativeClassifier(um.KDE())
KNN = um.GenerativeClassifier(um.KNNDensity())
HUGE = um.Grid((0, 1), (0, 1), (100_000, 100_000))


@pytest.fixture
def two_gigabytes(monkeypatch):
    monkeypatch.setattr(limits, "free_memory", lambda: 2e9)


def table(n, d, k, seed=0):
    y = np.arange(n) % k
    return um.Dataset(np.random.default_rng(seed).normal(size=(n, d)) + y[:, None] % 3, y)


def crowd(k, side):
    groups = tuple(Group(f"c{i}", (Component((i % 10, i // 10)),)) for i in range(k))
    return Scenario(groups, um.Grid((-1, 10), (-1, 10), (side, side)))


def peak_bytes(run):
    tracemalloc.start()
    try:
        run()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


TOO_MUCH = {
    "fewer features": lambda: scoring.Scorer(table(300, 4999, 2), QDA),
    "1,000 features in 100 classes": lambda: scoring.Scorer(table(1000, 1000, 100), QDA),
    "fewer training rows": lambda: um.fit_ensemble(BLOBS, QDA, n_train=10**8),
    "100,000,000 rows": lambda: um.fit_ensemble(BLOBS, LogisticRegression(), n_train=10**8),
    "fewer members": lambda: um.fit_ensemble(table(300, 600, 3), QDA, n_members=1000),
    "Drawing 100,000,000 points": lambda: BLOBS.sample(10**8),
    "Drawing 200,000,000 points": lambda: BLOBS.sample_test(2 * 10**8),
    "100,000 × 100,000 cells": lambda: HUGE.points,
    "fewer cells or members": lambda: um.fit_ensemble(BLOBS, QDA).maps(HUGE),
    "fewer cells": lambda: um.rejection_study(BLOBS, QDA).grid_p_values(HUGE),
    "smaller n_train or n_test": lambda: um.rejection_study(BLOBS, QDA, n_test=10**7),
    "Fitting a model": lambda: um.rejection_study(table(600, 1500, 100), QDA),
    "calibration points": lambda: um.calibration_study(BLOBS, QDA, n_calibration=10**7),
}


@pytest.mark.parametrize("words", TOO_MUCH)
def test_too_much_is_refused_before_the_memory_is_taken(words, two_gigabytes):
    def refused():
        with pytest.raises(
            um.InputError, match=r"GB of memory, and 2\.0 GB is available"
        ) as caught:
            TOO_MUCH[words]()
        assert words in str(caught.value)

    assert peak_bytes(refused) < 200e6


def test_hours_of_work_are_refused_unless_the_limit_is_raised(monkeypatch):
    adaptive = um.GenerativeClassifier(um.KDE(adaptive=0.5, kernel="t7"))
    monkeypatch.setattr(limits, "free_memory", lambda: 1e12)
    with pytest.raises(um.InputError, match=r"hours, and the limit is 1: use fewer rows"):
        um.fit_ensemble(BLOBS, adaptive, n_train=10**6, n_members=1000)
    monkeypatch.setenv(limits.HOURS_VARIABLE, "3")
    limits.Work(seconds=2 * 3600).require("It", "stop")
    with pytest.raises(um.InputError, match="the limit is 3"):
        limits.Work(seconds=4 * 3600).require("It", "stop")
    monkeypatch.setenv(limits.HOURS_VARIABLE, "many")
    with pytest.raises(um.InputError, match="must be a positive number"):
        limits.Work().require("It", "stop")


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces these limits.")
def test_free_memory_heeds_the_limits_of_the_process_and_its_container(tmp_path, monkeypatch):
    program = (
        "import resource, psutil; from uncertainty.limits import free_memory; "
        "most = psutil.Process().memory_info().vms + 10**8; "
        "resource.setrlimit(resource.RLIMIT_AS, (most, most)); print(free_memory())"
    )
    assert 9e7 < float(subprocess.check_output([sys.executable, "-c", program])) < 1.1e8
    monkeypatch.setattr(limits, "CONTAINER_LIMIT", tmp_path / "memory.max")
    limits.CONTAINER_LIMIT.write_text("max\n", encoding="ascii")
    assert limits.free_memory() > 0
    limits.CONTAINER_LIMIT.write_text("1000\n", encoding="ascii")
    assert limits.free_memory() == 0


@pytest.mark.slow
@pytest.mark.parametrize("shape", [(20_000, 2, 3), (3000, 30, 2), (120, 100, 3)])
@pytest.mark.parametrize(
    "model",
    [
        QDA,
        KDE,
        KNN,
        um.GaussianClassifier("auto"),
        *(um.GenerativeClassifier(um.Mixture(g)) for g in (2, "auto")),
    ],
)
def test_the_estimate_of_memory_is_near_the_real_peak(model, shape, monkeypatch):
    monkeypatch.setattr(gaussian, "WORK", 1e6)  # More steps toward a covariance take no more room.
    source = table(*shape)
    estimate = model_cost(model, *shape[:2], source.classes).fitting(2, at_once=2).memory
    peak = peak_bytes(lambda: um.fit_ensemble(source, model, n_members=2).scores(source.X[:9]))
    assert 0.7 < estimate / peak < 4


def test_the_automatic_choice_keeps_no_matrices_of_beaten_models():
    source, one_set = table(60, 200, 5), 8 * 5 * 200**2
    assert peak_bytes(lambda: um.GaussianClassifier("auto").fit(source.X, source.y)) < 5 * one_set


@pytest.mark.slow
@pytest.mark.parametrize("block", [40, 200, 700])  # Runs of points, and bands of rows.
@pytest.mark.parametrize("model", [KDE, KNN, LogisticRegression()])
def test_blocks_give_the_same_results(model, block, monkeypatch):
    ensemble = um.fit_ensemble(um.load_scenario("six-three-one"), model, n_members=3)
    grid = um.Grid((-9, 9), (-5, 9), (37, 21))

    def results():
        return ensemble.maps(grid), ensemble.scores(grid.points)

    wholes = results()
    monkeypatch.setattr(blocks, "MOST_WHOLE_VALUES", 0)
    monkeypatch.setattr(blocks, "BLOCK_VALUES", block * blocks.FEWEST_VALUES_A_POINT)
    for whole, parts in zip(wholes, results(), strict=True):
        assert len(list(parts.blocks())) > 1
        assert_close(parts["jsd"], whole["jsd"], 1e-9)
        pd.testing.assert_frame_equal(parts.to_frame(), whole.to_frame(), rtol=1e-8, atol=1e-8)
        assert_close(parts.probabilities, whole.probabilities, 1e-9)
        assert_close(pickle.loads(pickle.dumps(parts))["noise"], whole["noise"], 1e-9)


def test_blocks_bound_the_memory_of_many_classes(monkeypatch):
    monkeypatch.setattr(blocks, "MOST_WHOLE_VALUES", 2**18)
    monkeypatch.setattr(blocks, "BLOCK_VALUES", 2**18)
    ensemble = um.fit_ensemble(crowd(50, 200), QDA, n_members=2)
    all_answers = 8 * 2 * 50 * 200**2
    assert peak_bytes(lambda: ensemble.maps().to_frame(["jsd", "noise"])) < 0.6 * all_answers


def test_the_viewer_refuses_what_it_cannot_hold():
    scenario = crowd(100, 1024)
    ensemble = um.fit_ensemble(scenario, QDA, n_members=2)
    with pytest.raises(um.InputError, match="fewer cells"):
        member_boundaries(ensemble, scenario.window, None)


def test_a_command_refuses_in_one_line(tmp_path, capsys, two_gigabytes):
    assert main(["maps", "two-blobs", "--n-train", "100000000", "--out", f"{tmp_path}/a.npz"]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert "use fewer training rows" in line
    assert not list(tmp_path.iterdir())


def test_a_command_that_runs_out_of_memory_says_so_in_one_line(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(Scenario, "points_of", lambda *_: np.empty(2**58))
    assert main(["maps", "two-blobs", "--n-train", "2000", "--out", f"{tmp_path}/a.npz"]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert "memory" in line


@pytest.mark.parametrize(
    ("model", "n", "calibrating"), [(KNN, 10_000, 5000), (QDA, 30_000, 15_000)]
)
def test_score_calibrates_on_half_of_the_rows_where_that_is_cheap(model, n, calibrating):
    source = table(n, 10, 2)
    scorer = scoring.Scorer(source, model, n_members=2)
    list(scorer.score(source.X, np.arange(5)))
    assert sum(scorer.shift().calibration_counts) == calibrating


@pytest.mark.slow
@pytest.mark.parametrize("model", [KDE, KNN])
def test_calibrating_on_a_part_keeps_the_coverage_and_the_rare_classes(model):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(24_000, 6)), np.repeat([0, 1], [23_700, 300])
    X = X[np.argsort((X**2).sum(axis=1))]  # The first rows of the class are not typical of it.
    scorer = scoring.Scorer(um.Dataset(X, y), model, n_members=2)
    (scored,) = scorer.score(rng.normal(size=(3000, 6)), np.arange(3000))
    assert scorer.shift().calibration_counts == (4938, 150)
    assert scored.sets[:, 0].mean() == pytest.approx(0.9 * 0.9875, abs=0.02)
    assert any("5,088 of the 12,000 rows" in note for note in scorer.notes)


@pytest.mark.parametrize("error", [RuntimeError, OSError])
def test_memory_is_known_where_the_swap_is_not(error, monkeypatch):
    def swap_memory():
        raise error

    monkeypatch.setattr(limits.psutil, "swap_memory", swap_memory)
    assert 0 < limits.free_memory() < limits.psutil.virtual_memory().total
