"""One map: its colors, and the points and lines over them. The looks are those of the viewer."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Colormap, LinearSegmentedColormap
from matplotlib.markers import MarkerStyle
from matplotlib.patheffects import Normal, Stroke
from PIL import Image
from scipy.ndimage import gaussian_filter

from uncertainty.arrays import Floats
from uncertainty.figures.plots.scales import position
from uncertainty.figures.printing.paper import color_of
from uncertainty.figures.printing.stills import MapGrid, ModelMaps, Payload
from uncertainty.figures.scene.packing import unpack_positions, unpack_values
from uncertainty.figures.scene.types import ColorBar, Layer, Mark
from uncertainty.measures.declaration import Scale

DARK, GRAY = "#14141c", "#9a9aa4"
MARKERS = {
    "circle": "o",
    "triangle-up": "^",
    "triangle-down": "v",
    "square": "s",
    "diamond": "D",
    "cross": "P",
    "x": "X",
}
# Color, opacity and width in pixels. All but the first, faint ones have a halo.
LINES = {
    "boundaries": ("#ffffff", 0.4, 0.8),
    "counts": ("#8fd6ff", 0.9, 1),
    "truth": ("#ff4fd8", 1, 1.6),
    "boundary": ("#ffffff", 1, 1.2),
}
_CLASS_STRENGTH, _STRIPES = 0.5, 64
_FINER = 5  # Pixels along a cell. It is odd, so that one of them lies at the cell's center.
_SPECK_RADIUS = 1.1
_MOST_SHAPES = 2000  # More points than this become a picture, so that a PDF stays quick to show.


def colormap_of(bar: ColorBar) -> Colormap:
    return LinearSegmentedColormap.from_list("bar", list(map(color_of, bar.colors)))


def haloed(color: str, opacity: float, width: float, px: float) -> dict[str, Any]:
    halo = [Stroke(linewidth=(width + 1.2) * px, foreground=DARK, alpha=0.6), Normal()]
    return {"color": color, "alpha": opacity, "linewidth": width * px, "path_effects": halo}


def paint_field(axes: Axes, payload: Payload, layer: Layer, classes: Sequence[Mark]) -> None:
    values, (left, right, bottom, top) = (
        unpack_values(payload["values"]).reshape(payload["shape"]),
        payload["extent"],
    )
    if bar := layer.bar:
        image = colormap_of(bar)(
            position(Scale(bar.low, bar.high, bar.warp), values, bar.decades), bytes=True
        )
    else:
        image = _regions(values, payload.get("sets"), classes)
    # A value belongs to the center of its cell.
    dy, dx = np.array([top - bottom, right - left]) / (np.array(values.shape) - 1) / 2
    extent = left - dx, right + dx, bottom - dy, top + dy
    axes.imshow(image, extent=extent, origin="lower", aspect="auto", interpolation="bilinear")


def _regions(values: Floats, sets: Sequence[Sequence[int]] | None, classes: Sequence[Mark]) -> Any:
    """A class's tint, stripes for several, and white for none."""
    tints = 1 - _CLASS_STRENGTH * (1 - np.array([color_of(mark.color)[:3] for mark in classes]))
    fine = without_stairs(values)
    image = np.full((*fine.shape, 3), 255, np.uint8)
    rows, columns = np.indices(fine.shape)
    stripe = ((columns - rows) * _STRIPES / (2**0.5 * len(fine)) // 1).astype(int)
    for value in np.unique(values).astype(int):
        if held := sets[value] if sets else [value]:
            inside = fine == value
            image[inside] = np.rint(255 * tints[list(held)])[stripe[inside] % len(held)]
    return image


def without_stairs(values: Floats) -> Floats:
    """A finer map of classes with even borders, in which every computed point keeps its class."""
    rows, columns = (_FINER * cells for cells in values.shape)
    fine, best = np.zeros((rows, columns)), np.zeros((rows, columns), np.float32)
    for value in np.unique(values):
        inside = values == value
        share = gaussian_filter(inside.astype(np.float32), 1)
        share = np.where(inside, share.clip(min=0.51), share.clip(max=0.49))
        finer = np.asarray(
            Image.fromarray(share).resize((columns, rows), Image.Resampling.BILINEAR)
        )
        fine[finer > best] = value
        best = np.maximum(best, finer)
    return fine


def paint_overlays(axes: Axes, grid: MapGrid, model: ModelMaps, size: float, px: float) -> None:
    """On a map whose side is ``size``."""
    points = model.overlays.get("points", {})
    if "behind" in points:
        x, y = unpack_positions(points["behind"]).T
        side = px * np.clip(1.6 * _fitting(size / px, len(x)), 1, 3)
        is_many = len(x) > _MOST_SHAPES
        axes.scatter(x, y, side**2, GRAY, marker="s", alpha=0.85, linewidths=0, rasterized=is_many)
    if "positions" in points:
        _paint_points(axes, points, grid, size, px)
    for name, style in LINES.items():
        look = haloed(*style, px)
        if name == "boundaries":
            del look["path_effects"]
        for line in model.overlays.get(name, {}).get("lines", ()):
            axes.plot(*unpack_positions(line).T, **look)
    for left, right, bottom, top in np.reshape(grid.regions, (-1, 4)):
        corners = [left, right, right, left, left], [bottom, bottom, top, top, bottom]
        axes.plot(*corners, dashes=(4, 2.5), **haloed("white", 1, 1.2, px))
    for marker, across in (("o", 10), ("+", 22)) if grid.probe else ():
        look = {"markersize": across * px, "markeredgewidth": 1.5 * px, "fillstyle": "none"}
        axes.plot(*grid.probe, marker=marker, **haloed("white", 1, 1.5, px) | look)


def _fitting(pixels: float, count: int) -> float:
    """The more points, the smaller their radius, so that they never hide the map."""
    return float(0.11 * pixels / np.sqrt(count + 20))


def _paint_points(axes: Axes, points: Payload, grid: MapGrid, size: float, px: float) -> None:
    (x, y), (left, right, bottom, top) = unpack_positions(points["positions"]).T, grid.frame.extent
    inside = (left <= x) & (x <= right) & (bottom <= y) & (y <= top)
    codes = unpack_values(points["codes"]).astype(int)[inside]
    radius = max(points["leastRadius"], min(3.2, _fitting(size / px, len(codes))))
    look: dict[str, Any] = {"s": (2.2 * radius * px) ** 2, "linewidths": radius * px / 3.5}
    if radius < _SPECK_RADIUS:
        side = max(0.8, 2 * radius) * px
        look = {"s": side**2, "linewidths": 0, "alpha": min(0.9, 0.25 + radius)}
    colors = np.array([color_of(mark.color) for mark in grid.marks])[codes]
    dots = axes.scatter(x[inside], y[inside], c=colors, edgecolors=DARK, **look)
    # One collection, so that no class lies on top of all others.
    styles = [MarkerStyle(MARKERS[mark.shape]) for mark in grid.marks]
    shapes = [style.get_path().transformed(style.get_transform()) for style in styles]
    dots.set_paths([shapes[code] for code in codes])
    dots.set_rasterized(len(codes) > _MOST_SHAPES)
