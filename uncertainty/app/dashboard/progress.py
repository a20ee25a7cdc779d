"""How far a visitor has come in each lesson."""

from dataclasses import dataclass
from typing import Literal

from uncertainty.app.dashboard.visit import current_visit
from uncertainty.app.lessons.files import Lesson
from uncertainty.figures.settings.memory import Memory
from uncertainty.figures.views.registry import VIEWS

Stage = Literal["question", "figure", "explanation"]


@dataclass
class Progress:
    """The figure has settings of its own, apart from the pages'. ``step`` has last set them.

    A presenter gets past the question without a ``prediction``, and comes back to ``slide``.
    """

    memory: Memory
    stage: Stage = "question"
    chosen: int | None = None
    prediction: int | None = None
    slide: int = 1
    step: int = 0
    is_warmed: bool = False

    def commit(self) -> None:
        self.prediction, self.stage = self.chosen, "figure"


def progress_in(lesson: Lesson) -> Progress:
    started: dict[str, Progress] = current_visit().lessons
    if lesson.id not in started:
        memory = Memory(VIEWS[lesson.figure].settings)
        memory.open(lesson.settings)
        started[lesson.id] = Progress(memory)
    return started[lesson.id]
