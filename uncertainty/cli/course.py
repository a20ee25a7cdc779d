"""Write the lessons as a static site, which works from disk, from any web host and in an iframe.

Your own are included if UNCERTAINTY_MAPS_LESSONS names their folder.
"""

import argparse
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from typing import Any

import psutil
from joblib import effective_n_jobs

from uncertainty.app.course.figures import Figures
from uncertainty.app.course.site import Site, texts_of
from uncertainty.app.lessons.files import Lesson, load_lessons
from uncertainty.app.lessons.folder import lesson_files
from uncertainty.app.lessons.quantities import numbers_job
from uncertainty.app.lessons.reading import answer_text
from uncertainty.app.lessons.words import PLACEHOLDER
from uncertainty.app.workers.cache import Outcome
from uncertainty.app.workers.evaluation import OUT_OF_MEMORY
from uncertainty.app.workers.scheduler import Scheduler
from uncertainty.app.workers.workers import DIED, ProcessWorker
from uncertainty.cli.output import Show, progress, say, say_notes
from uncertainty.cli.workers import add_jobs_flag, check_jobs
from uncertainty.cli.writing import whole_folder
from uncertainty.errors import InputError, listed
from uncertainty.figures.jobs import Job
from uncertainty.limits import process_memory

CACHE_BYTES = 300_000_000
BYTES_A_CORE = 1_000_000_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", required=True, metavar="DIR", help="a new folder, or an earlier course's")
    add("--lessons", nargs="+", default=(), metavar="ID", help="default: all")
    add_jobs_flag(parser, default=-1)


def run(given: argparse.Namespace) -> None:
    check_jobs(given)
    kept = list[str]()
    with whole_folder(given.out, kept.append) as folder:
        figures = _checked(given.lessons)
        site = Site(folder, [one.lesson for one in figures])
        with progress() as show, closing(_scheduler(given.jobs)) as scheduler:
            compute = partial(_outcomes, scheduler, show)
            # The numbers come first: they take seconds, and some mistakes show only in them.
            compute("The numbers", [job for one in figures for job in _numbers(one.lesson)])
            mistakes, texts = list[str](), []
            for lesson in (one.lesson for one in figures):
                with _noting(lesson, mistakes):
                    texts.append(texts_of(lesson, scheduler))
            show("")
            _refuse(mistakes)
            notes = []
            for place, (one, text) in enumerate(zip(figures, texts, strict=True), start=1):
                outcomes = compute(f"Lesson {place} of {len(figures)}", one.jobs)
                notes += _failures(one, outcomes)
                site.add(one, text, outcomes)
        size = sum(path.stat().st_size for path in folder.rglob("*"))
    if kept:
        notes.append(
            f"Left as you changed it: {listed(kept)}. Such a file does not follow the lessons: "
            "move it away to have it renewed."
        )
    say_notes(notes)
    count = f"{len(figures)} lessons" if len(figures) > 1 else "1 lesson"
    say(f"Wrote {count} to {given.out} ({size / 1e6:.0f} MB): open its index.html.")


def _checked(ids: Sequence[str]) -> list[Figures]:
    """Every state of each lesson's figure, with nothing computed yet."""
    lessons, mistakes = load_lessons(ids)
    known = dict(lesson_files())
    if unknown := [id_ for id_ in ids if id_ not in known]:
        _refuse(mistakes)  # Its file may have the wrong suffix.
        raise InputError(f"There is no lesson {unknown[0]}: use {listed(list(known), 40)}.")
    figures = []
    for lesson in (one for one in lessons.values() if not one.mistakes):
        with _noting(lesson, mistakes):
            figures.append(Figures(lesson))
    _refuse(mistakes)
    return figures


@contextmanager
def _noting(lesson: Lesson, mistakes: list[str]) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        mistakes.append(f"The lesson {lesson.id}: {error}")


def _refuse(mistakes: Sequence[str]) -> None:
    for mistake in mistakes:
        say(mistake, sys.stderr)
    if mistakes:
        raise InputError("No course is written until the lessons are mended.")


def _numbers(lesson: Lesson) -> list[Job[Any]]:
    found = PLACEHOLDER.findall("\n".join([*lesson.sections.values(), answer_text(lesson)]))
    names = (name for name, setting in found if not setting)
    return [numbers_job(name, {**lesson.settings, **lesson.numbers[name]}) for name in names]


def _scheduler(jobs: int) -> Scheduler:
    machine = psutil.virtual_memory().total
    cores = max(1, min(effective_n_jobs(jobs), machine // BYTES_A_CORE))
    new_worker = partial(ProcessWorker, CACHE_BYTES, process_memory(machine / 2))
    return Scheduler(cores, CACHE_BYTES, new_worker)


def _outcomes(
    scheduler: Scheduler, show: Show, title: str, jobs: Sequence[Job[Any]]
) -> dict[str, Outcome]:
    wanted, done = {job.key: job for job in jobs}, dict[str, Outcome]()
    while lacking := [job for key, job in wanted.items() if key not in done]:
        show(f"{title}: {len(done) / len(wanted):.0%}")
        done |= scheduler.ask("course", [lacking], seconds=0.5)
    return done


def _failures(figures: Figures, outcomes: dict[str, Outcome]) -> list[str]:
    """A stop that refuses says so in the figure, as in the dashboard. A shown one must not."""
    errors = {key: one.error for key, one in outcomes.items() if one.error}
    for key, error in errors.items():
        if key in figures.essential or error in (DIED, OUT_OF_MEMORY):
            raise InputError(f"The lesson {figures.lesson.id} cannot be computed. {error}")
    about = f"In the lesson {figures.lesson.id}, some stops of the slider say"
    return [f"{about}: {error}" for error in dict.fromkeys(errors.values())]
