"""The colors and shapes of classes and of kinds of uncertainty, in plots and in the viewer."""

import colorsys
from collections import Counter
from collections.abc import Sequence

from uncertainty.measures.catalog import MEASURES

_CLASS_COLORS = (
    *("#56b4e9", "#ff7f50", "#5fd38d", "#e78ad3", "#f0e442", "#9d8cff"),
    *("#d62b39", "#0a62b8", "#a9713a", "#c9c9c9", "#0b7f6a", "#7d2a8c"),
)
_SHAPES = ("circle", "triangle-up", "square", "diamond", "triangle-down", "cross", "x")
_DASHES = ("solid", "dash", "dashdot", "longdash")
KIND_COLORS = {
    "aleatoric": "#e8590c",
    "epistemic": "#17a085",
    "total": "#b04fd0",
    "distributional": "#3987e5",
}


def class_color(position: int) -> str:
    """Twelve picked colors, then hues at the golden angle."""
    if position < len(_CLASS_COLORS):
        return _CLASS_COLORS[position]
    channels = colorsys.hls_to_rgb(position * 0.381966 % 1, 0.4 + 0.15 * (position % 3), 0.7)
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in channels)


def class_shape(position: int) -> str:
    return _SHAPES[position % len(_SHAPES)]


def measure_strokes(ids: Sequence[str]) -> dict[str, tuple[str, str, str]]:
    """Each measure's title, its kind's color, and a dash that tells it from others of that kind."""
    strokes, seen = {}, Counter[str]()
    for measure in map(MEASURES.__getitem__, ids):
        dash = _DASHES[seen[measure.kind] % len(_DASHES)]
        strokes[measure.id] = measure.title, KIND_COLORS[measure.kind], dash
        seen[measure.kind] += 1
    return strokes
