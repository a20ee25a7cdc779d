"""The limits on work: what would not fit in memory, or would take hours, is refused at once.

`models/cost.py` estimates the work of each kind of model.
"""

import math
import os
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from uncertainty.errors import InputError

FLOAT = 8  # bytes
MOST_HOURS = 1.0
HOURS_VARIABLE = "UNCERTAINTY_MAPS_HOURS"
MEMORY_VARIABLE = "UNCERTAINTY_MAPS_MEGABYTES"  # That one process may take.
# Work below this is not worth a question to the system.
SMALL_BYTES = 50e6
MACHINE_SHARE = 0.8  # Of the free memory. The rest is for other programs, and an estimate's error.
CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


@dataclass(frozen=True)
class Work:
    """An estimate of the time, and of the bytes that are needed at once."""

    seconds: float = 0.0
    memory: float = 0.0

    def require(self, task: str, remedy: str) -> None:
        """Refuse ``task``, which opens the sentence, if it is over a limit."""
        if self.memory > SMALL_BYTES and self.memory > (free := free_memory()):
            raise InputError(
                f"{task} would need about {_gigabytes(self.memory)} of memory, "
                f"and {_gigabytes(free)} is available: {remedy}."
            )
        if (hours := self.seconds / 3600) > (most := _limit(HOURS_VARIABLE, MOST_HOURS)):
            raise InputError(
                f"{task} would take about {hours:,.1f} hours, and the limit is {most:g}: {remedy}. "
                f"The environment variable {HOURS_VARIABLE} sets another limit."
            )


def free_memory() -> float:
    """The bytes that this process can still get, from the machine and under its own limits."""
    used = psutil.Process().memory_info()
    free = psutil.virtual_memory().available
    with suppress(OSError, RuntimeError):  # As on a Windows whose performance counters are off.
        free += psutil.swap_memory().free
    rooms = [MACHINE_SHARE * free, process_memory() - used.rss]
    if sys.platform == "linux":
        import resource

        for kind, taken in ((resource.RLIMIT_AS, used.vms), (resource.RLIMIT_DATA, used.data)):
            if (most := resource.getrlimit(kind)[0]) != resource.RLIM_INFINITY:
                rooms.append(most - taken)
        with suppress(OSError, ValueError):  # Without a limit, it is missing or says "max".
            rooms.append(int(CONTAINER_LIMIT.read_text(encoding="ascii")) - used.rss)
    return float(max(0, min(rooms)))


def process_memory(default: float = math.inf) -> float:
    """The bytes that one process may take."""
    return 1e6 * _limit(MEMORY_VARIABLE, default / 1e6)


def _limit(variable: str, default: float) -> float:
    text = os.environ.get(variable) or default
    with suppress(ValueError):
        if float(text) > 0:
            return float(text)
    raise InputError(f"{variable} must be a positive number or inf, not {text!r}.")


def _gigabytes(count: float) -> str:
    return f"{count / 1e9:,.1f} GB"
