"""A user's file puts a classifier and a measure everywhere, and its faults stay its own."""

import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import KNeighborsClassifier

import uncertainty as um
from tests.release.test_commands import parser_of
from tests.support import assert_close, opened
from tests.tables import blobs
from uncertainty import plugins
from uncertainty.app.workers.evaluation import Task
from uncertainty.app.workers.workers import ProcessWorker, ThreadWorker
from uncertainty.cli import COMMANDS, main
from uncertainty.figures.exports.scripts import script_text
from uncertainty.figures.jobs import Runner
from uncertainty.figures.views.registry import VIEWS
from uncertainty.models.catalog import CATALOGS
from uncertainty.registering import RESERVED
from uncertainty.settings import Query

PLUGIN = """\
import numpy as np
import uncertainty as um
from sklearn.naive_bayes import GaussianNB

class Flattened(GaussianNB):
    def __init__(self, alpha=0.5, start="data", priors=None, var_smoothing=1e-9):
        super().__init__(priors=priors, var_smoothing=var_smoothing)
        self.alpha, self.start = alpha, start

    def predict_proba(self, X):
        p = super().predict_proba(X)
        return (1 - self.alpha) * p + self.alpha / p.shape[1]

um.register_estimator("flat", Flattened, settings={"alpha": [0, 1], "start": ["data", None]})
um.register_measure("spread", lambda p: np.ptp(p, axis=0).max(axis=1), kind="epistemic")
"""
LINK = {"scenario": "two-blobs", "members": 2, "a": "flat", "b": "gaussian", "rows": 2}


@pytest.fixture(autouse=True)
def file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(PLUGIN)
    return Path("mine.py")


def outcomes(worker, link=LINK):
    """Each row's total entropy at the first cell, or why there is none."""
    settings = opened(VIEWS["compare"].settings, link)
    jobs = [one.fields(100, um.Grid((-5, -4), (0, 1), (2, 2))) for one in settings.sweeps]
    done = [worker.run(Task([job]), lambda: True)[job.key] for job in jobs]
    return [one.error or one.value.values["total_entropy"][0, 0] for one in done]


@pytest.mark.parametrize("page", ["explore", "compare", "reject", "calibrate"])
def test_every_page_offers_them(file, page):
    plugins.load([file])
    link = LINK | {"estimator": "flat", "maps": "spread", "by": "spread", "against": "flat"}
    settings = opened(VIEWS[page].settings, link | {"curves": "spread", "flat-alpha": 0.25})
    assert "flat" in settings.to_query().values()
    assert VIEWS[page].scene(settings).jobs


def test_its_setting_goes_on_the_slider_and_the_script_repeats_the_page(file):
    plugins.load([file])
    link = {"scenario": "two-blobs", "estimator": "flat", "members": 2, "maps": "spread"}
    view = VIEWS["explore"]
    settings = opened(view.settings, link | {"slider": "flat-alpha", "start": "None"})
    assert settings.axis.values == [0, 0.5, 1]
    assert settings.model.build(settings.source).start is None
    assert 0.9 < settings.layers["spread"].bar.high <= 1
    page = view.tables[0].make(settings, Runner())
    Path("explore.py").write_text(script_text(settings, view.program(settings)), encoding="utf-8")
    plugins.use(())
    runpy.run_path("explore.py")
    assert_close(pd.read_csv("maps.csv")["spread"], page["spread"], 1e-12)


def test_the_scorecard_judges_the_measure_as_the_library_does(file):
    plugins.load([file])
    view, run = VIEWS["compare"], Runner()
    settings = opened(view.settings, LINK | {"n": 30})
    card = view.tables[-1].make(settings, run).iloc[0]
    expected = um.scorecard(run(settings.sweeps[0].ensembles[30])).loc["spread"]
    for name in ("aurc", "unfamiliar_auroc", "truth_correlation"):
        assert card[f"{name}.spread"] == pytest.approx(expected[name])


def test_a_command_takes_them_and_their_settings(file):
    blobs(60).to_csv("t.csv", index=False)
    flags = "--estimator flat --flat-alpha 1 --measures spread --members 2"
    assert main(f"score t.csv t.csv --out s.csv --plugin {file} {flags}".split()) == 0
    assert pd.read_csv("s.csv")[
        ["probability_ill", "spread"]
    ].drop_duplicates().values.tolist() == [[0.5, 0]]


