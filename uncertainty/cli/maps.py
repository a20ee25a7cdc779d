"""Fit an ensemble to SOURCE and map it.

An .html file is the viewer with its slider, and a .gif goes through the slider's stops.
.pdf, .svg and .png show the maps of one size, and .csv and .npz hold their numbers.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from uncertainty.cli.models import add_model_flags, chosen_model, warnings_as_notes
from uncertainty.cli.output import Show, progress, say, say_notes
from uncertainty.cli.own_files import MAPS, signed
from uncertainty.cli.sources import SOURCE_HELP, add_source_flags, columns_used, load_source
from uncertainty.cli.workers import workers
from uncertainty.cli.writing import add_force_flag, whole_file
from uncertainty.data import Source
from uncertainty.data.csv_text import as_csv
from uncertainty.data.planes import PLANES, needs_plane
from uncertainty.ensemble.resampling import RESAMPLINGS, checked_draws
from uncertainty.errors import InputError, listed
from uncertainty.figures.exports.html import holdings, offline_viewer
from uncertainty.figures.jobs import Runner
from uncertainty.figures.printing.order import FORMATS, WIDTHS, Order, drawing, width_in_points
from uncertainty.figures.views.explore.settings import ExploreSettings
from uncertainty.figures.views.explore.view import EXPLORE
from uncertainty.figures.views.settings import OVERLAYS
from uncertainty.figures.views.sweep.jobs import (
    LARGEST_SIZE,
    MEMBERS,
    Place,
    Recipe,
    members_setting,
)
from uncertainty.figures.views.sweep.slider import SIZE
from uncertainty.figures.views.sweep.tables import axis_columns, labeled
from uncertainty.measures.catalog import FOUR_MAPS, MEASURES
from uncertainty.models.projection import project
from uncertainty.settings import as_text

NPZ_VERSION = 1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="SOURCE", help=SOURCE_HELP)
    add(
        "--out",
        required=True,
        metavar="FILE",
        help="ends in .html, .pdf, .svg, .png, .gif, .csv or .npz",
    )
    add_force_flag(parser)
    add("--n-train", type=int, metavar="N", help="default: all rows, or 250 from a scenario")
    add(
        "--resampling",
        choices=tuple(RESAMPLINGS),
        help="default: the estimator's own, else bootstrap",
    )
    add("--plane", choices=PLANES, help="for more than two features; default: pca")
    add(
        "--slider",
        default=SIZE.id,
        metavar="SETTING",
        help="for .html and .gif: n, prior, noise, shift, or a number of the estimator; default: n",
    )
    add(
        "--measures",
        nargs="+",
        choices=MEASURES,
        default=FOUR_MAPS,
        metavar="ID",
        help=f"up to four, or any for .csv and .npz, of {', '.join(MEASURES)}",
    )
    ids = "for .html of a table: list the most uncertain rows under their ids"
    add("--with-ids", action="store_true", help=ids)
    add = parser.add_argument_group("figures: .pdf, .svg, .png and .gif").add_argument
    widths = f"{', '.join(WIDTHS)}, or a length such as 12cm or 3.25in; default: slide"
    add("--figure-width", metavar="WIDTH", help=widths)
    add("--with-curves", action="store_true", help="add Explore's curves below the maps")
    overlays = f"what is drawn on the maps, of {', '.join(OVERLAYS)}; default: points"
    add("--show", nargs="*", choices=OVERLAYS, metavar="OVERLAY", help=overlays)
    add_source_flags(parser)
    add_model_flags(parser)


def _check_flags(given: argparse.Namespace, format_: str) -> None:
    """Refuse a flag that this format would pass over."""
    if given.with_ids and format_ != "html":
        raise InputError("Only the viewer lists rows: write an .html file, or drop --with-ids.")
    if given.slider != SIZE.id and format_ not in ("html", "gif"):
        raise InputError(
            "Only the viewer and a GIF have a slider: write an .html or .gif file, or leave out "
            "--slider."
        )
    for name in ("figure_width", "with_curves", "show"):
        if getattr(given, name) not in (None, False) and format_ not in FORMATS:
            raise InputError(
                f"--{name.replace('_', '-')} is for a figure: write .pdf, .svg, .png or .gif, or "
                "leave it out."
            )
    if given.figure_width is not None:
        width_in_points(given.figure_width)


def run(given: argparse.Namespace) -> None:
    model, format_ = chosen_model(given, given.slider), Path(given.out).suffix.lower()[1:]
    _check_flags(given, format_)
    with (
        warnings_as_notes(),
        progress() as show,
        whole_file(given.out, MAPS, force=given.force, inputs=[given.source]) as draft,
    ):
        show("Reading the source")
        whole = load_source(given.source, given)[0]
        if given.with_ids and not holdings(whole):
            raise InputError("A scenario's points have no ids: drop --with-ids.")
        source = _in_plane(whole, given)
        resampling = given.resampling or model.estimator.resampling
        draws = checked_draws(source, given.n_train, resampling, given.seed)
        recipe = Recipe(source, model, given.members, draws.resampling, given.seed)
        with workers(given):
            if format_ in ("csv", "npz"):
                show(f"Fitting {given.members} members")
                notes = _write_numbers(draft, recipe, draws.n, given.measures)
            else:
                shown, notes = given.n_train or min(draws.n, LARGEST_SIZE), list(source.notes)
                if shown < draws.n:
                    notes.append(f"The maps are of up to {shown:,} of the {draws.n:,} rows.")
                settings = _settings(whole, recipe, shown, given)
                if format_ == "html":
                    draft.write_text(_viewer(settings, given, show), encoding="utf-8")
                else:
                    notes += _write_figure(draft, settings, given, show)
    say_notes([*columns_used(whole), *dict.fromkeys(notes)], given.source)
    notice = holdings(whole, ids=given.with_ids) if format_ == "html" else ""
    say(f"Wrote {given.out}. {notice}".rstrip())


def _in_plane(source: Source, given: argparse.Namespace) -> Source:
    if given.plane or needs_plane(source):
        return project(source, given.plane or "pca")
    source.require_plane()
    return source


def _settings(whole: Source, recipe: Recipe, n: int, given: argparse.Namespace) -> ExploreSettings:
    """Those of Explore, at the training size ``n``."""
    if len(ids := given.measures) > len(FOUR_MAPS):
        raise InputError(
            f"The viewer and figures show up to four maps, and --measures names {len(ids)}."
        )
    if n > LARGEST_SIZE:
        raise InputError(
            f"The viewer and figures take --n-train up to {LARGEST_SIZE}, not {n}: "
            "lower it, or write .csv or .npz."
        )
    if recipe.members > (most := members_setting(recipe.source).adjust(MEMBERS.high)):
        raise InputError(f"The viewer and figures take up to {most} members.")
    values: dict[str, Any] = vars(recipe) | {"n": n, "slider": given.slider}
    values |= {} if ids is FOUR_MAPS else {"maps": tuple(ids)}  # Else those that the model has.
    values |= {} if given.show is None else {"show": tuple(given.show)}
    if recipe.source is not whole:
        values |= {"source": whole, "plane": given.plane or "pca", "judge": "all"}
    settings = ExploreSettings.of(**values)
    if given.slider not in settings.movables:
        raise InputError(
            f"With --estimator {recipe.model.id}, --slider must be one of "
            f"{listed(list(settings.movables))}, not {given.slider!r}."
        )
    return settings


def _fitted(
    settings: ExploreSettings, places: Sequence[Place], show: Show, *, curves: bool
) -> Runner:
    runner, symbol = Runner(), settings.axis.symbol
    for number, place in enumerate(places, start=1):
        show(f"Stop {number} of {len(places)}: {symbol} = {as_text(place)}")
        runner(settings.sweep.fields(place, settings.window))
        if curves:
            runner(settings.sweep.metrics(place))
    return runner


def _write_figure(
    path: Path, settings: ExploreSettings, given: argparse.Namespace, show: Show
) -> list[str]:
    scene = EXPLORE.scene(settings)
    if lacking := [name for name in given.show or () if name not in scene.overlays]:
        raise InputError(
            f"Here --show takes {listed(list(scene.overlays))}, and not {lacking[0]!r}."
        )
    charts = [chart.id for chart in scene.charts if given.with_curves]
    order = Order(path.suffix[1:], given.figure_width or "slide", charts=charts)
    is_sweep = charts or order.format == "gif"
    places = scene.axis.values if is_sweep else [settings.place]
    runner = _fitted(settings, places, show, curves=given.with_curves)
    show("Drawing the figure")
    path.write_bytes(signed(runner(drawing(scene, order, runner)), path.suffix))
    sweep, place = settings.sweep, settings.place
    return list(runner(sweep.metrics(place)).notes if charts else runner(sweep.fits[place]).notes)


def _viewer(settings: ExploreSettings, given: argparse.Namespace, show: Show) -> str:
    runner = _fitted(settings, settings.axis.values, show, curves=True)
    show("Writing the viewer")
    return offline_viewer(EXPLORE, settings, runner, ids=given.with_ids)


def _write_numbers(path: Path, recipe: Recipe, n: int, ids: list[str]) -> list[str]:
    source, ensemble = recipe.source, recipe.fit(n)
    maps = ensemble.maps()
    if path.suffix == ".csv":
        table = labeled(
            {"estimator": recipe.model.title, "n": n},
            maps.to_frame(ids).assign(**axis_columns(source)),
        )
        path.write_text(as_csv(table), encoding="utf-8")
    else:
        arrays: dict[str, Any] = {
            **maps.available(ids),
            "version": NPZ_VERSION,
            "x": maps.grid.xs,
            "y": maps.grid.ys,
            "n": n,
            "classes": source.classes.astype(str),
            "features": np.array(source.feature_names),
            "predicted": maps.predicted_codes.reshape(maps.grid.shape),
        }
        np.savez_compressed(path, **arrays)
    missing = (maps.why_missing(id_) for id_ in ids)
    return [*ensemble.notes, *filter(None, missing)]
