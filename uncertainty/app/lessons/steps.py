"""The states that a lesson's figure goes through, for a clicker or a page without a server."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from uncertainty.app.lessons.files import Lesson
from uncertainty.figures.views.registry import VIEWS


@dataclass(frozen=True)
class Step:
    """A caption, and all the figure's settings as in a link."""

    say: str
    settings: Mapping[str, Any]


def steps_of(lesson: Lesson) -> list[Step]:
    """What follows the figure's start. Without ``[[steps]]``, that is the slider's far end."""
    if lesson.steps:
        return [
            Step(one["say"], {**lesson.settings, **{k: v for k, v in one.items() if k != "say"}})
            for one in lesson.steps
        ]
    scene = VIEWS[lesson.figure].scene(lesson.start)
    axis = scene.axis
    end = axis.values[0] if scene.view.stop == axis.values[-1] else axis.values[-1]
    return [Step(f"{axis.label}: {end:g}", {**lesson.settings, axis.id: end})]
