import numpy as np
import pytest
from scipy.optimize import approx_fprime
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.preprocessing import scale

from tests.support import assert_close
from uncertainty import Dataset, InputError, load_dataset, project
from uncertainty.data import DATASETS, whole_table
from uncertainty.data.gaussians import Gaussians
from uncertainty.models.pursuit import negentropy

METHODS = ["pca", "lda", "pursuit"]
IRIS = whole_table("iris")


def agreement(a, b):
    return [abs(np.corrcoef(a[:, axis], b[:, axis])[0, 1]) for axis in (0, 1)]


@pytest.mark.parametrize(
    ("name", "default", "whole"),
    [("iris", 2, 4), ("wine", 2, 13), ("breast-cancer", 30, 30), ("digits", 61, 61)],
)
def test_a_built_in_table_has_its_features_and_a_plane(name, default, whole):
    assert load_dataset(name).X.shape[1] == default
    assert whole_table(name).X.shape[1] == whole
    plane = DATASETS[name].plane
    chosen = project(whole_table(name), "columns", columns=plane)
    assert_close(chosen.X, load_dataset(name, features=plane).X, 0)


def test_a_constant_or_repeated_column_is_named():
    with pytest.raises(InputError, match="pixel_0_0 is constant"):
        project(whole_table("digits"), "columns", columns=["pixel_0_0", "pixel_3_3"])
    with pytest.raises(InputError, match="chosen twice"):
        project(IRIS, "columns", columns=[0, IRIS.feature_names[0]])


def test_pca_and_lda_are_those_of_scikit_learn():
    wine = whole_table("wine")
    assert_close(agreement(project(wine, "pca").X, PCA(2).fit_transform(scale(wine.X))), 1, 1e-9)
    discriminants = LinearDiscriminantAnalysis().fit_transform(wine.X, wine.y)
    assert_close(agreement(project(wine, "lda").X, discriminants), 1, 1e-9)


@pytest.mark.parametrize("method", METHODS)
def test_units_do_not_matter(method):
    changed = Dataset(IRIS.X * [1e-150, -3, 1e150, 1] + [0, 7, 0, -100], IRIS.y)
    assert_close(project(changed, method).X, project(IRIS, method).X, 1e-8)


@pytest.mark.parametrize("method", METHODS)
def test_a_wild_row_does_not_turn_the_plane(method):
    wild = Dataset(np.vstack([IRIS.X, [1e200, 3, 1, 0.2]]), [*IRIS.y, IRIS.y[0]])
    assert_close(project(wild, method).X[:-1], project(IRIS, method).X, 1e-8)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("shape", [(60, 3), (12, 40), (4, 3)])
def test_flat_and_collinear_columns_and_few_rows_give_a_plane(method, shape):
    X = np.random.default_rng(0).normal(size=shape)
    X = np.column_stack([X, X[:, 0] - X[:, 1], np.ones(len(X))])
    plane = project(Dataset(X, np.arange(len(X)) % 2), method)
    assert np.linalg.matrix_rank(plane.X, tol=1e-6) == 2
    assert "fitted in the plane" in plane.notes[0]
    assert any("optimistic" in note for note in plane.notes) == (method != "pca")


def test_features_on_one_line_are_refused():
    with pytest.raises(InputError, match="one line"):
        project(Dataset(np.outer(range(8), [1, 2, 3]), [0, 1] * 4), "pca")


def test_two_classes_get_a_second_axis_that_adds_to_the_first():
    table = load_dataset("breast-cancer", features=range(10))
    plane = project(table, "lda")
    assert plane.feature_names == ("Discriminant", "Widest remaining direction")
    assert_close(np.corrcoef(plane.X[table.inliers].T)[0, 1], 0, 1e-8)


def test_pursuit_finds_clusters_that_pca_misses():
    rng = np.random.default_rng(0)
    y = np.arange(900) % 3
    clusters = np.array([[0, 0], [8, 0], [4, 7]])[y] + rng.normal(size=(900, 2))
    noise = np.repeat(rng.normal(size=(900, 2)), 2, axis=1) + 0.5 * rng.normal(size=(900, 4))
    table = Dataset(np.column_stack([noise, clusters]), y)

    def accuracy(method):
        X = project(table, method).X
        return LinearDiscriminantAnalysis().fit(X, y).score(X, y)

    assert accuracy("pca") < 0.6
    assert accuracy("pursuit") > 0.99


def test_the_gradient_of_the_negentropy_is_its_slope():
    rng = np.random.default_rng(0)
    factors, basis = rng.normal(size=(2, 4, 9)), rng.normal(size=(4, 2))
    mixture = Gaussians(np.array([0.3, 0.7]), rng.normal(size=(2, 4)), factors @ factors.mT / 9)
    draws = rng.normal(size=(50, 4))
    slope = approx_fprime(basis.ravel(), lambda b: negentropy(b.reshape(4, 2), mixture, draws)[0])
    assert_close(negentropy(basis, mixture, draws)[1].ravel(), slope, 1e-5)
