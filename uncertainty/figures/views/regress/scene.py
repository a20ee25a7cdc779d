"""The scene of the Regress page: a panel for each model, and charts that compare them."""

import numpy as np

from uncertainty.data.slices import bulk_range
from uncertainty.evaluation.regression import METHODS
from uncertainty.figures.jobs import Job
from uncertainty.figures.plots.scales import plot_text
from uncertainty.figures.scene.payloads import Curves, Words
from uncertainty.figures.scene.style import (
    INK,
    KIND_COLORS,
    MUTED,
    ROW_COLORS,
    line,
    titled,
    translucent,
)
from uncertainty.figures.scene.types import (
    Axis,
    Chart,
    Plotly,
    Scene,
    Series,
    Steps,
    Text,
    ViewState,
)
from uncertainty.figures.views.compare.settings import numbered
from uncertainty.figures.views.regress import results
from uncertainty.figures.views.regress.settings import RegressSettings
from uncertainty.figures.views.sweep.charts import size_chart
from uncertainty.figures.views.sweep.slider import SIZE

ALEATORIC, EPISTEMIC = KIND_COLORS["aleatoric"], KIND_COLORS["epistemic"]
MODEL_COLORS = ROW_COLORS[0], ROW_COLORS[3], "#a07c1c", "#8a8f98"  # None is that of a band.
KIND_NAMES = dict(zip(results.KINDS, ("Noise (aleatoric)", "Doubt (epistemic)"), strict=True))
METHOD_COLORS = dict(zip(METHODS, ("#8a8f98", KIND_COLORS["total"], ROW_COLORS[0]), strict=True))
PART_LOOKS = (
    ("Noise", ALEATORIC),
    ("Bias² (shared mistake)", ROW_COLORS[3]),
    ("Variance (disagreement)", EPISTEMIC),
)


def _area(name: str, color: str, opacity: float) -> Plotly:
    fill = {"mode": "none", "fill": "toself", "fillcolor": translucent(color, opacity)}
    return line(name, color) | fill


def _x_axis(settings: RegressSettings) -> Plotly:
    ends = settings.line.places[[0, -1]].tolist()
    return titled(plot_text(settings.line.features[0]), range=ends, showgrid=False)


def _y_axis(settings: RegressSettings) -> Plotly:
    """One range for all models and sizes, so that the noise is seen to stay."""
    if not settings.table:
        return titled("y", range=[-2.6, 2.6])
    low, high = bulk_range(settings.table.y)
    ends = np.array([low, high]) + (high - low or 1) * np.array([-0.15, 0.15])
    return titled(plot_text(settings.table.label_name), range=ends.tolist(), exponentformat="none")


def _panel(settings: RegressSettings, row: int) -> Chart:
    looks = {}
    if settings.band == "kinds":
        looks["aleatoric_variance"] = _area(KIND_NAMES["aleatoric_variance"], ALEATORIC, 0.25)
        looks["epistemic_variance"] = _area(KIND_NAMES["epistemic_variance"], EPISTEMIC, 0.5)
    elif settings.band in METHODS:
        name = f"{100 * (1 - settings.alpha):g}% interval"
        looks[settings.band] = _area(name, METHOD_COLORS[settings.band], 0.3)
    thin = {"color": translucent(EPISTEMIC, 0.35 if looks else 0.7), "width": 1, "dash": "solid"}
    dots = {"color": INK, "size": 4.5, "opacity": 0.55}
    looks["members"] = {"name": "Members", "mode": "lines", "line": thin}
    looks["points"] = {"name": "Points", "mode": "markers", "marker": dots}
    looks |= (
        {"mean": line("Prediction", INK)}
        if settings.table
        else {"truth": line("Truth", INK, "dash")}
    )
    given = settings.along, settings.alpha
    payloads = Steps(Job(results.panel_payload, one, *given) for one in settings.fits[row].values())
    title = settings.titles[row]
    return Chart(
        f"curves{row + 1}" if row else "curves",
        numbered(row, title) if settings.count > 1 else title,
        [Series(one | {"hoverinfo": "skip"}, payloads, pick) for pick, one in looks.items()],
        _x_axis(settings),
        _y_axis(settings),
        leads=True,
        reading="reading",
    )


