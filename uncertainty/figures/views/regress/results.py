"""What one fit of the Regress page gives: its panel, its charts, and a lesson's numbers."""

from typing import cast

import numpy as np
import pandas as pd

from uncertainty.arrays import Floats
from uncertainty.data import Source
from uncertainty.data.rows import LabeledRows
from uncertainty.data.slices import Line, line_of
from uncertainty.data.source import Described
from uncertainty.data.true_curves import MIDDLE, TrueCurve
from uncertainty.ensemble.held_out import REJECTED_SHARES
from uncertainty.evaluation.regression import METHODS, Regression
from uncertainty.figures.scene.packing import rounded
from uncertainty.figures.scene.payloads import Curve, Curves, Words
from uncertainty.figures.views.view import Numbers
from uncertainty.measures.curves import means_of_the_rest

DEVIATIONS = 2  # A band's half width.
MOST_POINTS = 2000
ROWS_IN_A_BIN, MOST_BINS = 30, 10
KINDS = ("aleatoric_variance", "epistemic_variance")
PARTS = ("noise", "squared_bias", "variance")


def _digits(values: Floats, extent: float) -> int:
    """Enough to tell apart values whose differences are small beside their size."""
    size = np.abs(values[np.isfinite(values)]).max(initial=0)
    return int(np.clip(np.ceil(np.log10(size / extent + 1)) + 3, 3, 15))


def _curve(x: Floats, y: Floats, fit: Regression) -> Curve:
    extents = len(x) and np.nanmax(x) - np.nanmin(x), fit.training.y.std()
    xs, ys = (rounded(v, _digits(v, e or 1)) for v, e in zip((x, y), extents, strict=True))
    return Curve(x=xs, y=ys)


def _outline(x: Floats, low: Floats, high: Floats, fit: Regression) -> Curve:
    return _curve(np.append(x, x[::-1]), np.append(high, low[::-1]), fit)


def _places(source: Described, rows: LabeledRows, along: str | None) -> Floats:
    """Where rows of ``source`` lie along the line, or NaN."""
    if not (table := source.dataset):
        return np.asarray(rows.X[:, 0])
    if along is None or along not in table.feature_names:  # It is constant in this part.
        return np.full(len(rows), np.nan)
    return np.asarray(table.numbers_in(table.feature_names.index(along))[rows.rows])


def _points(fit: Regression, line: Line, along: str | None) -> tuple[Floats, Floats]:
    """With more features, each row keeps its miss, but gets the others' held values."""
    x = _places(fit.regressors.inputs.source, fit.training, along)
    shown = np.flatnonzero(np.isfinite(x))[:MOST_POINTS]
    rows, x = fit.training[shown], x[shown]
    if not line.held or not len(x):
        return x, rows.y
    return x, rows.y - fit.scores(rows.X).mean + fit.scores(line.points(x)).mean


def _number(value: float, digits: int) -> str:
    return f"{float(f'{value:.{digits}g}'):,.15g}".replace("-", "−")


def _readings(frame: pd.DataFrame, fit: Regression) -> Curve:
    x, mean = frame["x"].to_numpy(), frame["mean"].to_numpy()
    across, up = _digits(x, np.ptp(x) or 1) - 1, _digits(mean, fit.training.y.std() or 1) - 1
    noise, doubt = (DEVIATIONS * np.sqrt(frame[kind]) for kind in KINDS)
    text = [
        f"At {_number(at, across)}: {_number(middle, up)}, "
        f"noise ± {_number(a, 2)}, doubt ± {_number(e, 2)}"
        for at, middle, a, e in zip(x, mean, noise, doubt, strict=True)
    ]
    return Curve(x=rounded(x, across + 2), text=text)


def panel_payload(fit: Regression, along: str | None, alpha: float) -> Curves:
    frame, line = fit.along(along, alpha), line_of(cast(Source, fit.source), along)
    x, mean = line.places, frame["mean"].to_numpy()
    broken = np.pad(fit.curves(line.points(x)), ((0, 0), (0, 1)), constant_values=np.nan)
    payload = {
        "points": _curve(*_points(fit, line, along), fit),
        "members": _curve(np.tile(np.append(x, np.nan), len(broken)), broken.ravel(), fit),
        "mean": _curve(x, mean, fit),
        "reading": _readings(frame, fit),
    }
    for kind in KINDS:
        half = DEVIATIONS * np.sqrt(frame[kind].to_numpy())
        payload[kind] = _outline(x, mean - half, mean + half, fit)
    far = 1e3 * (np.abs(fit.training.y).max() + 1)  # An endless interval fills the plot.
    for method in METHODS:
        low, high = frame[[f"lower.{method}", f"upper.{method}"]].to_numpy().clip(-far, far).T
        payload[method] = _outline(x, low, high, fit)
    if isinstance(fit.source, TrueCurve):
        payload["truth"] = _curve(x, fit.source.mean(x), fit)
    return payload


