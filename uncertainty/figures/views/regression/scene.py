"""The scene about regression: the members' curves, and the three parts of their error."""

from dataclasses import dataclass

import numpy as np

from uncertainty.arrays import Floats
from uncertainty.figures.jobs import Job
from uncertainty.figures.scene.packing import rounded
from uncertainty.figures.scene.payloads import Curve, Curves
from uncertainty.figures.scene.style import (
    INK,
    KIND_COLORS,
    MUTED,
    ROW_COLORS,
    line,
    titled,
    translucent,
)
from uncertainty.figures.scene.types import Axis, Chart, Plotly, Scene, Series, Steps, ViewState
from uncertainty.figures.settings.page import PageSettings, optional, parameter
from uncertainty.figures.views.regression import fits
from uncertainty.figures.views.regression.fits import GAP, STRETCHES, WIDTH, XS, Members
from uncertainty.figures.views.settings import HIDDEN
from uncertainty.figures.views.sweep.jobs import SEED
from uncertainty.settings import Choice, Count

SIZES = (30, 45, 65, 100, 150, 250, 500, 1000)
SIZE = Count("n", "Training size", "Points per member.", SIZES[0], SIZES[0], SIZES[-1])
MODEL = Choice(
    "model",
    "Model",
    "A polynomial member is fitted to points of its own; "
    "a Gaussian process's members are curves that all suit the same points.",
    "polynomial",
    {"polynomial": "Polynomial", "gaussian-process": "Gaussian process"},
)
DEGREE = Count("degree", "Degree", "1 is a straight line, and each more allows a bend.", 6, 1, 9)

PARTS = {
    "noise": ("Noise", KIND_COLORS["aleatoric"]),
    "squared_bias": ("Bias² (shared mistake)", ROW_COLORS[3]),
    "variance": ("Variance (disagreement)", KIND_COLORS["epistemic"]),
}
_NAMES = {"quiet": "Quiet points", "gap": "Gap", "noisy": "Noisy points"}


@dataclass(frozen=True)
class RegressionSettings(PageSettings):
    """Which curves are fitted, and to how many points."""

    model: str = parameter(MODEL)
    degree: int | None = optional(lambda self: self.model == MODEL.default and DEGREE)
    n: int = parameter(SIZE.on_slider(SIZES))
    seed: int = parameter(SEED)
    hidden: tuple[str, ...] = parameter(HIDDEN, scope="page")

    def members(self, n: int) -> Job[Members]:
        if self.degree is None:
            return Job(fits.process_draws, n, self.seed)
        return Job(fits.polynomials, self.degree, n, self.seed)


def _curve(x: Floats, y: Floats) -> Curve:
    return Curve(x=rounded(x), y=rounded(y))


def curves_payload(members: Members) -> Curves:
    """All members as one trace with breaks, and the error's parts as stacked outlines."""
    broken = np.pad(members.curves, ((0, 0), (0, 1)), constant_values=np.nan)
    payload = {
        "points": _curve(members.x, members.y),
        "members": _curve(np.tile(np.append(XS, np.nan), len(broken)), broken.ravel()),
        "truth": _curve(XS, fits.true_curve(XS)),
    }
    floor = np.zeros(len(XS))
    for id_, part in members.parts.items():
        payload[id_] = _curve(np.append(XS, XS[::-1]), np.append(floor + part, floor[::-1]))
        floor = floor + part
    return payload


def _stretches() -> Plotly:
    """The gap's edges, and each stretch's name above it."""
    edge = {"type": "line", "yref": "paper", "y0": 0, "y1": 1}
    name = {"yref": "paper", "y": 1, "yanchor": "bottom", "showarrow": False}
    return {
        "shapes": [edge | {"x0": x, "x1": x, "line": {"color": MUTED, "width": 1}} for x in GAP],
        "annotations": [
            name | {"x": float(XS[places].mean()), "text": _NAMES[id_]}
            for id_, places in STRETCHES.items()
        ],
        "margin": {"l": 8, "r": 10, "t": 26, "b": 8},
    }


def regression_scene(settings: RegressionSettings) -> Scene:
    payloads = Steps(Job(curves_payload, settings.members(n)) for n in SIZES)
    dots = {"color": KIND_COLORS["aleatoric"], "size": 6, "opacity": 0.7}
    thin = {"color": translucent(KIND_COLORS["epistemic"], 0.7), "width": 1, "dash": "solid"}
    curves = {
        "points": {"name": "One member's points", "mode": "markers", "marker": dots},
        "members": {"name": "Members", "mode": "lines", "line": thin},
        "truth": line("True curve", INK),
    }
    bands = {
        id_: line(name, color) | {"mode": "none", "fill": "toself", "fillcolor": color}
        for id_, (name, color) in PARTS.items()
    }

    def chart(id_: str, title: str, styles: dict[str, Plotly], y: Plotly) -> Chart:
        series = [Series(one | {"hoverinfo": "skip"}, payloads, k) for k, one in styles.items()]
        x = titled("x", range=[0, WIDTH], showgrid=False)
        return Chart(id_, title, series, x, y, layout=_stretches())

    # One range for all models and sizes, so that the noise is seen to stay.
    errors = titled("Squared error", range=[0, 3.2])
    kind = f"Polynomials of degree {settings.degree}" if settings.degree else "A Gaussian process"
    return Scene(
        Axis(SIZE.id, SIZE.title, "N", SIZES),
        ViewState(settings.n, settings.hidden),
        charts=[
            chart("curves", kind, curves, titled("y", range=[-3, 3])),
            chart("error", "The error, and its three parts", bands, errors),
        ],
        shape="charts",
    )