def _variances(settings: RegressSettings, held: list[Steps[Curves]]) -> Chart:
    """One model's have the bands' colors. With more, a color is a model, and a dash a kind."""
    series = []
    for row, payloads in enumerate(held):
        for kind, color, dash in zip(
            results.KINDS, (ALEATORIC, EPISTEMIC), ("dash", "solid"), strict=True
        ):
            style = line(KIND_NAMES[kind], color, markers=True)
            if len(held) > 1:
                style = line(
                    f"{row + 1}: {KIND_NAMES[kind].split()[0].lower()}", MODEL_COLORS[row], dash
                )
            series.append(Series(style, payloads, kind, across=True, id=f"{kind}-{row + 1}"))
    series.append(Series(line("True noise", MUTED, "dot"), held[0], "true_variance", across=True))
    y = titled("Mean variance", type="log")
    return size_chart("variances", "Noise and doubt as N grows", series, y)


def _rejection(settings: RegressSettings, held: list[Steps[Curves]]) -> Chart:
    each = enumerate(zip(settings.models, held, strict=True))
    series = [
        Series(
            line(numbered(k, one.estimator.title), MODEL_COLORS[k]),
            payloads,
            "rejection",
            id=str(k + 1),
        )
        for k, (one, payloads) in each
    ]
    x = titled("Rejected, most uncertain first", tickformat=".0%", range=[0, 0.95])
    y = titled("Typical miss (RMSE)")
    return Chart("rejection", "Error of the points that are kept", series, x, y, steady=True)


def _coverage(settings: RegressSettings) -> Chart:
    row, given = (settings.covered or 1) - 1, (settings.along, settings.alpha)
    payloads = Steps(Job(results.coverage_payload, f, *given) for f in settings.fits[row].values())
    looks = {k: line(METHODS[k], c, markers=bool(settings.table)) for k, c in METHOD_COLORS.items()}
    looks["promise"] = line("Promised", INK, "dot")
    title = f"Coverage of {100 * (1 - settings.alpha):g}% intervals" + f", model {row + 1}" * (
        settings.count > 1
    )
    y = titled("Covered", tickformat=".0%", range=[max(0, 0.6 - 2 * settings.alpha), 1.02])
    series = [Series(look, payloads, pick) for pick, look in looks.items()]
    return Chart("coverage", title, series, _x_axis(settings), y)


def _error_parts(settings: RegressSettings) -> Chart:
    payloads = Steps(Job(results.parts_payload, one) for one in settings.fits[0].values())
    series = [
        Series(_area(name, color, 1) | {"hoverinfo": "skip"}, payloads, pick)
        for pick, (name, color) in zip(results.PARTS, PART_LOOKS, strict=True)
    ]
    y = titled("Squared error", range=[0, 3.2])
    return Chart("error", "The error, and its three parts", series, _x_axis(settings), y)


def _sentences(*sentences: str) -> Words:
    return Words(sentences=list(filter(None, sentences)), tone="calm")


def _texts(settings: RegressSettings) -> list[Text]:
    bands = (
        "Noise is how far points scatter, and stays. Doubt is how far the members disagree, which "
        "are curves that all suit the points, and more points shrink it. Each band reaches "
        f"{results.DEVIATIONS} standard deviations."
    )
    held = settings.line.caption and (
        f"{settings.line.caption} Each point is a training row, moved to those values with its "
        "own miss. The lower charts are of held-out rows as they are."
    )
    texts = [Text(Job(_sentences, bands * (settings.band == "kinds"), held), "about")]
    for title, fits in zip(settings.titles, settings.fits, strict=True):
        notes = Steps(Job(results.notes_payload, f, title, settings.alpha) for f in fits.values())
        texts.append(Text(notes))
    return texts


def regress_scene(settings: RegressSettings) -> Scene:
    held = [Steps(Job(results.held_out_payload, f) for f in own.values()) for own in settings.fits]
    charts = [_panel(settings, row) for row in range(settings.count)]
    charts += [_error_parts(settings)] if settings.parts else []
    charts += [_variances(settings, held), _rejection(settings, held), _coverage(settings)]
    return Scene(
        Axis(SIZE.id, SIZE.title, "N", settings.sizes),
        ViewState(settings.n, settings.hidden, probe=settings.probe),
        charts=charts,
        texts=_texts(settings),
        shape="charts",
        source=settings.whole.title,
    )
