"""The one kind of refusal."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from math import inf
from numbers import Integral, Real

MOST_LISTED = 12


class InputError(ValueError):
    """Input that cannot be used. The message says what is wrong, where, and what to do.

    Examples
    --------
    >>> from uncertainty import Grid
    >>> Grid(x=(1, 0), y=(0, 1))
    Traceback (most recent call last):
    uncertainty.errors.InputError: The grid's x must be (low, high), not [1.0, 0.0].
    """


@contextmanager
def as_input_error() -> Iterator[None]:
    """Turn a library's ``ValueError`` into an `InputError` with the same words."""
    try:
        yield
    except InputError:
        raise
    except ValueError as error:
        raise InputError(str(error)) from error


def whole_number(name: str, value: object, *, least: int) -> int:
    """``value`` as an int, or a refusal that names the argument."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}.")
    return int(value)


def positive_number(name: str, value: object) -> float:
    """``value`` as a finite float above zero, or a refusal that names the argument."""
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 < float(value) < inf:
        raise InputError(f"{name} must be a positive number, not {value!r}.")
    return float(value)


def share(name: str, value: object) -> float:
    """``value`` as a float from 0 to 1, or a refusal that names the argument."""
    if not isinstance(value, Real) or not 0 <= float(value) <= 1:
        raise InputError(f"{name} must be a number from 0 to 1, not {value!r}.")
    return float(value)


def one_of(name: str, value: object, options: tuple[str, ...]) -> str:
    """``value`` if it is among ``options``, or a refusal that lists them."""
    if not isinstance(value, str) or value not in options:
        raise InputError(f"{name} must be one of {', '.join(options)}, not {value!r}.")
    return value


def listed(names: Sequence[object], most: int = MOST_LISTED) -> str:
    """Names for a message, cut short if there are many."""
    shown = ", ".join(map(str, names[:most]))
    return shown if len(names) <= most else f"{shown} and {len(names) - most} more"
