"""A benchmark's metrics against the training size, with bands of one standard error."""

from collections.abc import Mapping
from html import escape

import pandas as pd
import plotly.graph_objects as go
from plotly.offline import get_plotlyjs
from plotly.subplots import make_subplots

from uncertainty.evaluation.benchmark.metrics import Metric
from uncertainty.figures.exports.summary import ARROWS, SIGNATURE
from uncertainty.figures.plots.colors import class_color, class_shape
from uncertainty.figures.plots.scales import plot_text
from uncertainty.figures.scene.style import ROW_COLORS, translucent

COLUMNS, ROW_HEIGHT = 3, 270
_PALE = 1  # Beyond the rows of Compare, colors are the classes', from the first dark one on.
_PAGE = """<!doctype html>
<!-- {signature} -->
<html lang="en">
<head>
<meta charset="utf-8" />
<meta name="viewport" content="width=device-width, initial-scale=1" />
<link rel="icon" href="data:," />
<title>Benchmark</title>
<style>body {{ max-width: 1200px; min-width: 720px; margin: 1em auto; padding: 0 1em; \
font-family: system-ui, sans-serif; }}</style>
<script>{plotly}</script>
</head>
<body>
<h1>Benchmark</h1>
<p>{caption} Click a model's name to hide it. A figure's camera saves it as SVG.</p>
{figures}
</body>
</html>
"""


def _traces(points: pd.DataFrame, place: int, *, has_bands: bool) -> list[go.Scatter]:
    """One model's line and band, or at a single size its point and bar."""
    color = ROW_COLORS[place] if place < len(ROW_COLORS) else class_color(place + _PALE)
    x, mean, error = points["n"].tolist(), points["mean"], points["error"].fillna(0)
    shared = {"legendgroup": str(place), "showlegend": False}
    line = go.Scatter(
        x=x if has_bands else [place],
        y=mean.tolist(),
        name=plot_text(points["model"].iloc[0]),
        mode="lines+markers",
        marker={"color": color, "symbol": class_shape(place), "size": 8},
        line_color=color,
        error_y={"array": error.tolist(), "visible": not has_bands or len(x) == 1},
        hovertemplate="%{y:.4g}<extra>%{fullData.name}</extra>",
        **shared,
    )
    band = go.Scatter(
        x=x + x[::-1],
        y=[*(mean + error), *(mean - error).iloc[::-1]],
        mode="none",
        fill="toself",
        fillcolor=translucent(color, 0.2),
        hoverinfo="skip",
        **shared,
    )
    return [band, line] if has_bands else [line]


def benchmark_figure(summary: pd.DataFrame, metrics: Mapping[str, Metric]) -> go.Figure:
    """For one source's rows of `summary_of`: a panel for each metric that some model has."""
    models, sizes = summary["model"].unique().tolist(), sorted(summary["n"].unique().tolist())
    found = summary[summary["seeds"] > 0]
    names = [name for name in metrics if (found["metric"] == name).any()]
    titles = [plot_text(metrics[name].title) + ARROWS[metrics[name].better] for name in names]
    n_rows, named = max(1, -(-len(names) // COLUMNS)), set()
    figure = make_subplots(n_rows, COLUMNS, subplot_titles=titles, vertical_spacing=0.36 / n_rows)
    for (name, model), points in found.groupby(["metric", "model"], sort=False):
        row, column = divmod(names.index(str(name)), COLUMNS)
        traces = _traces(points.sort_values("n"), models.index(model), has_bands=len(sizes) > 1)
        traces[-1].showlegend = model not in named
        named.add(model)
        figure.add_traces(traces, row + 1, column + 1)
    if len(sizes) > 1:
        figure.update_xaxes(type="log", tickvals=sizes, title_text="Training size")
    else:
        span, title = (-0.7, len(models) - 0.3), f"N = {sizes[0]:,}"
        figure.update_xaxes(tickvals=[], range=span, zeroline=False, title_text=title)
    legend = {"orientation": "h", "yref": "container", "y": 1, "yanchor": "top"}
    return figure.update_annotations(font_size=14).update_layout(
        template="plotly_white", height=ROW_HEIGHT * n_rows + 90, legend=legend, margin={"t": 60}
    )


def benchmark_page(summary: pd.DataFrame, metrics: Mapping[str, Metric], n_seeds: int) -> str:
    """A figure for each source, in one file that needs no network."""
    config = {"displaylogo": False, "toImageButtonOptions": {"format": "svg"}}
    figures = (
        f"<h2>{escape(str(source))}</h2>\n"
        + benchmark_figure(own, metrics).to_html(
            config=config, include_plotlyjs=False, full_html=False, div_id=f"figure-{k}"
        )
        for k, (source, own) in enumerate(summary.groupby("source", sort=False))
    )
    caption = f"Means over {n_seeds} seeds. Bands and bars reach one standard error each way."
    return _PAGE.format(
        signature=SIGNATURE,
        plotly=get_plotlyjs(),
        caption=caption if n_seeds > 1 else "One seed, so any difference may be chance.",
        figures="\n".join(figures),
    )
