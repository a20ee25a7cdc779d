"""Computations as values, so that equal ones are done once and unwanted ones not at all."""

import hashlib
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from types import NoneType
from typing import Any, Generic, Protocol, TypeVar
from uuid import uuid4

import numpy as np

from uncertainty.data import Dataset
from uncertainty.plugins import loaded

Result_co = TypeVar("Result_co", covariant=True)
Result = TypeVar("Result")
_PLAIN, _SEQUENCE = (str, float, int, NoneType), (tuple, list)


class Job(Generic[Result_co]):
    """A call of a module's function. Arguments that are jobs stand for their results.

    Equal calls have the same ``key``, which is a digest of every argument's whole value.
    """

    def __init__(self, function: Callable[..., Result_co], *arguments: object) -> None:
        if "<" in function.__qualname__:  # Two lambdas or closures can share a name.
            raise TypeError(f"A job cannot call {function.__qualname__}: define it in a module.")
        self.function, self.arguments = function, arguments
        self.plugins, _, version = loaded()  # A worker runs the job with these.
        call = function.__module__, function.__qualname__, _identity(arguments), version
        self.key = hashlib.blake2b(repr(call).encode(), digest_size=12).hexdigest()
        self.inputs: list[Job[Any]] = [value for value in arguments if isinstance(value, Job)]
        computed = (one for one in self.inputs if not isinstance(one, Given))
        # The key of the job that this one goes back to by first arguments: as a rule, a fit.
        self.origin: str = next((one.origin for one in computed), self.key)

    def __repr__(self) -> str:
        return f"<Job {self.key}>"

    def call(self, result_of: Callable[["Job[Any]"], object]) -> Result_co:
        """Run the function, given a way to get its inputs."""
        values = [result_of(a) if isinstance(a, Job) else a for a in self.arguments]
        return self.function(*values)


class Given(Job[Result]):
    """A large argument of many jobs. It is digested once, and sent to a worker once."""

    def __init__(self, value: Result) -> None:
        super().__init__(_itself, value)


class Unique(Given[Result]):
    """An argument that has no digest, such as a user's model. Its key is like no other."""

    def __init__(self, value: Result) -> None:
        Job.__init__(self, _itself, uuid4().hex)
        self.arguments = (value,)


def _itself(value: Result) -> Result:
    return value


def _identity(value: Any) -> object:
    """``value`` in plain tuples, text and numbers, whose ``repr`` leaves nothing out."""
    if isinstance(value, _PLAIN):
        return value
    if isinstance(value, Job):
        return "Job", value.key
    if isinstance(value, _SEQUENCE):
        return type(value).__name__, *map(_identity, value)
    if isinstance(value, dict):
        return "dict", *map(_identity, value.items())
    if isinstance(value, Dataset):
        return "Dataset", value.digest
    if isinstance(value, np.ndarray | np.generic) and not value.dtype.hasobject:
        return "array", value.dtype.descr, value.shape, hashlib.blake2b(value.tobytes()).digest()
    if is_dataclass(value):
        kind = type(value).__module__, type(value).__qualname__
        return kind, *(_identity(getattr(value, one.name)) for one in fields(value))
    raise TypeError(f"A job cannot take a {type(value).__name__}, which has no whole digest.")


class Run(Protocol):
    """Anything that gives a job's result."""

    def __call__(self, job: Job[Result], /) -> Result: ...


class Runner:
    """Runs jobs here and now, each once."""

    def __init__(self) -> None:
        self.results: dict[str, Any] = {}

    def __call__(self, job: Job[Result]) -> Result:
        if job.key not in self.results:
            self.results[job.key] = job.call(self)
        result: Result = self.results[job.key]
        return result
