"""The offline viewer of ``maps``, whose slider also stops at the size that was asked for."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property

from uncertainty.cli.output import Show
from uncertainty.data import Source
from uncertainty.ensemble import Ensemble
from uncertainty.ensemble.catalog import FOUR_MAPS
from uncertainty.errors import InputError
from uncertainty.estimators.models import Model
from uncertainty.exports.html import offline_viewer
from uncertainty.runtime.jobs import Job, Runner
from uncertainty.views.explore.settings import ExploreSettings
from uncertainty.views.explore.view import EXPLORE
from uncertainty.views.sweep.jobs import LARGEST_SIZE, MEMBERS, SEED, Recipe, Sweep, members_setting


@dataclass(frozen=True)
class _SweepOver(Sweep):
    sizes: tuple[int, ...] = ()

    @cached_property
    def ensembles(self) -> dict[int, Job[Ensemble]]:
        return {n: Job(Recipe.fit, self.recipe, n) for n in self.sizes}


@dataclass(frozen=True)
class _AtAnySize(ExploreSettings):
    @property
    def sizes(self) -> Sequence[int]:
        return sorted({*super().sizes, self.n})

    def sweep_of(self, model: Model, resampling: str, source: Source | None = None) -> Sweep:
        usual = super().sweep_of(model, resampling, source)
        return _SweepOver(usual.recipe, usual.prior, sizes=tuple(self.sizes))


def viewer_html(recipe: Recipe, shown: int, ids: list[str], show: Show) -> str:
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
    chosen |= {"estimator": recipe.model.id, "maps": ids}
    usual = ExploreSettings.of(source, chosen | dict(recipe.model.values))
    if usual.sweep != Sweep(recipe):
        most = members_setting(source).adjust(MEMBERS.high)
        raise InputError(f"The viewer takes up to {most} members and seed {SEED.high}.")
    values = {one.name: getattr(usual, one.name) for one in fields(usual)}
    settings = replace(_AtAnySize(**values), n=shown)
    for number, n in enumerate(settings.sizes, start=1):
        show(f"Size {number} of {len(settings.sizes)}: N = {n}")
        runner(settings.sweep.fields(n, source.window))
        runner(settings.sweep.metrics(n))
    show("Writing the viewer")
    return offline_viewer(EXPLORE, settings, runner)
