"""The examples of the guide to extending work as they stand, each as one new file."""

import json
import re
import sys
from importlib import import_module

import numpy as np
import pytest

from tests.support import assert_close, opened
from uncertainty import fit_ensemble, load_scenario
from uncertainty.discovery import declared_in
from uncertainty.figures.jobs import Runner
from uncertainty.figures.locations import SITE
from uncertainty.figures.scene.types import as_json
from uncertainty.figures.views.explore.settings import ExploreSettings
from uncertainty.measures.catalog import MEASURES, known_measures
from uncertainty.models.catalog import ESTIMATORS, known_estimators

GUIDE = (SITE / "docs" / "extending.md").read_text(encoding="utf-8")
ESTIMATOR, POSTERIOR, MEASURE, VIEW, _ = re.findall(r"```python\n(.*?)```", GUIDE, re.DOTALL)
BLOBS = load_scenario("two-blobs")


@pytest.fixture
def add(tmp_path, monkeypatch):
    """Puts a file into a folder of the package, and gives that folder's name."""
    before = set(sys.modules)

    def add(folder, code):
        package = import_module(f"uncertainty.{folder}")
        (tmp_path / "recipe.py").write_text(code, encoding="utf-8")
        monkeypatch.setattr(package, "__path__", [*package.__path__, str(tmp_path)])
        return package.__name__

    yield add
    for name in set(sys.modules) - before:
        if name.endswith(".recipe"):
            del sys.modules[name]


def new_in(package, known):
    found = declared_in(package, type(next(iter(known.values()))))
    assert list(found)[:-1] == list(known)
    return found.popitem()[1]


def test_the_estimator(add):
    estimator = new_in(add("models", ESTIMATOR), ESTIMATORS)
    ensemble = fit_ensemble(BLOBS, estimator.build({"smoothing": 0.01}, BLOBS), n_members=3)
    assert ensemble.held_out().correct.mean() > 0.9


def test_the_model_with_its_own_posterior(add):
    estimator = new_in(add("models", POSTERIOR), ESTIMATORS)
    model = estimator.build({"reach": 10.0}, BLOBS)
    few, many = (fit_ensemble(BLOBS, model, n_train=n) for n in (30, 3000))
    assert estimator.resampling == few.draws.resampling == "posterior"
    assert 0 < many.held_out().means()["jsd"] < few.held_out().means()["jsd"] / 50
    points = np.array([[0.0, 0.0], [1.0, 2.0]])
    assert_close(model.fit(*many.sample).predict_proba(points), BLOBS.predict_proba(points), 0.03)


def test_the_measure(add, monkeypatch):
    measure = new_in(add("measures", MEASURE), MEASURES)
    monkeypatch.setitem(known_measures, measure.id, measure)
    ensemble = fit_ensemble(BLOBS, ESTIMATORS["logistic"].build({"ridge": 0.1}, BLOBS), n_members=3)
    on_boundary, inside = ensemble.scores([[0, 0], [3, 0]])[measure.id]
    assert inside < 0.01 < 0.4 < on_boundary


def test_an_id_cannot_be_declared_twice(add):
    with pytest.raises(ValueError, match="declares 'kde', which is taken"):
        new_in(add("models", ESTIMATOR.replace("naive-bayes", "kde")), ESTIMATORS)


def test_a_setting_cannot_take_the_id_of_a_pages_own(add, monkeypatch):
    estimator = new_in(add("models", ESTIMATOR.replace('"smoothing"', '"prior"')), ESTIMATORS)
    monkeypatch.setitem(known_estimators, estimator.id, estimator)
    with pytest.raises(ValueError, match="Two settings have the id 'prior'"):
        opened(ExploreSettings, {"estimator": estimator.id}).to_query()


def test_the_page(add):
    view, run = import_module(add("figures.views", VIEW) + ".recipe").DOUBT, Runner()

    def share(cutoff):
        link = {"estimator": "gaussian", "members": 2, "cutoff": cutoff}
        scene = view.scene(opened(view.settings, link))
        (series,) = scene.charts[0].series
        assert series.payloads[0].key in json.dumps(as_json(scene))
        return run(series.payloads[0])[series.pick]

    assert 0 < share(1.0) < share(0.1) < 1
