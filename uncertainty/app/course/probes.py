"""A probe without a server: whatever depends on its place is computed on a coarse lattice."""

from collections.abc import Mapping
from functools import partial
from itertools import product
from math import floor, log10
from typing import Any

import numpy as np

from uncertainty.app.workers.cache import Outcome
from uncertainty.data.grid import Grid
from uncertainty.figures.jobs import Job
from uncertainty.figures.scene.packing import rounded
from uncertainty.figures.scene.payloads import Failure
from uncertainty.figures.scene.types import Scene
from uncertainty.figures.views.sweep.results import read_probe, read_probes

PLACES_A_SIDE = 21


def lattice(grid: Grid) -> list[tuple[float, ...]]:
    """The middles of equal cells, in few digits."""

    def along(low: float, high: float) -> list[float]:
        step = (high - low) / PLACES_A_SIDE
        middles = low + step * (np.arange(PLACES_A_SIDE) + 0.5)
        return [round(float(one), -floor(log10(step / 3))) + 0.0 for one in middles]

    return list(product(along(*grid.x), along(*grid.y)))


class Probes:
    """The jobs of a ``scene`` whose probe is at the first of ``places``, redone at all of them."""

    def __init__(self, scene: Scene, places: list[tuple[float, ...]]) -> None:
        self.scene, self.places = scene, places
        self.moving = {job.key: job for job in scene.jobs if self._reading(job)}

    @property
    def is_needed(self) -> bool:
        """The numbers on the maps alone can be read from the nearest cell."""
        series = [one.payloads for chart in self.scene.charts for one in chart.series]
        shown = [*series, *(one.values for one in self.scene.readouts)]
        jobs = (one if isinstance(one, Job) else one[0] for one in shown)
        return any(job.key in self.moving for job in jobs)

    @property
    def jobs(self) -> list[Job[Any]]:
        return [self._everywhere(job) for job in self.moving.values()]

    def payloads(self, outcomes: Mapping[str, Outcome], key: str) -> list[object]:
        """Those of one of the `moving` jobs, for each place."""
        outcome: Any = outcomes[self._everywhere(job := self.moving[key]).key]
        if outcome.error:
            return [Failure(error=outcome.error)] * len(self.places)
        picks = (one.pick for chart in self.scene.charts for one in chart.series)
        used = {"text", *self.scene.view.maps, *picks}
        results = (_given(reading, job) for reading in outcome.value)
        return [{k: _short(v) for k, v in one.items() if k in used} for one in results]

    def _reading(self, job: Job[Any]) -> Job[Any] | None:
        """The reading at the scene's probe that ``job`` goes back to, if any."""
        if job.function is read_probe:
            return job if job.arguments[1] == self.places[0] else None
        return next(filter(None, map(self._reading, job.inputs)), None)

    def _everywhere(self, job: Job[Any]) -> Job[Any]:
        reading = self._reading(job)
        assert reading
        fit, _, *rest = reading.arguments
        return Job(read_probes, fit, self.places, *rest)


def _given(reading: object, job: Job[Any]) -> Any:
    return reading if job.function is read_probe else job.call(partial(_given, reading))


def _short(value: object) -> object:
    return rounded([value])[0] if isinstance(value, float) else value
