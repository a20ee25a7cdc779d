import io
import runpy

import numpy as np
import pandas as pd
import pytest

from uncertainty import Dataset, read_table
from uncertainty.figures.exports import EXPORTS
from uncertainty.studies.jobs import Runner
from uncertainty.studies.settings import Options, OwnSource
from uncertainty.studies.sources import adopt, in_plane, read_whole_source

PAGES = [
    ("calibrate", {"scenario": "cross", "estimator": "gaussian", "calibration": 50, "alpha": 0.2}),
    ("calibrate", {"scenario": "wine", "estimator": "kde"}),
    ("explore", {"n": 45, "seed": 3, "zoom": "-3,2,-1,4", "prior": 0.1, "wide": 1}),
    ("explore", {"estimator": "kde", "bandwidth": 0.4, "regions": "1,3,1,3,-5,-4,0,2"}),
    ("explore", {"scenario": "wine", "plane": "lda", "estimator": "network"}),
    ("explore", {"scenario": "own", "x": "c", "y": "a", "maps": "rescaled_error,predicted"}),
    ("compare", {"scenario": "iris", "a": "forest", "b.scale": 0.5, "c": "gaussian", "by": "jsd"}),
    ("reject", {"scenario": "cross", "new.share": 0.05, "train": 400, "beta": 2}),
    ("reject", {"scenario": "wine", "hide": 3, "against": "logistic", "covariance": "auto"}),
]


def adopt_table(options, folder):
    rng, labels = np.random.default_rng(0), np.arange(60) % 2
    table = pd.DataFrame(rng.normal(size=(60, 3)) + labels[:, None], columns=list("abc"))
    table.assign(kind=labels).to_csv(folder / "mine.csv", index=False)
    adopt(options, OwnSource(read_table(folder / "mine.csv"), "um.read_table('mine.csv')"))


def exported(page, options, suffix):
    source, run = read_whole_source(options), Runner()
    source = source if page == "reject" else in_plane(options, source)
    files = (export for export in EXPORTS[page] if export.name.endswith(suffix))
    return {export.name: export.content(options, source, run) for export in files}


@pytest.mark.parametrize(("page", "settings"), PAGES)
def test_the_script_gives_the_pages_numbers(page, settings, tmp_path, monkeypatch):
    options = Options(settings | {"members": 3})
    if settings.get("scenario") == "own":
        adopt_table(options, tmp_path)
    (script,) = exported(page, options, ".py").values()
    (tmp_path / "script.py").write_text(script)
    monkeypatch.chdir(tmp_path)
    runpy.run_path("script.py")
    tables = exported(page, options, ".csv")
    assert set(tables) == {path.name for path in tmp_path.glob("*.csv")} - {"mine.csv"}
    for name, text in tables.items():
        expected = pd.read_csv(io.StringIO(text))
        pd.testing.assert_frame_equal(pd.read_csv(name), expected, rtol=1e-9, atol=1e-12)
    assert options.problems == []


def test_names_stay_text_in_csv_html_and_script():
    labels = np.resize(["=1+1", "</script><img src=x>"], 40)
    X = np.random.default_rng(0).normal(size=(40, 2))
    table = Dataset(X, labels, feature_names=["</script>", "$content"], title="<b>$styles")
    options = Options({"members": 3, "estimator": "kde"})
    adopt(options, OwnSource(table, "None"))
    cells = pd.read_csv(io.StringIO(exported("explore", options, "maps.csv")["maps.csv"]))
    assert set(cells["predicted"]) == {"'=1+1", "</script><img src=x>"}
    html = exported("explore", options, ".html")["explore.html"]
    assert html.count("</script>") == 3
    assert "<img" not in html
    assert "<h1>&lt;b&gt;$styles: Fixed KDE</h1>" in html


def test_the_offline_viewer_of_one_estimator_is_under_ten_megabytes():
    html = exported("explore", Options(), ".html")["explore.html"]
    assert len(html.encode()) < 10_000_000
