"""A scenario's truth, for its editor."""

import numpy as np

from uncertainty.data import Component, Scenario
from uncertainty.figures.layers import TRUTH_LAYERS, layers_for
from uncertainty.figures.packing import pack_points, pack_positions
from uncertainty.figures.scene import Scene, Steps, axis, nearest
from uncertainty.figures.style import Json, class_marks
from uncertainty.figures.sweep_maps import field_part
from uncertainty.figures.view import View, frame_layout
from uncertainty.grid import Grid
from uncertainty.studies.jobs import Job
from uncertainty.studies.settings import Options
from uncertainty.studies.steps import map_truth

SIZES = (30, 100, 250, 500, 1000, 2000)
OUTLINE_DEVIATIONS = 2


def sample_part(scenario: Scenario, n: int, grid: Grid) -> Json:
    """Test points, so that a test-only class shows too."""
    X, y = scenario.sample_test(n)
    codes = {name: code for code, name in enumerate(scenario.classes.tolist())}
    return pack_points(X, [codes.get(name, len(codes)) for name in y.tolist()], grid)


def outline_part(component: Component, grid: Grid) -> Json:
    """An ellipse around a component."""
    angles = np.linspace(0, 2 * np.pi, 100)
    circle = OUTLINE_DEVIATIONS * np.array([np.cos(angles), np.sin(angles)])
    ellipse = (np.linalg.cholesky(component.covariance) @ circle).T + component.mean
    return {"lines": [pack_positions(ellipse, grid)]}


def preview_scene(options: Options, scenario: Scenario, chosen: Component) -> Scene:
    """The true classes and entropy, a sample, and the chosen component's outline."""
    view = View.read(options, scenario)
    layers = layers_for(len(scenario.classes), has_truth=True)
    truth = Job(map_truth, scenario, view.grid)
    names = [*scenario.classes.tolist(), *(g.name for g in [scenario.unseen] if g)]
    row = {
        "fields": {layer: Job(field_part, truth, layer) for layer in TRUTH_LAYERS},
        "overlays": {
            "points": Steps(Job(sample_part, scenario, n, view.grid) for n in SIZES),
            "boundary": Job(outline_part, chosen, view.grid),
        },
    }
    return Scene(
        {
            "axis": axis("n", "Points", "N", SIZES),
            "view": view.state | {"n": nearest(SIZES, view.n)},
            "frame": frame_layout(scenario, view.window),
            "classes": class_marks(names),
            "marks": class_marks(names),
            "layers": {layer: layers[layer] for layer in TRUTH_LAYERS},
            "overlays": {"points": "Points", "boundary": "Chosen component"},
            "rows": [row],
            "charts": [],
            "texts": [],
        }
    )
