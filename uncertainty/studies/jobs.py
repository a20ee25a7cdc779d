"""Computations as values, so that equal ones are done once and unwanted ones not at all."""

import hashlib
from collections.abc import Callable
from typing import Any, Generic, Protocol, TypeVar

Result_co = TypeVar("Result_co", covariant=True)
Result = TypeVar("Result")


class Job(Generic[Result_co]):
    """A call of a module's function. Arguments that are jobs stand for their results.

    Other arguments must show their whole value in their ``repr``, which `key` is a digest of.
    """

    def __init__(self, function: Callable[..., Result_co], *arguments: object) -> None:
        self.function, self.arguments = function, arguments
        call = f"{function.__module__}.{function.__qualname__}{arguments!r}"
        self.key = hashlib.blake2b(call.encode(), digest_size=12).hexdigest()
        self.inputs: list[Job[Any]] = [value for value in arguments if isinstance(value, Job)]

    def __repr__(self) -> str:
        return f"<Job {self.key}>"

    def call(self, result_of: Callable[["Job[Any]"], object]) -> Result_co:
        """Run the function, given a way to get its inputs."""
        values = [result_of(a) if isinstance(a, Job) else a for a in self.arguments]
        return self.function(*values)


class Run(Protocol):
    """Anything that gives a job's result."""

    def __call__(self, job: Job[Result], /) -> Result: ...


class Runner:
    """Runs jobs here and now, each once."""

    def __init__(self) -> None:
        self._results: dict[str, Any] = {}

    def __call__(self, job: Job[Result]) -> Result:
        if job.key not in self._results:
            self._results[job.key] = job.call(self)
        result: Result = self._results[job.key]
        return result
