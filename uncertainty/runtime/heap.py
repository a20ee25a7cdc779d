"""Hand freed memory back to the system."""

import ctypes
import gc
import sys
import threading

SECONDS_BETWEEN = 10.0
M_ARENA_MAX = -8  # From malloc.h.


def keep_memory_level() -> None:
    """In the background. glibc holds on to what a thread has freed, and each rerun is a thread."""
    libc = ctypes.CDLL(None) if sys.platform == "linux" else None
    trim = getattr(libc, "malloc_trim", None)
    if libc and trim:
        libc.mallopt(M_ARENA_MAX, 1)  # The free end of a thread's own arena cannot be trimmed.

    def work() -> None:
        pause = threading.Event()
        while not pause.wait(SECONDS_BETWEEN):
            gc.collect()
            if trim:
                trim(0)

    threading.Thread(target=work, daemon=True, name="memory").start()
