"""Maps as an ordinary Plotly figure."""

from collections.abc import Sequence
from textwrap import wrap

import plotly.graph_objects as go
from plotly.subplots import make_subplots

from uncertainty.ensemble import Maps
from uncertainty.errors import InputError
from uncertainty.figures.plots.colors import class_color, class_shape
from uncertainty.figures.plots.scales import colors_of, plot_text, position, ticks, under_prior
from uncertainty.measures.catalog import FOUR_MAPS, MEASURES


def plot_maps(
    maps: Maps, *, measures: Sequence[str] | None = None, points: bool = True
) -> go.Figure:
    """A figure with the dashboard's color scales, two maps to a row.

    Parameters
    ----------
    maps
        What ``ensemble.maps()`` gives. A slice's title says what is held fixed.
    measures
        Ids; by default, those of the dashboard's four maps that ``maps`` has.
    points
        Draw the first member's training points, or for a model from `as_ensemble` the source's
        rows. In a slice, they lie at other values of the fixed features than the map does.

    Examples
    --------
    >>> import uncertainty as um
    >>> maps = um.fit_ensemble(um.load_scenario("two-blobs"), um.GaussianClassifier()).maps()
    >>> [trace.type for trace in um.plot_maps(maps, measures=["jsd"]).data]
    ['heatmap', 'scatter', 'scatter']
    """
    if not isinstance(maps, Maps):
        raise InputError(
            f"plot_maps takes what ensemble.maps() gives, not a {type(maps).__name__}."
        )
    ids = maps.chosen(measures, FOUR_MAPS)
    fields = [maps[id_] for id_ in ids]
    columns, rows = min(2, len(ids)), -(-len(ids) // 2)
    figure = make_subplots(
        rows,
        columns,
        subplot_titles=[MEASURES[id_].title for id_ in ids],
        horizontal_spacing=0.22,
        vertical_spacing=0.28 / rows,
    )
    n_classes = len(maps.source.classes)
    for index, (id_, values) in enumerate(zip(ids, fields, strict=True)):
        measure = under_prior(MEASURES[id_], n_classes, maps.background.dirichlet_prior)
        row, column = index // columns + 1, index % columns + 1
        positions, labels = ticks(scale := measure.scale(n_classes))
        axes = figure.get_subplot(row, column)
        bottom, top = axes.yaxis.domain
        heatmap = go.Heatmap(
            x=maps.grid.xs,
            y=maps.grid.ys,
            z=position(scale, values),
            zmin=0,
            zmax=1,
            customdata=10**values if scale.warp == "power" else values,
            hovertemplate=f"(%{{x:.3g}}, %{{y:.3g}}): %{{customdata:.4g}} {measure.unit}",
            name="",
            colorscale=colors_of(measure),
            colorbar={
                "x": axes.xaxis.domain[1],
                "y": (bottom + top) / 2,
                "len": top - bottom,
                "thickness": 12,
                "tickvals": positions,
                "ticktext": labels,
                "title": {"text": measure.unit, "side": "right"},
            },
        )
        figure.add_trace(heatmap, row, column)
    if points:
        _add_points(figure, maps, [(at // columns + 1, at % columns + 1) for at in range(len(ids))])
    x_name, y_name = map(plot_text, maps.titles)
    figure.update_xaxes(title_text=x_name, matches="x", range=maps.grid.x)
    figure.update_yaxes(title_text=y_name, matches="y", range=maps.grid.y)
    caption = "<br>".join(map(plot_text, wrap(maps.caption, 60 * columns)))
    return figure.update_layout(
        template="plotly_white",
        width=460 * columns,
        height=400 * rows + 60 * points,
        title={"text": caption or None, "font": {"size": 13}, "y": 1, "pad": {"t": 22}},
        legend={"orientation": "h", "yref": "container", "y": 0, "itemsizing": "constant"},
    )


def _add_points(figure: go.Figure, maps: Maps, places: list[tuple[int, int]]) -> None:
    X, codes = maps.shown_points()
    size = 6 if len(X) <= 300 else 4 if len(X) <= 1500 else 3
    for code, label in enumerate(maps.source.classes.tolist()):
        marker = {"color": class_color(code), "symbol": class_shape(code), "size": size}
        x, y = X[codes == code].T
        for row, column in places:
            trace = go.Scatter(
                x=x,
                y=y,
                mode="markers",
                marker=marker | {"line": {"color": "black", "width": 0.5}},
                name=plot_text(label),
                legendgroup=str(code),
                showlegend=(row, column) == places[0],
                hoverinfo="skip",
            )
            figure.add_trace(trace, row, column)
