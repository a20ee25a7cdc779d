"""Ctrl-C, SIGTERM and a closed terminal end a command in silence, with status 128 + the signal."""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

_STOPS = [one for one in signal.Signals if one.name in ("SIGINT", "SIGTERM", "SIGHUP")]


def _exit(number: int, _frame: object) -> NoReturn:
    # Raised in the middle of a library's import, an exception may be swallowed or become another.
    os._exit(128 + number)


def _unwind(number: int, _frame: object) -> NoReturn:
    raise SystemExit(128 + number)


def exit_on_signals() -> None:
    """From now on, a signal ends the process at once. One that ``nohup`` ignores stays ignored."""
    for stop in _STOPS:
        if signal.getsignal(stop) is not signal.SIG_IGN:
            signal.signal(stop, _exit)


@contextmanager
def unwinding_on_signals() -> Iterator[None]:
    """Within this block, the signals of `exit_on_signals` let ``finally`` clauses run first."""
    stops = [stop for stop in _STOPS if signal.getsignal(stop) is _exit]
    for stop in stops:
        signal.signal(stop, _unwind)
    try:
        yield
    finally:
        for stop in stops:
            signal.signal(stop, _exit)
