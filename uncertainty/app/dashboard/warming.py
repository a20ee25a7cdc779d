"""Compute what visitors will ask for first, whenever nobody is waiting for anything else."""

import threading
from contextlib import suppress
from functools import partial

from uncertainty.app.dashboard.shared import shared_scheduler
from uncertainty.app.lessons.files import Lesson, load_lessons
from uncertainty.app.lessons.quantities import filled
from uncertainty.app.lessons.scene import lesson_scene
from uncertainty.app.lessons.steps import steps_of
from uncertainty.app.workers.scheduler import Scheduler
from uncertainty.errors import InputError
from uncertainty.figures.views.explore.scene import explore_scene
from uncertainty.figures.views.explore.settings import ExploreSettings


def _warm_lesson(scheduler: Scheduler, lesson: Lesson) -> None:
    kind = type(lesson.start)
    with suppress(InputError):  # Its page says what is wrong with a lesson.
        for start in (lesson.start, *(kind.from_query(one.settings) for one in steps_of(lesson))):
            scheduler.wait_until_idle()  # Describing a scene holds up the server's own threads.
            scheduler.finish([[], *lesson_scene(lesson, start).stages], is_background=True)
        for section in lesson.sections:
            filled(lesson, section, partial(scheduler, is_background=True))


def warm(scheduler: Scheduler, lessons: list[Lesson]) -> None:
    """The default view, then each lesson's figure at every step, and its numbers."""
    stages = explore_scene(ExploreSettings.from_query({})).stages
    scheduler.finish([[], *stages], is_background=True)
    for lesson in lessons:
        _warm_lesson(scheduler, lesson)


def start_warming_lesson(lesson: Lesson) -> None:
    """While a presenter talks about the question, so that no later slide keeps a room waiting."""
    threading.Thread(target=_warm_lesson, args=(shared_scheduler(), lesson), daemon=True).start()


def start_warming(*, classroom: bool) -> None:
    """Start the workers too. A classroom gets its lessons as well as the default view."""
    scheduler = shared_scheduler(classroom=classroom)

    def work() -> None:
        warm(scheduler, list(load_lessons()[0].values()) if classroom else [])
        if classroom:
            print("The default view and the lessons are ready.", flush=True)

    threading.Thread(target=work, daemon=True, name="warming").start()
