"""Hand freed memory back to the system."""

import ctypes
import gc
import sys
import threading

SECONDS_BETWEEN = 10.0
M_ARENA_MAX = -8  # From malloc.h.


_LIBC = ctypes.CDLL(None) if sys.platform == "linux" else None
_IS_GLIBC = hasattr(_LIBC, "malloc_trim")


def release_memory() -> None:
    gc.collect()
    if _LIBC and _IS_GLIBC:
        _LIBC.malloc_trim(0)


def keep_memory_level() -> None:
    """In the background. glibc holds on to what a thread has freed, and each rerun is a thread."""
    if _LIBC and _IS_GLIBC:
        _LIBC.mallopt(M_ARENA_MAX, 1)  # The free end of a thread's own arena cannot be trimmed.

    def work() -> None:
        while not threading.Event().wait(SECONDS_BETWEEN):
            release_memory()

    threading.Thread(target=work, daemon=True, name="memory").start()
