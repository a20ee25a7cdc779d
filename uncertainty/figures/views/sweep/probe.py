"""The members' probabilities at the probe: a strip, the simplex, or a strip per class.

The credal set, which holds every mixture of the members, is shaded around them.
"""

from collections.abc import Sequence

import numpy as np
from scipy.spatial import ConvexHull, QhullError

from uncertainty.arrays import Floats
from uncertainty.figures.jobs import Job
from uncertainty.figures.plots.scales import plot_text
from uncertainty.figures.scene.labels import plot_names
from uncertainty.figures.scene.packing import rounded
from uncertainty.figures.scene.payloads import Curve, Curves
from uncertainty.figures.scene.style import INK, MUTED, ROW_COLORS, titled, translucent
from uncertainty.figures.scene.types import Chart, Plotly, Series, Steps
from uncertainty.figures.views.sweep.jobs import Sweep
from uncertainty.figures.views.sweep.results import ProbeValues
from uncertainty.models.catalog import SLOTS

CORNERS = np.array([[0.0, 0.0], [1.0, 0.0], [0.5, 0.75**0.5]])
STRIP_HEIGHT = 0.5


def _placed(p: Floats, offsets: Floats) -> Curve:
    """Rows of probabilities as points. ``offsets`` spread them across a strip."""
    n_classes = p.shape[1]
    if n_classes == 3:
        x, y = (p @ CORNERS).T
    elif n_classes == 2:
        x, y = p[:, 1], offsets
    else:
        x, y = p.ravel(), (np.arange(n_classes) + offsets[:, None]).ravel()
    return {"x": rounded(x), "y": rounded(y)}


def _hull(p: Floats) -> Curve:
    """The outline on the simplex. Members on one line give a segment."""
    points = p @ CORNERS
    try:
        corners = ConvexHull(points).vertices
    except QhullError:
        along = points[:, np.ptp(points, axis=0).argmax()]
        corners = [along.argmin(), along.argmax()]
    x, y = points[[*corners, corners[0]]].T
    return {"x": rounded(x), "y": rounded(y)}


def _intervals(p: Floats, bottom: float, top: float) -> Curve:
    """A box on each strip, from the least probability to the greatest."""
    strips = p.T[1:] if p.shape[1] == 2 else p.T
    x, y = [], []
    for place, (low, high) in enumerate(zip(strips.min(axis=1), strips.max(axis=1), strict=True)):
        x += [low, high, high, low, low, np.nan]
        y += [place + side for side in (bottom, bottom, top, top, bottom, np.nan)]
    return {"x": rounded(x[:-1]), "y": rounded(y[:-1])}


def members_payload(reading: ProbeValues, row: int, n_rows: int) -> Curves:
    """Members, credal set and truth. Each row of a comparison has its own band of a strip."""
    p = reading.members
    bottom, top = ((n_rows - row - np.array([0.98, 0.02])) / n_rows - 0.5) * STRIP_HEIGHT
    payload = {
        "members": _placed(p, bottom + (top - bottom) * np.linspace(0.1, 0.9, len(p))),
        "credal": _hull(p) if p.shape[1] == 3 else _intervals(p, bottom, top),
    }
    if reading.truth is not None:
        payload["truth"] = _placed(reading.truth[None], np.zeros(1))
    return payload


def _axes(classes: Sequence[object]) -> tuple[Plotly, Plotly, Plotly]:
    names = plot_names(classes, {2: 22, 3: 13}.get(len(classes), 16))
    if len(names) == 3:
        hidden = {"visible": False}
        path = "M" + "L".join(f"{x},{y}" for x, y in CORNERS) + "Z"
        labels = [
            {"x": x, "y": y, "text": name, "showarrow": False, "yshift": 11 if y else -11}
            for name, (x, y) in zip(names, CORNERS.tolist(), strict=True)
        ]
        outline = {"type": "path", "path": path, "line": {"color": MUTED, "width": 1}}
        more = {"shapes": [outline | {"layer": "below"}], "annotations": labels}
        y = hidden | {"range": [-0.16, 1.02], "scaleanchor": "x"}
        return hidden | {"range": [-0.1, 1.1]}, y, more
    unit = {"range": [-0.04, 1.04], "dtick": 0.25}
    if len(names) == 2:
        y = {"visible": False, "range": [-0.5, 0.5]}
        return titled(f"Probability of {names[1]}", **unit), y, {}
    rows = {"tickvals": list(range(len(names))), "ticktext": names}
    return titled("Probability", **unit), rows | {"range": [len(names) - 0.5, -0.5]}, {}


def _credal_style(color: str, name: str, *, is_listed: bool) -> Plotly:
    return {
        "name": name,
        "showlegend": is_listed,
        "mode": "lines",
        "line": {"color": color, "width": 1, "simplify": False},
        "fill": "toself",
        "fillcolor": translucent(color, 0.18),
        "hoverinfo": "skip",
    }


def members_chart(
    sweeps: Sequence[Sweep], titles: Sequence[str], point: tuple[float, ...]
) -> Chart:
    """A dot per member and their credal set, in the row's color, and a star for the truth."""
    classes = sweeps[0].recipe.source.classes
    # With more classes, the strips show only the set's shadow on each axis.
    set_name = "Credal set" if len(classes) <= 3 else "Range of the credal set"
    sets, traces = [], []
    for row, (sweep, title) in enumerate(zip(sweeps, titles, strict=True)):
        payloads = Steps(
            Job(members_payload, sweep.reading(at, point), row, len(sweeps)) for at in sweep.stops
        )
        dots = {"color": ROW_COLORS[row], "size": 7, "opacity": 0.65}
        style = {"name": plot_text(title or "Models (members)"), "mode": "markers", "marker": dots}
        # In a comparison both go by their row, so that one click hides them.
        dots_id, set_id = [SLOTS[row].name] * 2 if title else ["members", "credal_set"]
        traces.append(Series(style | {"hoverinfo": "skip"}, payloads, "members", id=dots_id))
        name = plot_text(title) or set_name
        shade = _credal_style(ROW_COLORS[row], name, is_listed=not title)
        sets.append(Series(shade, payloads, "credal", id=set_id))
    star = {"symbol": "star", "size": 11, "color": INK}
    truth = {"name": "Truth", "mode": "markers", "marker": star, "hoverinfo": "skip"}
    traces.append(Series(truth, payloads, "truth"))
    x, y, more = _axes(classes.tolist())
    title = f"What each model says at ({point[0]:.12g}, {point[1]:.12g})".replace("-", "−")
    height = 70 + 14 * len(classes) if len(classes) > 3 else 0  # A line for each name.
    return Chart("members", title, sets + traces, x, y, layout=more, width=0.8, least_height=height)
