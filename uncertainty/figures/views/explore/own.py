"""Explore's scene for a model that no page offers, computed in advance."""

from collections.abc import Sequence
from dataclasses import replace

from uncertainty.data.planes import axis_titles
from uncertainty.data.slices import MOST_NAMED, Slice
from uncertainty.ensemble.scores import Maps
from uncertainty.errors import InputError, listed
from uncertainty.figures.jobs import Runner, Unique
from uncertainty.figures.plots.scales import plot_text
from uncertainty.figures.scene.layers import across_priors, layers_for
from uncertainty.figures.scene.packing import extent_of
from uncertainty.figures.scene.payloads import Words
from uncertainty.figures.scene.style import class_marks
from uncertainty.figures.scene.types import Frame, Scene, Text, ViewState
from uncertainty.figures.views.explore.scene import model_scene
from uncertainty.figures.views.settings import OVERLAYS
from uncertainty.figures.views.sweep.own import PRIOR, Stops
from uncertainty.figures.views.sweep.results import maps_in
from uncertainty.measures.catalog import FOUR_MAPS, MEASURES, WITH_DIRICHLET, WITHOUT_COUNTS

MOST_MAPS = 4
DEEPEST_ZOOM = 0.05  # Nothing is computed anew, so a deeper zoom would show only a few cells.
WITHOUT_MEMBERS = ("total_entropy", "predicted")


def _chosen_layers(maps: Maps, wanted: Sequence[str] | None) -> tuple[str, ...]:
    if wanted is None:
        usual = (FOUR_MAPS, WITH_DIRICHLET, WITHOUT_COUNTS, WITHOUT_MEMBERS)
        return next(ids for ids in usual if set(ids) <= {*maps, "predicted"})
    ids = (wanted,) if isinstance(wanted, str) else tuple(dict.fromkeys(wanted))
    if not 1 <= len(ids) <= MOST_MAPS:
        raise InputError(f"measures must name one to {MOST_MAPS} maps, not {len(ids)}.")
    if measures := [id_ for id_ in ids if id_ != "predicted"]:
        maps.chosen(measures, ())  # It refuses one that is missing, and says why.
    return ids


def _blank(stops: Stops, plane: Slice, maps: Sequence[str]) -> Scene:
    """Its view shows all that the menus offer."""
    source, marks = plane.source, class_marks(plane.source.classes.tolist())
    is_whole = plane.features == source.feature_names
    titles = axis_titles(source) if is_whole else plane.features
    layers = layers_for(len(marks), has_truth=False)
    if stops.axis.id == PRIOR:
        layers = across_priors(layers, len(marks), stops.axis.values[0])
    layers = {id_: layers[id_] for id_ in (*maps, "predicted")}
    overlays = {"points": "Points", "boundary": "Predicted boundary"}
    overlays |= {"truth": OVERLAYS["truth"]} if source.truth and is_whole else {}
    return Scene(
        stops.axis,
        ViewState(stops.opening, maps=list(layers), show=list(overlays)),
        frame=Frame(extent_of(plane.window), list(map(plot_text, titles)), DEEPEST_ZOOM),
        classes=marks,
        marks=marks,
        layers=layers,
        overlays=overlays,
        source=source.title,
    )


def _held_fixed(plane: Slice) -> list[Text]:
    """The caption, and all values where it names only the first few."""
    texts = [Text(Unique(Words(sentences=[plane.caption])), leads=True)] if plane.held else []
    if len(plane.held) > MOST_NAMED:
        values = ", ".join(f"{name} = {value}" for name, value in plane.held.items())
        title = f"All {len(plane.held):,} values that are held fixed"
        texts.append(Text(Unique(Words(sentences=[values])), title=title, folded=True))
    return texts


def own_scene(stops: Stops, plane: Slice, wanted: Sequence[str] | None, run: Runner) -> Scene:
    """The ``wanted`` maps, or usual ones. A stop that the model refuses is left out."""
    maps = _chosen_layers(maps_in(stops.whole, plane.window, 1.0, plane), wanted)
    measures = [id_ for id_ in maps if id_ in MEASURES]
    blank, sweep = _blank(stops, plane, maps), stops.sweep(plane, measures)
    jobs, refusals = model_scene(blank, sweep, plane.window, measures).jobs, {}
    for place, fit in sweep.ensembles.items():
        try:
            for job in (one for one in jobs if one.origin == fit.origin):
                run(job)
        except InputError as error:
            if place == stops.opening:
                raise
            refusals[place] = str(error)
        run.results.pop(fit.key, None)  # The fits of all stops together may not fit into memory.

    kept = {at: stop for at, stop in sweep.stops.items() if at not in refusals}
    blank = replace(blank, axis=replace(blank.axis, values=list(kept)))
    scene = model_scene(blank, replace(sweep, stops=kept), plane.window, measures)
    left_out = f"The slider leaves out {blank.axis.symbol} = {listed(list(refusals))}"
    remarks = [stops.remark, f"{left_out}: {refusals[max(refusals)]}" if refusals else ""]
    said = Text(Unique(Words(sentences=list(filter(None, remarks)))))
    return replace(
        scene,
        view=replace(scene.view, maps=maps, show=["points"]),
        charts=scene.charts if any(run(sweep.metrics(at)).curves for at in kept) else [],
        texts=[*_held_fixed(plane), said, *scene.texts],
    )
