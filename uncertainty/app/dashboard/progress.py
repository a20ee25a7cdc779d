"""How far a visitor has come in each lesson."""

from dataclasses import dataclass, field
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
    ``figure`` and ``question`` are what the lesson's file said, so that an edit is noticed.
    """

    memory: Memory = field(default_factory=Memory)
    figure: object = None
    question: object = None
    stage: Stage = "question"
    chosen: int | None = None
    prediction: int | None = None
    typed: float | None = None
    reading: float | None = None
    slide: int = 1
    step: int = 0
    is_warmed: bool = False

    def commit(self) -> None:
        self.prediction, self.stage = self.chosen, "figure"

    def check(self) -> None:
        if self.typed is not None:
            self.reading, self.stage = self.typed, "explanation"

    def follow(self, lesson: Lesson) -> None:
        """Start the figure or the question anew if the lesson has another one by now."""
        figure = lesson.figure, lesson.settings, lesson.steps, lesson.controls
        if figure != self.figure:
            memory = Memory(VIEWS[lesson.figure].settings)
            memory.open(lesson.settings)
            self.memory, self.figure, self.step, self.is_warmed = memory, figure, 0, False
        question = lesson.choices, lesson.asked, lesson.numbers.get(lesson.asked)
        if question != self.question:
            self.chosen = self.prediction = self.typed = self.reading = None
            self.question, self.stage = question, "figure" if lesson.asked else "question"


def progress_in(lesson: Lesson) -> Progress:
    started: dict[str, Progress] = current_visit().lessons
    progress = started.setdefault(lesson.id, Progress())
    progress.follow(lesson)
    return progress