@pytest.mark.slow
def test_a_worker_gets_the_file_and_every_edit_of_it_or_of_its_helper(file):
    file.write_text(
        PLUGIN.replace("alpha=0.5", "alpha=USUAL").replace(
            "import numpy", "from usual import USUAL\nimport numpy"
        )
    )
    Path("usual.py").write_text("USUAL = 1.0")
    plugins.load([file])
    worker = ProcessWorker(10**7, 2e9)
    try:
        assert outcomes(worker)[0] == pytest.approx(1)
        file.write_text(file.read_text().replace("self.alpha / p.shape[1]", "self.alpha * p"))
        plugins.refresh()
        assert outcomes(worker)[0] < 0.1
        Path("usual.py").write_text("USUAL = 0.3")
        plugins.refresh()
        assert um.ESTIMATORS["flat"].settings[0].default == 0.3
    finally:
        worker.close()


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (
            "self.alpha, self.start = alpha, start",
            "1 / 0",
            "mine.py, line 8 (1 / 0): ZeroDivisionError",
        ),
        (
            "p = super().predict_proba(X)",
            "p = int('x')",
            "mine.py, line 11 (p = int('x')): ValueError",
        ),
    ],
)
def test_a_fault_shows_with_its_line_and_leaves_the_other_row(file, old, new, words, capsys):
    file.write_text(PLUGIN.replace(old, new))
    plugins.load([file])
    own, other = outcomes(ThreadWorker(10**7))
    assert own.startswith(words)
    assert other < 0.1
    assert main(f"maps moons --out m.csv --plugin {file} --estimator flat --members 2".split()) == 2
    assert words in capsys.readouterr().err


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        ("def f(:", "SyntaxError"),
        ("exit()", "SystemExit"),
        ("um.register_estimator('kde', Flattened)", "InputError"),
    ],
)
def test_a_file_that_stops_keeps_what_it_had_and_is_run_again_once_mended(file, line, kind, capsys):
    file.write_text(PLUGIN + line.replace("exit()", "raise SystemExit"))
    assert main(["inspect", "t.csv", "--plugin", str(file)]) == 2
    said = capsys.readouterr().err
    assert "mine.py, line 16" in said
    assert kind in said
    assert ("flat" in um.ESTIMATORS) == (kind != "SyntaxError")
    file.write_text(PLUGIN.replace('"flat"', '"level"'))
    plugins.refresh()
    assert (plugins.loaded().problems, "flat" in um.ESTIMATORS, "level" in um.ESTIMATORS) == (
        (),
        False,
        True,
    )


def test_a_link_cannot_name_a_file(file):
    query = Query({"plugin": file, "estimator": "flat"})
    VIEWS["explore"].settings.read(query)
    assert "plugin" not in query.names
    assert "flat" not in um.ESTIMATORS


@pytest.mark.parametrize(
    ("function", "words"), [(np.mean, r"shape \(\)"), (lambda p: p[0, :, 0] * np.nan, "NaN")]
)
def test_a_measure_must_give_a_number_for_each_point(function, words):
    um.register_measure("odd", function, kind="total")
    with pytest.raises(um.InputError, match=words):
        um.fit_ensemble(um.load_scenario("moons"), um.GaussianClassifier(), n_members=2).maps()[
            "odd"
        ]


def test_the_registries_are_read_only_and_slips_are_refused():
    with pytest.raises(TypeError):
        um.ESTIMATORS["mine"] = None
    with pytest.raises(um.InputError, match="an argument of that name"):
        um.register_estimator("near", KNeighborsClassifier, settings={"k": [1, 2]})
    with pytest.raises(um.InputError, match="a class or a function"):
        um.register_estimator("near", KNeighborsClassifier())
    with pytest.raises(um.InputError, match="kind must be one of"):
        um.register_measure("odd", np.mean, kind="odd")


def test_no_setting_can_take_the_name_of_a_parameter_or_a_flag():
    names = {
        flag.lstrip("-")
        for one in COMMANDS
        if one in ("maps", "score", "benchmark")
        for flag in parser_of(one)._option_string_actions
    }
    for view in VIEWS.values():
        for query in (Query({}), Query({"scenario": "iris"})):
            view.settings.read(query)
            names |= query.names if view.title else set()
    of_models = {
        one.id for own in CATALOGS.values() for kind in own.values() for one in kind.settings
    }
    assert {name for name in names if name.isidentifier()} - of_models - {"h"} <= RESERVED
