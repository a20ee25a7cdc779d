import io

import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import scale

from tests.figures.views.test_exports import exported
from tests.support import assert_close, opened
from uncertainty import Dataset, project
from uncertainty.data.builtin import whole_table
from uncertainty.figures.scene.labels import plot_names, short_names
from uncertainty.figures.views.explore.settings import ExploreSettings

PENGUINS = [
    "Adelie Penguin (Pygoscelis adeliae)",
    "Chinstrap penguin (Pygoscelis antarctica)",
    "Gentoo penguin (Pygoscelis papua)",
]


@pytest.mark.parametrize("method", ["pca", "lda", "pursuit"])
def test_an_axis_knows_its_share_of_the_variance_and_its_columns(method):
    table = whole_table("iris")
    plane, standardized = project(table, method), scale(table.X)
    for axis, along in zip(plane.axes, plane.X.T[:, :, None], strict=True):
        explained = LinearRegression().fit(along, standardized).score(along, standardized)
        assert_close(axis.share, explained, 1e-9)
        r = pd.DataFrame(table.X, columns=table.feature_names).corrwith(pd.Series(along[:, 0]))
        strongest = r[r.abs().sort_values(ascending=False).index[: len(axis.leading)]]
        assert list(axis.leading) == list(strongest.index)
        assert_close(list(axis.leading.values()), strongest, 1e-9)
    if method == "pca":
        shares = PCA(2).fit(standardized).explained_variance_ratio_
        assert_close([axis.share for axis in plane.axes], shares, 1e-9)


def test_a_title_marks_falling_columns_and_leaves_out_weak_ones():
    u, v = np.tile([[-1, -1, 1, 1], [-1, 1, -1, 1]], 5)
    table = Dataset(np.c_[u, -u, v], (u > 0) * 1, feature_names=["<b>up", "down", "other"])
    settings = opened(ExploreSettings, {"plane": "pca"}, table)
    assert settings.frame.titles[0] == "PC 1 (67%): &lt;b&gt;up, −down"
    assert "correlates with <b>up (+1.00), down (−1.00)." in settings.frame.caption
    assert settings.source.feature_names == ("Principal component 1", "Principal component 2")


@pytest.mark.parametrize(
    ("texts", "title"),
    [
        ({"plane": "pca"}, "PC 2 (23%): −sepal width (cm)"),
        ({"plane": "columns"}, "petal width (cm)"),
    ],
)
def test_the_csv_names_its_axes(texts, title):
    settings = opened(ExploreSettings, {"scenario": "iris", "members": 2} | texts)
    cells = pd.read_csv(io.StringIO(exported("explore", settings, "maps.csv")["maps.csv"]))
    assert list(cells)[:4] == ["estimator", "n", "x", "y"]
    assert set(cells["y_axis"]) == {title}


@pytest.mark.parametrize(
    ("names", "short"),
    [
        (["A", 7], ["A", "7"]),
        (PENGUINS, ["Adelie…", "Chinstrap…", "Gentoo…"]),
        (["Pygoscelis adeliae", "Pygoscelis antarctica"], ["…adeliae", "…antarctica"]),
        (["a" * 20 + "1", "a" * 20 + "2"], ["1: aaaaaaaaa…", "2: aaaaaaaaa…"]),
    ],
)
def test_short_names_stay_different(names, short):
    assert short_names(names, 13) == short


def test_wrapped_names_stay_text():
    assert plot_names(["<b>one two</b>"], 8, 2) == ["&lt;b&gt;one<br>two&lt;/b&gt;"]
