"""Maps as an ordinary Plotly figure."""

from collections.abc import Sequence

import plotly.graph_objects as go
from plotly.subplots import make_subplots

from uncertainty.ensemble import Maps
from uncertainty.ensemble.catalog import FOUR_MAPS, MEASURES
from uncertainty.errors import InputError
from uncertainty.plots.scales import colors_of, plot_text, position, ticks, under_prior


def plot_maps(maps: Maps, *, measures: Sequence[str] | None = None) -> go.Figure:
    """A figure with the dashboard's color scales, two maps to a row.

    ``measures`` are ids; by default, those of the dashboard's four maps that ``maps`` has.

    >>> import uncertainty as um
    >>> maps = um.fit_ensemble(um.load_scenario("two-blobs"), um.GaussianClassifier()).maps()
    >>> len(um.plot_maps(maps, measures=["jsd", "total_entropy"]).data)
    2
    """
    if not isinstance(maps, Maps):
        raise InputError(
            f"plot_maps takes what ensemble.maps() gives, not a {type(maps).__name__}."
        )
    ids = [id_ for id_ in FOUR_MAPS if id_ in maps] if measures is None else list(measures)
    fields = [maps[id_] for id_ in ids]
    if not fields:
        raise InputError("measures is empty: name at least one, such as 'jsd'.")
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
        measure = under_prior(MEASURES[id_], n_classes, maps.predictions.dirichlet_prior)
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
    x_name, y_name = map(plot_text, maps.source.feature_names)
    figure.update_xaxes(title_text=x_name, matches="x").update_yaxes(title_text=y_name, matches="y")
    return figure.update_layout(template="plotly_white", width=460 * columns, height=400 * rows)
