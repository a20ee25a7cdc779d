"""The offline viewer of ``maps``, whose slider also stops at the size that was asked for."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

from uncertainty.cli.output import Show
from uncertainty.errors import InputError, listed
from uncertainty.figures.exports.html import offline_viewer
from uncertainty.figures.jobs import Runner
from uncertainty.figures.views.explore.settings import ExploreSettings
from uncertainty.figures.views.explore.view import EXPLORE
from uncertainty.figures.views.sweep.jobs import (
    LARGEST_SIZE,
    MEMBERS,
    SEED,
    Recipe,
    members_setting,
)
from uncertainty.measures.catalog import FOUR_MAPS
from uncertainty.settings import as_text


@dataclass(frozen=True)
class _AtAnySize(ExploreSettings):
    @property
    def sizes(self) -> Sequence[int]:
        return sorted({*super().sizes, self.n})


def viewer_html(
    recipe: Recipe, shown: int, ids: Sequence[str], slider: str, show: Show, *, row_ids: bool
) -> str:
    """The viewer, which opens at the training size ``shown`` with the measures ``ids``."""
    if len(ids) > len(FOUR_MAPS):
        raise InputError(f"The viewer shows up to four maps, and --measures names {len(ids)}.")
    if shown > LARGEST_SIZE:
        raise InputError(
            f"The viewer takes --n-train up to {LARGEST_SIZE}, not {shown}: "
            "lower it, or write .csv or .npz."
        )
    runner, source = Runner(), recipe.source
    chosen = {"members": recipe.members, "seed": recipe.seed, "resampling": recipe.resampling}
    chosen |= {"estimator": recipe.model.id, "slider": slider}
    chosen |= {} if ids is FOUR_MAPS else {"maps": ids}  # Unless named, those that the model has.
    usual = ExploreSettings.of(source, chosen | dict(recipe.model.values))
    if usual.slider != slider:
        raise InputError(
            f"With --estimator {recipe.model.id}, --slider must be one of "
            f"{listed(list(usual.movables))}, not {slider!r}."
        )
    if usual.recipes != [recipe]:
        most = members_setting(source).adjust(MEMBERS.high)
        raise InputError(f"The viewer takes up to {most} members and seed {SEED.high}.")
    values = {one.name: getattr(usual, one.name) for one in fields(usual)}
    settings = replace(_AtAnySize(**values), n=shown)
    axis = settings.axis
    for number, place in enumerate(axis.values, start=1):
        show(f"Stop {number} of {len(axis.values)}: {axis.symbol} = {as_text(place)}")
        runner(settings.sweep.fields(place, source.window))
        runner(settings.sweep.metrics(place))
    show("Writing the viewer")
    return offline_viewer(EXPLORE, settings, runner, ids=row_ids)
