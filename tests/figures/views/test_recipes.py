"""The examples in the architecture's recipes work as they stand."""

import json
import re
import sys
from types import ModuleType

from tests.support import opened
from uncertainty import fit_ensemble, load_scenario
from uncertainty.figures.jobs import Runner
from uncertainty.figures.locations import SITE
from uncertainty.figures.scene.types import as_json
from uncertainty.measures import catalog

GUIDE = (SITE / "docs" / "architecture.md").read_text(encoding="utf-8")
ESTIMATOR, MEASURE, VIEW, _ = re.findall(r"```python\n(.*?)```", GUIDE, re.DOTALL)


def module_of(code, monkeypatch):
    monkeypatch.setitem(sys.modules, "recipe", module := ModuleType("recipe"))
    exec(code, vars(module))
    return module


def test_the_estimator_and_the_measure(monkeypatch):
    (estimator,) = module_of(ESTIMATOR, monkeypatch).DECLARED
    measure, blobs = eval(MEASURE, vars(catalog).copy()), load_scenario("two-blobs")
    monkeypatch.setitem(catalog.MEASURES, measure.id, measure)
    ensemble = fit_ensemble(blobs, estimator.build({"smoothing": 0.01}, blobs), n_members=3)
    on_boundary, inside = ensemble.scores([[0, 0], [3, 0]])[measure.id]
    assert inside < 0.01 < 0.4 < on_boundary


def test_the_page(monkeypatch):
    view, run = module_of(VIEW, monkeypatch).DOUBT, Runner()

    def share(cutoff):
        link = {"estimator": "gaussian", "members": 2, "cutoff": cutoff}
        scene = view.scene(opened(view.settings, link))
        (series,) = scene.charts[0].series
        assert series.payloads[0].key in json.dumps(as_json(scene))
        return run(series.payloads[0])[series.pick]

    assert 0 < share(1.0) < share(0.1) < 1
