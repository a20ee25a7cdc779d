import numpy as np
import pandas as pd
import pytest

from benchmarks.images import CLASSIFIERS, best_density
from uncertainty import GaussianClassifier, load_dataset
from uncertainty.data import DATASETS
from uncertainty.data.builtin import FEATURES_FILE
from uncertainty.data.images.idx import FASHION_CLASSES
from uncertainty.evaluation.rejection.study import rejection_study

SEEDS = range(5)


@pytest.fixture(scope="module")
def studies():
    table = load_dataset("fashion-mnist")
    best = CLASSIFIERS[best_density(table, 0)]
    return [rejection_study(table, best, seed=seed) for seed in SEEDS]


def test_the_table_holds_the_test_images_in_order():
    table, written = load_dataset("fashion-mnist"), pd.read_csv(FEATURES_FILE)
    assert table.X.shape == (10_000, 8)
    assert table.classes.tolist() == sorted(FASHION_CLASSES)
    assert np.bincount(table.codes).tolist() == [1000] * 10
    assert table.y.tolist() == written["class"].tolist()
    assert written["image"].tolist() == [f"t10k-images-idx3-ubyte#{n}" for n in range(10_000)]


def test_the_files_are_small_and_carry_their_license():
    assert sum(path.stat().st_size for path in FEATURES_FILE.parent.iterdir()) < 3e6
    notice = FEATURES_FILE.with_name("LICENSE").read_text(encoding="utf-8")
    assert "Copyright 2017 Zalando SE" in notice


def test_the_default_plane_separates_most_images():
    plane = load_dataset("fashion-mnist", features=DATASETS["fashion-mnist"].plane)
    assert GaussianClassifier().fit(plane.X, plane.y).score(plane.X, plane.y) > 0.6


@pytest.mark.xdist_group("fashion-mnist")
def test_the_best_density_reaches_the_published_accuracy(studies):
    for study in studies:
        rows = np.concatenate([study.fitting.rows, study.calibration.rows, study.test.rows])
        assert sorted(rows) == list(range(10_000))
        assert study.correct.mean() >= 0.91
        assert study.rules["aleatoric"].accuracy_at(0.2) >= 0.97


@pytest.mark.xdist_group("fashion-mnist")
def test_each_class_is_covered_within_sampling_error(studies):
    level = studies[0].alphas.tolist().index(0.1)
    errors = np.array(
        [
            (s.coverage.observed[:, level] - 0.9) / s.coverage.standard_error[:, level]
            for s in studies
        ]
    )
    # With 50 errors and 10 means, chance alone exceeds each bound in under 2% of runs.
    assert np.abs(errors).max() < 3.6
    assert np.abs(errors.mean(axis=0)).max() < 3.3 / np.sqrt(len(SEEDS))
