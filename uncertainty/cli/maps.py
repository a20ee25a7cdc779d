"""Fit an ensemble to SOURCE and map it.

An .html file is the viewer with its slider; .csv and .npz hold the maps of one size.
"""

import argparse
from pathlib import Path
from typing import Any

import numpy as np

from uncertainty.cli.models import add_model_flags, chosen_model, warnings_as_notes
from uncertainty.cli.output import Show, progress, say, say_notes
from uncertainty.cli.own_files import MAPS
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
from uncertainty.figures.views.explore.settings import ExploreSettings
from uncertainty.figures.views.explore.view import EXPLORE
from uncertainty.figures.views.sweep.jobs import LARGEST_SIZE, MEMBERS, Recipe, members_setting
from uncertainty.figures.views.sweep.slider import SIZE
from uncertainty.figures.views.sweep.tables import axis_columns, labeled
from uncertainty.measures.catalog import FOUR_MAPS, MEASURES
from uncertainty.models.projection import project
from uncertainty.settings import as_text

NPZ_VERSION = 1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="SOURCE", help=SOURCE_HELP)
    add("--out", required=True, metavar="FILE", help="ends in .html, .csv or .npz")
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
        help="for .html: n, prior, noise, shift, or a number of the estimator; default: n",
    )
    add(
        "--measures",
        nargs="+",
        choices=MEASURES,
        default=FOUR_MAPS,
        metavar="ID",
        help=f"up to four for .html, of {', '.join(MEASURES)}",
    )
    ids = "for .html of a table: list the most uncertain rows under their ids"
    add("--with-ids", action="store_true", help=ids)
    add_source_flags(parser)
    add_model_flags(parser)


def run(given: argparse.Namespace) -> None:
    model = chosen_model(given, given.slider)
    is_viewer = Path(given.out).suffix.lower() == ".html"
    if given.with_ids and not is_viewer:
        raise InputError("Only the viewer lists rows: write an .html file, or drop --with-ids.")
    if given.slider != SIZE.id and not is_viewer:
        raise InputError(
            "Only the viewer has a slider: write an .html file, or leave out --slider."
        )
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
            if is_viewer:
                shown, notes = given.n_train or min(draws.n, LARGEST_SIZE), list(source.notes)
                if shown < draws.n:
                    notes.append(f"The viewer trains on up to {shown:,} of the {draws.n:,} rows.")
                draft.write_text(_viewer(whole, recipe, shown, given, show), encoding="utf-8")
            else:
                show(f"Fitting {given.members} members")
                notes = _write_numbers(draft, recipe, draws.n, given.measures)
    say_notes([*columns_used(whole), *notes], given.source)
    notice = holdings(whole, ids=given.with_ids) if is_viewer else ""
    say(f"Wrote {given.out}. {notice}".rstrip())


def _in_plane(source: Source, given: argparse.Namespace) -> Source:
    if given.plane or needs_plane(source):
        return project(source, given.plane or "pca")
    source.require_plane()
    return source


def _viewer(whole: Source, recipe: Recipe, n: int, given: argparse.Namespace, show: Show) -> str:
    """Explore's offline viewer, which opens at the training size ``n``."""
    if len(ids := given.measures) > len(FOUR_MAPS):
        raise InputError(f"The viewer shows up to four maps, and --measures names {len(ids)}.")
    if n > LARGEST_SIZE:
        raise InputError(
            f"The viewer takes --n-train up to {LARGEST_SIZE}, not {n}: "
            "lower it, or write .csv or .npz."
        )
    if recipe.members > (most := members_setting(recipe.source).adjust(MEMBERS.high)):
        raise InputError(f"The viewer takes up to {most} members.")
    values: dict[str, Any] = vars(recipe) | {"n": n, "slider": given.slider}
    values |= {} if ids is FOUR_MAPS else {"maps": tuple(ids)}  # Else those that the model has.
    if recipe.source is not whole:
        values |= {"source": whole, "plane": given.plane or "pca", "judge": "all"}
    settings = ExploreSettings.of(**values)
    if given.slider not in settings.movables:
        raise InputError(
            f"With --estimator {recipe.model.id}, --slider must be one of "
            f"{listed(list(settings.movables))}, not {given.slider!r}."
        )
    runner, axis = Runner(), settings.axis
    for number, place in enumerate(axis.values, start=1):
        show(f"Stop {number} of {len(axis.values)}: {axis.symbol} = {as_text(place)}")
        runner(settings.sweep.fields(place, settings.window))
        runner(settings.sweep.metrics(place))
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
