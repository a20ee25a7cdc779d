"""Colors, shapes and text that all figures share."""

from collections.abc import Sequence

from uncertainty.figures.plots.colors import KIND_COLORS as KIND_COLORS
from uncertainty.figures.plots.colors import class_color as class_color
from uncertainty.figures.plots.colors import class_shape
from uncertainty.figures.plots.scales import plot_text
from uncertainty.figures.scene.types import Mark, Plotly

# The viewer replaces these by the theme's text color and a fainter one.
INK, MUTED = "ink", "muted"

ROW_COLORS = ("#3987e5", "#e8710a", "#1aa37a", "#c653b5")


def translucent(color: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(color[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def class_marks(classes: Sequence[object]) -> list[Mark]:
    return [Mark(str(name), class_color(k), class_shape(k)) for k, name in enumerate(classes)]


def line(name: str, color: str, dash: str = "solid", *, markers: bool = False) -> Plotly:
    return {
        "name": plot_text(name),
        "mode": "lines+markers" if markers else "lines",
        "line": {"color": color, "dash": dash, "width": 2 if dash == "solid" else 1.5},
        "marker": {"color": color, "size": 4},
    }


def titled(title: str, **settings: object) -> Plotly:
    return {"title": {"text": title}, **settings}
