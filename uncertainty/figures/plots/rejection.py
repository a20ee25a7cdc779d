"""Rejection curves as an ordinary Plotly figure."""

from collections.abc import Sequence

import plotly.graph_objects as go

from uncertainty.ensemble import HeldOut
from uncertainty.errors import InputError
from uncertainty.figures.plots.colors import measure_strokes
from uncertainty.measures.catalog import ONE_OF_EACH_KIND


def plot_rejection(held_out: HeldOut, *, measures: Sequence[str] | None = None) -> go.Figure:
    """The accuracy that is left as the most uncertain held-out points are rejected.

    Parameters
    ----------
    held_out
        What ``ensemble.held_out()`` or `from_predictions` gives.
    measures
        Ids. By default, one of each kind that the ensemble has. The figure also shows the oracle,
        which rejects the wrong answers first, and rejection at random.

    Examples
    --------
    >>> import uncertainty as um
    >>> ensemble = um.fit_ensemble(um.load_dataset("wine"), um.GaussianClassifier())
    >>> [line.name for line in um.plot_rejection(ensemble.held_out(), measures=["jsd"]).data]
    ['Epistemic (JSD)', 'Oracle', 'Random']
    """
    if not isinstance(held_out, HeldOut):
        raise InputError("plot_rejection takes what ensemble.held_out() gives.")
    ids = held_out.scores.chosen(measures, ONE_OF_EACH_KIND)
    curves = held_out.rejection_curves(ids)
    baselines = {"oracle": ("Oracle", "black", "dot"), "random": ("Random", "gray", "dot")}
    styles = measure_strokes(ids) | baselines
    figure = go.Figure()
    for id_, (name, color, dash) in styles.items():
        line = {"color": color, "dash": dash}
        figure.add_scatter(x=curves["rejected"], y=curves[id_], name=name, mode="lines", line=line)
    figure.update_xaxes(title_text="Rejected, most uncertain first", tickformat=".0%")
    figure.update_yaxes(title_text="Accuracy of the rest", tickformat=".1~%")
    return figure.update_layout(template="plotly_white", hovermode="x unified", height=420)
