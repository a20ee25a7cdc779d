"""The Data page's settings, and a scenario's truth for its editor."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from uncertainty.data import Component, Scenario
from uncertainty.data.grid import Grid
from uncertainty.data.scenarios.components import Part
from uncertainty.figures.jobs import Job
from uncertainty.figures.scene.layers import TRUTH_LAYERS, layers_for
from uncertainty.figures.scene.packing import pack_points, pack_positions
from uncertainty.figures.scene.payloads import Lines, Points
from uncertainty.figures.scene.style import class_marks
from uncertainty.figures.scene.types import Axis, Row, Scene, Steps
from uncertainty.figures.settings.page import parameter
from uncertainty.figures.settings.sources import SourceSettings
from uncertainty.figures.views.sweep.maps import field_payload
from uncertainty.figures.views.sweep.outlines import contours
from uncertainty.figures.views.sweep.results import map_truth
from uncertainty.figures.views.sweep.settings import SweepSettings
from uncertainty.settings import Choice

SIZES = (30, 100, 250, 500, 1000, 2000)
OUTLINE_DEVIATIONS = 2
BRING = Choice(
    "bring",
    "Bring your own",
    "A table holds real examples; a scenario is made up, so its truth is known.",
    "table",
    {"table": "Table", "scenario": "Scenario"},
    compact=True,
    is_always_linked=True,
)


@dataclass(frozen=True)
class DataSettings(SourceSettings):
    """Whether a table or the editor is shown, and the source that the other pages get."""

    task = None

    bring: str = parameter(BRING)


@dataclass(frozen=True)
class PreviewSettings(SweepSettings):
    """What the user has chosen inside the editor's viewer."""

    @property
    def sizes(self) -> Sequence[int]:
        return SIZES


def sample_payload(scenario: Scenario, n: int, grid: Grid) -> Points:
    """Test points, so that a test-only class shows too."""
    X, y = scenario.sample_test(n)
    codes = {name: code for code, name in enumerate(scenario.classes.tolist())}
    return pack_points(X, [codes.get(name, len(codes)) for name in y.tolist()], grid)


def outline_payload(component: Part, grid: Grid) -> Lines:
    """A curve is drawn too, since a thin one's outline may slip between the cells."""
    if not isinstance(component, Component):
        curve = component.at(np.linspace(0, 1, 1000))
        distances = KDTree(curve).query(grid.points)[0]
        outline = contours(distances, grid, [OUTLINE_DEVIATIONS * component.spread])
        return {"lines": [pack_positions(np.concatenate([outline, curve]), grid)]}
    angles = np.linspace(0, 2 * np.pi, 100)
    circle = OUTLINE_DEVIATIONS * np.array([np.cos(angles), np.sin(angles)])
    ellipse = (np.linalg.cholesky(component.covariance) @ circle).T + component.mean
    return {"lines": [pack_positions(ellipse, grid)]}


def preview_scene(view: PreviewSettings, chosen: Part) -> Scene:
    """The true classes and entropy, a sample, and the chosen component's outline."""
    scenario = view.source.truth
    assert scenario
    layers = layers_for(len(scenario.classes), has_truth=True)
    truth = Job(map_truth, scenario, view.grid)
    names = [*scenario.classes.tolist(), *(g.name for g in [scenario.unseen] if g)]
    fields = {layer: Job(field_payload, truth, layer) for layer in TRUTH_LAYERS}
    points = Steps(Job(sample_payload, scenario, n, view.grid) for n in SIZES)
    return Scene(
        Axis("n", "Points", "N", SIZES),
        view.view_state(view.n),
        frame=view.frame,
        classes=class_marks(names),
        marks=class_marks(names),
        layers={layer: layers[layer] for layer in TRUTH_LAYERS},
        overlays={"points": "Points", "boundary": "Chosen component"},
        rows=[Row(fields, {"points": points, "boundary": Job(outline_payload, chosen, view.grid)})],
    )
