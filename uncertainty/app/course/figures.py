"""The states that a lesson's figure has without a server: its start, and each of its steps."""

from dataclasses import dataclass, replace
from typing import Any

from uncertainty.app.course.probes import Probes, lattice
from uncertainty.app.lessons.files import Lesson
from uncertainty.app.lessons.scene import lesson_scene
from uncertainty.app.lessons.steps import Step, steps_of
from uncertainty.figures.jobs import Job
from uncertainty.figures.scene.types import Scene
from uncertainty.figures.settings.page import PageSettings
from uncertainty.figures.views.registry import VIEWS
from uncertainty.figures.views.settings import MapSettings


@dataclass(frozen=True)
class State:
    """``probes`` are there if more than the numbers on the maps follows the probe."""

    say: str
    settings: PageSettings
    scene: Scene
    probes: Probes | None = None

    @property
    def fixed_jobs(self) -> list[Job[Any]]:
        """Those that are the same wherever the probe is moved to."""
        if not (probes := self.probes):
            return self.scene.jobs
        return self.scene.jobs + [job for job in probes.scene.jobs if job.key not in probes.moving]


class Figures:
    """Making one computes nothing. A lesson is of no use without its ``essential`` jobs."""

    def __init__(self, lesson: Lesson) -> None:
        self.lesson = lesson
        self.states = [self._state(one) for one in (Step("", lesson.settings), *steps_of(lesson))]
        self.essential = {job.key for one in self.states for job in one.scene.stages[0]}

    @property
    def jobs(self) -> list[Job[Any]]:
        fixed = [job for one in self.states for job in one.fixed_jobs]
        return fixed + [job for one in self.states if one.probes for job in one.probes.jobs]

    def _state(self, step: Step) -> State:
        settings = VIEWS[self.lesson.figure].settings.from_query(step.settings)
        if not isinstance(settings, MapSettings):
            return State(step.say, settings, lesson_scene(self.lesson, settings))
        places = lattice(settings.grid)
        probes = Probes(self._maps(replace(settings, probe=places[0])), places)
        return State(step.say, settings, self._maps(settings), probes if probes.is_needed else None)

    def _maps(self, settings: MapSettings) -> Scene:
        """With the points, which can be switched on, and a zoom as the whole window."""
        scene = lesson_scene(self.lesson, replace(settings, show=(*settings.show, "points")))
        scene = replace(scene, view=replace(scene.view, show=settings.show))
        if scene.frame and settings.zoom:
            frame = replace(scene.frame, extent=settings.zoom)
            scene = replace(scene, frame=frame, view=replace(scene.view, zoom=()))
        return scene