def means_of(fit: Regression) -> dict[str, float]:
    """Over the held-out points."""
    held = fit.held_out()
    return {
        **{kind: float(held[kind].mean()) for kind in KINDS},
        "squared_error": float(((held["y"] - held["mean"]) ** 2).mean()),
    }


def held_out_payload(fit: Regression) -> Curves:
    rows, scores = fit.tested
    left = means_of_the_rest(scores.total_variance, (rows.y - scores.mean) ** 2)
    errors = np.sqrt(np.interp(REJECTED_SHARES, np.arange(len(left)) / len(left), left))
    payload: dict[str, Curve | float] = {
        "rejection": Curve(x0=0, dx=float(REJECTED_SHARES[1]), y=rounded(errors))
    }
    if isinstance(fit.source, TrueCurve):
        payload["true_variance"] = float(fit.source.variance(rows.X[:, 0]).mean())
    return payload | means_of(fit)


def _true_coverages(fit: Regression, x: Floats, alpha: float) -> dict[str, Floats]:
    assert isinstance(fit.source, TrueCurve)
    scores = fit.scores(x)
    return {one: fit.source.coverage(x, fit.interval_of(scores, alpha, one)) for one in METHODS}


def coverage_payload(fit: Regression, along: str | None, alpha: float) -> Curves:
    """For a curve it is exact at every x. A table's held-out rows are counted in a few bins."""
    if isinstance(fit.source, TrueCurve):
        x = fit.along()["x"].to_numpy()
        shares = _true_coverages(fit, x, alpha)
    else:
        rows, scores = fit.tested
        places = _places(cast(Source, fit.source), rows, along)
        order = np.argsort(places, kind="stable")[: np.isfinite(places).sum()]
        bins = np.array_split(order, np.clip(len(order) // ROWS_IN_A_BIN, 1, MOST_BINS))
        bins, shares = [one for one in bins if len(one)], {}
        x = np.array([np.median(places[one]) for one in bins])
        for method in METHODS:
            low, high = fit.interval_of(scores, alpha, method).T
            shares[method] = np.array(
                [((low <= rows.y) & (rows.y <= high))[b].mean() for b in bins]
            )
    across = rounded(x, 12)
    promise = Curve(
        x=rounded(line_of(cast(Source, fit.source), along).places[[0, -1]], 12), y=[1 - alpha] * 2
    )
    return {one: Curve(x=across, y=rounded(own)) for one, own in shares.items()} | {
        "promise": promise
    }


def _parts(fit: Regression, x: Floats) -> dict[str, Floats]:
    """They add up to the squared error that one member can expect of a new y."""
    assert isinstance(fit.source, TrueCurve)
    scores = fit.scores(x)
    values = fit.source.variance(x), (scores.mean - fit.source.mean(x)) ** 2
    return dict(zip(PARTS, (*values, scores.epistemic_variance), strict=True))


def parts_payload(fit: Regression) -> Curves:
    """As stacked outlines."""
    x, payload = fit.along()["x"].to_numpy(), {}
    floor = np.zeros(len(x))
    for id_, part in _parts(fit, x).items():
        payload[id_], floor = _outline(x, floor, floor + part, fit), floor + part
    return payload


def stretch_numbers(fit: Regression, stretch: str, alpha: float) -> Numbers:
    x = fit.along()["x"].to_numpy()
    left, right = x <= MIDDLE[0], x >= MIDDLE[1]
    x = x[{"left": left, "middle": ~(left | right), "right": right}[stretch]]
    values = _parts(fit, x) | {"aleatoric_variance": fit.scores(x).aleatoric_variance}
    values |= _true_coverages(fit, x, alpha)
    return {name: float(one.mean()) for name, one in values.items()}


def notes_payload(fit: Regression, title: str, alpha: float) -> Words:
    notes = list(fit.notes)
    if (fit.n_calibration + 1) * alpha < 1:
        notes.append(
            f"The conformal intervals are endless: {fit.n_calibration} calibration rows or groups "
            f"are too few for α = {alpha:g}."
        )
    return Words(sentences=[f"{title}: {note}" for note in notes], tone="calm")
