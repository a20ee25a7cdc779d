"""The viewer in a notebook's cell."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from html import escape
from os import PathLike
from pathlib import Path
from typing import Any

from sklearn.base import BaseEstimator
from sklearn.pipeline import Pipeline

from uncertainty.data import Source
from uncertainty.data.slices import Slice, slice_of
from uncertainty.data.source import check_source
from uncertainty.ensemble import Ensemble
from uncertainty.errors import InputError
from uncertainty.figures.exports.html import holdings, viewer_page
from uncertainty.figures.jobs import Runner
from uncertainty.figures.views.explore.own import own_scene
from uncertainty.figures.views.sweep.own import (
    PRIOR,
    Stops,
    by_members,
    by_parameter,
    by_prior,
    by_size,
    checked_slider,
)
from uncertainty.models.density import KDE
from uncertainty.models.generative import GenerativeClassifier

# A frame keeps styles, keys and Plotly apart from the notebook's and from other viewers'. Once it
# runs, `cell.js` reports its height, which also removes the notice.
_CELL = """<div>
<p>If no maps appear here, run this cell again, or trust the notebook.</p>
<iframe title="{title}" style="display:block;width:100%;height:0;border:0" name="uncertainty-maps"
onload="const channel = new MessageChannel();
channel.port1.onmessage = (message) => {{
  this.style.height = message.data + 'px';
  this.previousElementSibling?.remove();
}};
this.contentWindow.postMessage(this.name, '*', [channel.port2]);"
srcdoc="{page}"></iframe>
</div>"""


@dataclass(frozen=True, repr=False)
class Viewer:
    """What `explore` gives. A notebook shows it if it is a cell's last value."""

    _title: str
    _page: str

    def __repr__(self) -> str:
        return f"<Viewer of {self._title}, {len(self._page.encode()) / 1e6:.1f} MB>"

    def _repr_html_(self) -> str:
        return _CELL.format(title=escape(self._title), page=escape(self._page))

    def save(self, path: str | PathLike[str]) -> Path:
        """Write one HTML file that needs no server and no network, and return its path.

        Of a table it holds the training points with their classes, but no ids.
        """
        file = Path(path)
        file.write_text(self._page, encoding="utf-8")
        return file


def _plane(source: Source, features: Sequence[str | int] | None, at: Any) -> Slice:
    if hasattr(source, "predict"):
        raise InputError("For a fitted model, use explore(as_ensemble(model, Dataset(X, y))).")
    check_source(source)
    if features is None and at is None and len(source.feature_names) <= 2:
        source.require_plane()
        features = 0, 1
    return slice_of(source, features, at)


def _name(model: BaseEstimator) -> str:
    if isinstance(model, Pipeline):
        return _name(model[-1])
    is_one_density = isinstance(model, GenerativeClassifier) and hasattr(model.density, "fit")
    return type(model.density if is_one_density else model).__name__


def _without_refit(ensemble: Ensemble, moved: tuple[str, list[float]] | None) -> Stops:
    if moved and moved[0] != PRIOR:
        raise InputError(
            f"An ensemble is fitted already, so its slider can move {PRIOR}, but not {moved[0]}: "
            "pass ensemble.source and a classifier to fit anew."
        )
    return by_prior(ensemble, moved[1]) if moved else by_members(ensemble)


def explore(
    source_or_ensemble: Source | Ensemble,
    classifier: BaseEstimator | None = None,
    *,
    features: Sequence[str | int] | None = None,
    at: Any = None,
    measures: Sequence[str] | None = None,
    slider: Mapping[str, Iterable[float]] | None = None,
    **options: Any,
) -> Viewer:
    """The dashboard's viewer for a notebook's cell, with slider, Play and hover, and no server.

    Parameters
    ----------
    source_or_ensemble
        With a scenario or a dataset, ``classifier`` is fitted at up to eight training sizes, and
        the slider runs through them. A fitted `Ensemble` is never refitted: its slider is the
        number of members that are used.
    classifier
        Any scikit-learn classifier with ``predict_proba``, by default a KDE for each class. It is
        not modified.
    features, at
        A slice through a wider model, as in `Ensemble.maps`.
    measures
        One to four maps, by a measure's id or ``"predicted"``. By default the usual ones that the
        model has.
    slider
        One of the classifier's parameters with 2 to 25 values, such as ``{"bandwidth": [0.1, 0.3,
        1]}``, for the slider to run through at the size ``n_train``. ``"dirichlet_prior"`` needs
        no refit, so it suits an `Ensemble` too.
    **options
        For `fit_ensemble`, such as ``n_members``, ``seed`` or ``standardize``. The sizes end at
        ``n_train``, by default 5,000 for a scenario and a table's rows up to 100,000.

    Returns
    -------
    Viewer
        It shows itself in a notebook, and ``.save(path)`` writes it as an HTML file.

    Examples
    --------
    >>> import uncertainty as um
    >>> um.explore(um.load_scenario("two-blobs"), n_members=5, n_train=100)  # doctest: +ELLIPSIS
    <Viewer of Two blobs: KDE, ... MB>
    """
    moved = None if slider is None else checked_slider(slider)
    if isinstance(source_or_ensemble, Ensemble):
        if given := [*(["classifier"] if classifier is not None else []), *options]:
            raise InputError(
                f"An ensemble is fitted already, so {given[0]} would have no effect: leave it "
                "out, or pass ensemble.source to fit anew."
            )
        plane = _plane(source_or_ensemble.source, features, at)
        stops, subject = _without_refit(source_or_ensemble, moved), "Fitted model"
    else:
        # What cannot be mapped is refused now, rather than after a long fit.
        source, plane = source_or_ensemble, _plane(source_or_ensemble, features, at)
        model = GenerativeClassifier(KDE()) if classifier is None else classifier
        stops = (
            by_parameter(source, model, options, *moved)
            if moved
            else by_size(source, model, options)
        )
        subject = _name(model)
    scene = own_scene(stops, plane, measures, run := Runner())
    scene = replace(scene, subject=f"{subject}, a slice" if plane.held else subject)
    title = ": ".join(filter(None, (plane.source.title, subject)))
    return Viewer(title, viewer_page(scene, title, holdings(plane.source), run))
