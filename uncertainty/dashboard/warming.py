"""Compute what visitors will ask for first, whenever nobody is waiting for anything else."""

import threading
from contextlib import suppress

from uncertainty.dashboard.shared import shared_scheduler
from uncertainty.errors import InputError
from uncertainty.lessons.files import Lesson, load_lessons
from uncertainty.lessons.quantities import filled
from uncertainty.lessons.scene import lesson_scene
from uncertainty.lessons.steps import steps_of
from uncertainty.runtime.jobs import Job, Result
from uncertainty.runtime.scheduler import Scheduler
from uncertainty.views.explore.scene import explore_scene
from uncertainty.views.explore.settings import ExploreSettings


def warm(scheduler: Scheduler, lessons: list[Lesson]) -> None:
    """The default view, then each lesson's figure and numbers."""

    def when_idle(job: Job[Result]) -> Result:
        scheduler.wait_until_idle()
        return scheduler(job)

    for job in explore_scene(ExploreSettings.from_query({})).jobs:
        when_idle(job)
    for lesson in lessons:
        with suppress(InputError):  # Its page says what is wrong with a lesson.
            kind = type(lesson.start)
            for start in (lesson.start, *(kind.from_query(s.settings) for s in steps_of(lesson))):
                for job in lesson_scene(lesson, start).jobs:
                    when_idle(job)
            for section in lesson.sections:
                filled(lesson, section, when_idle)


def start_warming(*, classroom: bool) -> None:
    """Start the workers too. A classroom gets its lessons as well as the default view."""
    scheduler = shared_scheduler(classroom=classroom)

    def work() -> None:
        warm(scheduler, list(load_lessons()[0].values()) if classroom else [])
        if classroom:
            print("The default view and the lessons are ready.", flush=True)

    threading.Thread(target=work, daemon=True, name="warming").start()
