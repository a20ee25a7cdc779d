import io
import runpy
import sys

import numpy as np
import pandas as pd
import pytest

from tests.support import opened
from uncertainty import Dataset
from uncertainty.figures.exports.files import exports_of
from uncertainty.figures.jobs import Runner
from uncertainty.figures.settings.uploads import Upload
from uncertainty.figures.views.explore.settings import ExploreSettings
from uncertainty.figures.views.registry import VIEWS
from uncertainty.settings import Query

PAGES = [
    ("regress", {"scenario": "gap", "n": 65, "fresh": 1, "alpha": 0.2}),
    ("regress", {"scenario": "own", "model": "ridge", "along": "b"}),
    ("calibrate", {"scenario": "cross", "estimator": "gaussian", "calibration": 50, "alpha": 0.2}),
    ("calibrate", {"scenario": "wine", "estimator": "kde"}),
    ("explore", {"n": 45, "seed": 3, "zoom": "-3,2,-1,4", "prior": 0.1, "wide": 1}),
    ("explore", {"estimator": "kde", "bandwidth": 0.4, "regions": "1,3,1,3,-5,-4,0,2"}),
    ("explore", {"scenario": "wine", "plane": "lda", "estimator": "network"}),
    ("explore", {"scenario": "own", "x": "c", "y": "a", "maps": "rescaled_error,predicted"}),
    ("compare", {"scenario": "iris", "a": "forest", "b.scale": 0.5, "c": "gaussian", "by": "jsd"}),
    ("explore", {"estimator": "knn", "slider": "k", "k": 4, "n": 45}),
    ("explore", {"estimator": "gaussian", "slider": "prior", "prior": 0.3}),
    (
        "explore",
        {"estimator": "adaptive-kde", "bandwidth": 1, "slider": "adaptive", "regions": "1,3,1,3"},
    ),
    ("explore", {"estimator": "adaptive-kde", "width": "cv", "slider": "adaptive", "n": 30}),
    ("compare", {"a": "gaussian", "c.bandwidth": 2, "slider": "bandwidth", "n": 30}),
    ("explore", {"scenario": "xor", "slider": "noise", "noise": 0.1, "n": 45, "maps": "noise"}),
    (
        "compare",
        {"scenario": "new-class", "rows": 2, "a": "gaussian", "b": "logistic"}
        | {"slider": "noise", "noise": 0.1, "draws": 2, "seed": 4},
    ),
    ("calibrate", {"scenario": "moons", "estimator": "gaussian", "noise": 0.2}),
    ("reject", {"scenario": "moons", "new.share": 0.05, "train": 200, "noise": 0.1}),
    ("reject", {"scenario": "cross", "new.share": 0.05, "train": 400, "beta": 2}),
    ("explore", {"scenario": "xor", "slider": "shift", "shift": 0.25, "maps": "noise,jsd"}),
    ("compare", {"rows": 2, "a": "gaussian", "b": "logistic", "slider": "noise", "shift": 0.5}),
    ("reject", {"slider": "shift", "shift": 0.3, "train": 200, "against": "none", "hide": 2}),
    ("reject", {"scenario": "wine", "hide": 3, "against": "logistic", "covariance": "auto"}),
]


def uploaded_table(folder, name="mine.csv", **corrections):
    rng, labels = np.random.default_rng(0), np.arange(60) % 2
    table = pd.DataFrame(rng.normal(size=(60, 3)) + labels[:, None], columns=list("abc"))
    table.assign(kind=labels).to_csv(folder / name, index=False)
    return Upload(name, (folder / name).read_bytes()).read(corrections).own


def exported(page, options, suffix):
    run = Runner()
    files = (export for export in exports_of(VIEWS[page]) if export.name.endswith(suffix))
    return {export.name: export.content(options, run) for export in files}


@pytest.mark.slow
@pytest.mark.parametrize(("page", "settings"), PAGES)
def test_the_script_gives_the_pages_numbers(page, settings, tmp_path, monkeypatch):
    label = {"table.label": "a"} if page == "regress" else {}
    own = [uploaded_table(tmp_path, **label)] if settings.get("scenario") == "own" else []
    query = Query(settings | {"members": 3} | (own[0].choice if own else {}), own)
    options = VIEWS[page].settings.read(query)
    (script,) = exported(page, options, ".py").values()
    (tmp_path / "script.py").write_text(script)
    monkeypatch.chdir(tmp_path)
    runpy.run_path("script.py")
    tables = exported(page, options, ".csv")
    assert set(tables) == {path.name for path in tmp_path.glob("*.csv")} - {"mine.csv"}
    for name, text in tables.items():
        expected = pd.read_csv(io.StringIO(text))
        pd.testing.assert_frame_equal(pd.read_csv(name), expected, rtol=1e-9, atol=1e-12)
    assert query.problems == []


@pytest.mark.parametrize(
    ("page", "name"), [("explore", "sizes"), ("reject", "rejection"), ("calibrate", "calibration")]
)
def test_a_script_overwrites_nothing_and_prints_in_any_encoding(page, name, tmp_path, monkeypatch):
    own = uploaded_table(tmp_path, f"{name}.csv")
    query = Query({"members": 2, "estimator": "gaussian"} | own.choice, [own])
    (script,) = exported(page, VIEWS[page].settings.read(query), ".py").values()
    (tmp_path / "maps.csv").write_text("mine")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    monkeypatch.chdir(tmp_path)
    stdout = io.TextIOWrapper(printed := io.BytesIO(), "cp1252", write_through=True)
    monkeypatch.setattr(sys, "stdout", stdout)
    exec(script, {})
    assert {path: path.read_bytes() for path in before} == before
    assert len(pd.read_csv(f"{name}-2.csv")) > 1
    assert f"Wrote {name}-2.csv".encode() in printed.getvalue()
    assert (b"\\u03b1" in printed.getvalue()) == (page == "reject")


def test_names_stay_text_in_csv_html_and_script():
    labels = np.resize(["=1+1", "</script><img src=x>"], 40)
    X = np.random.default_rng(0).normal(size=(40, 2))
    table = Dataset(X, labels, feature_names=["</script>", "$content"], title="<b>$styles")
    options = opened(ExploreSettings, {"members": 3, "estimator": "kde"}, table)
    cells = pd.read_csv(io.StringIO(exported("explore", options, "maps.csv")["maps.csv"]))
    assert set(cells["predicted"]) == {"'=1+1", "</script><img src=x>"}
    html = exported("explore", options, ".html")["explore.html"]
    assert html.count("</script>") == 3
    assert "<img" not in html
    assert "<h1>&lt;b&gt;$styles: Fixed KDE</h1>" in html


@pytest.mark.slow
def test_the_offline_viewer_of_one_estimator_is_under_ten_megabytes():
    html = exported("explore", opened(ExploreSettings), ".html")["explore.html"]
    assert len(html.encode()) < 10_000_000


def test_exploring_exports_the_numbers_that_it_shows():
    settings, run = opened(ExploreSettings, {"estimator": "gaussian", "members": 3}), Runner()
    cells = pd.read_csv(io.StringIO(exported("explore", settings, "maps.csv")["maps.csv"]))
    shown = run(settings.sweep.fields(settings.n, settings.grid)).values
    assert cells["jsd"].to_numpy() == pytest.approx(shown["jsd"].ravel(), abs=1e-12)
    assert cells["predicted"].tolist() == ["ABC"[int(k)] for k in shown["predicted"].ravel()]
