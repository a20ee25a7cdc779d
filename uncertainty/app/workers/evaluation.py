"""What a worker does with a task. Fits and other steps on the way stay in its own cache."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from typing import Any

from uncertainty import plugins
from uncertainty.app.workers.cache import Cache, Outcome, size_of
from uncertainty.errors import InputError
from uncertainty.figures.jobs import Given, Job

# After this, a task hands back what it has, so that more urgent ones get their turn.
SLICE_SECONDS = 0.3
OUT_OF_MEMORY = (
    "This needs more memory than the server allows: use fewer members, rows or features."
)


@dataclass(frozen=True)
class Task:
    """Jobs of one origin. ``owner`` names the upload that they use."""

    jobs: Sequence[Job[Any]]
    owner: str = ""


class Evaluator:
    """``fetch`` gives the value of a `Given`, which may have come without it.

    An interruption is safe only within ``stoppable``: elsewhere it could break the cache.
    """

    def __init__(
        self,
        capacity: int,
        fetch: Callable[[Given[Any]], object],
        stoppable: Callable[[], AbstractContextManager[None]] = nullcontext,
    ) -> None:
        self.cache, self._fetch, self._stoppable = Cache(capacity), fetch, stoppable

    def outcomes(self, task: Task) -> Iterator[tuple[str, Outcome]]:
        """Of the task's first job, and of as many more as fit into a slice of time."""
        end, steps = time.monotonic() + SLICE_SECONDS, dict[str, Outcome]()
        for job in task.jobs:
            yield job.key, self.cache.get(job.key) or self._attempt(job, steps, task.owner)
            # A step that is too large for the cache would be lost.
            if time.monotonic() > end and all(key in self.cache for key in steps):
                return

    def _attempt(self, job: Job[Any], steps: dict[str, Outcome], owner: str) -> Outcome:
        for needed in job.inputs:
            if needed.key not in steps:
                step = self.cache.get(needed.key) or self._attempt(needed, steps, owner)
                steps[needed.key] = step
                if step.size <= self.cache.maxsize:
                    self.cache[needed.key] = step
            if steps[needed.key].error:
                return replace(steps[needed.key], owner=owner)
        return replace(self._call(job, steps), owner=owner)

    def _call(self, job: Job[Any], steps: dict[str, Outcome]) -> Outcome:
        try:
            if isinstance(job, Given):
                value = self._fetch(job)
            else:
                plugins.use(job.plugins)
                with self._stoppable():
                    value = job.call(lambda needed: steps[needed.key].value)
            return Outcome(value, size=size_of(value))
        except MemoryError:
            return Outcome(error=OUT_OF_MEMORY)
        except Exception as error:
            if (line := plugins.explained(error)) or isinstance(error, InputError):
                return Outcome(error=line or str(error))
            return unexpected(error)


def unexpected(error: Exception) -> Outcome:
    """Log a fault of ours. Its text could hold another visitor's data, so it is not passed on."""
    logging.getLogger(__name__).error("A computation failed", exc_info=error)
    return Outcome(
        error=f"This could not be computed ({type(error).__name__}); see the server's log."
    )
