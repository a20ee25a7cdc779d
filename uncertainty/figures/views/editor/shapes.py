"""A component as the numbers that a person edits."""

from dataclasses import replace
from math import sqrt

import numpy as np

from uncertainty.data import Arc, Component, Polyline
from uncertainty.data.scenarios.components import Part
from uncertainty.errors import InputError
from uncertainty.settings import as_text

KINDS: dict[type[Part], str] = {Component: "component", Arc: "arc", Polyline: "path"}


def tidy(number: float, digits: int = 12) -> float:
    """Without the last digits that arithmetic leaves, as in 0.1 + 0.2."""
    return float(f"{number:.{digits}g}")


def shape_of(component: Part) -> dict[str, float]:
    """A path's center is that of the box around it. A count of 0 stands for an automatic one."""
    if isinstance(component, Component):
        (x, y), ((xx, xy), (_, yy)) = component.mean, component.covariance
        correlation = xy / sqrt(xx * yy) if xx * yy else 0.0
        own = {"sd_x": sqrt(xx), "sd_y": sqrt(yy), "correlation": correlation}
    else:
        own = {"spread": component.spread, "count": component.count or 0}
        if isinstance(component, Arc):
            x, y = component.center
            names = "start_radius", "end_radius", "start_angle", "end_angle"
            own = dict(zip(names, (*component.radii, *component.angles), strict=True)) | own
        else:
            x, y = (tidy((min(one) + max(one)) / 2) for one in zip(*component.through, strict=True))
    return {"x": x, "y": y, "weight": component.weight, **own}


def moved(component: Part, x: float, y: float) -> Part:
    """``component`` with its center at (x, y)."""
    if isinstance(component, Component):
        return replace(component, mean=(x, y))
    if isinstance(component, Arc):
        return replace(component, center=(x, y))
    shape = shape_of(component)
    corners = component.shifted(x - shape["x"], y - shape["y"]).through
    return replace(component, through=tuple((tidy(x), tidy(y)) for x, y in corners))


def reshaped(component: Part, name: str, value: float) -> Part:
    """``component`` with one of `shape_of`'s numbers changed, and the others untouched."""
    shape = shape_of(component) | {name: value}
    if name == "weight":
        return replace(component, weight=value)
    if name in ("x", "y"):
        return moved(component, shape["x"], shape["y"])
    if name in ("sd_x", "sd_y", "spread") and value <= 0:
        raise InputError("A spread must be above 0.")
    if isinstance(component, Component):
        sd_x, sd_y = shape["sd_x"], shape["sd_y"]
        xx, xy, yy = map(tidy, (sd_x * sd_x, shape["correlation"] * sd_x * sd_y, sd_y * sd_y))
        return replace(component, covariance=((xx, xy), (xy, yy)))
    if shape["count"] % 1:
        raise InputError("The number of Gaussians must be whole, or 0 for as many as it takes.")
    curve = replace(component, spread=shape["spread"], count=int(shape["count"]) or None)
    if isinstance(curve, Polyline):
        return curve
    start, end = shape["start_radius"], shape["end_radius"]
    angles = shape["start_angle"], shape["end_angle"]
    return replace(curve, radius=start if start == end else (start, end), angles=angles)


def corners_text(path: Polyline) -> str:
    return "; ".join(f"{as_text(x)}, {as_text(y)}" for x, y in path.through)


def with_corners(path: Polyline, text: str) -> Polyline:
    """``text`` is in the form of `corners_text`."""
    pairs = [pair.split(",") for pair in text.replace("−", "-").split(";") if pair.strip()]
    try:
        corners = tuple((float(x), float(y)) for x, y in pairs)
    except ValueError:
        corners = ()
    if len(corners) < 2 or not np.isfinite(corners).all():
        raise InputError("A path needs two corners or more, written as in 0, 0; 2.5, -1; 4, 0.")
    return replace(path, through=corners)
