"""What all visitors of one server share."""

import gc
import threading
from functools import partial

import psutil
import streamlit as st
from cachetools import LRUCache, cached
from cachetools.func import lru_cache
from joblib import cpu_count

from uncertainty.app.dashboard.upload_store import UploadStore
from uncertainty.app.lessons.files import Lesson
from uncertainty.app.lessons.scene import lesson_scene
from uncertainty.app.workers.disk import users_store
from uncertainty.app.workers.nursery import shared_nursery
from uncertainty.app.workers.scheduler import Scheduler
from uncertainty.app.workers.workers import ProcessWorker
from uncertainty.figures.scene.types import Scene
from uncertainty.figures.settings.page import PageSettings
from uncertainty.limits import process_memory
from uncertainty.plugins import fingerprint

CACHE_BYTES = 120_000_000
MOST_CORES = 8
BYTES_A_CORE = 2_000_000_000
CLASSROOM_WORKER_BYTES = 700_000_000
MOST_FIT_BYTES = 300_000_000  # That a worker caches.
LEAST_UPLOAD_BYTES = 400_000_000
# A file, its parsed cells and its numbers together take several times the file's size.
UPLOAD_LIMITS_PER_BROWSER = 10
SWEEP_SECONDS = 30
LESSON_SCENES = 32


# Unlike functools', it makes one only, however many threads ask at once.
@cached({}, key=lambda **_: None, condition=threading.Condition())
def shared_scheduler(*, classroom: bool = False) -> Scheduler:
    """The first call starts the workers, and decides how much memory they may take."""
    machine = psutil.virtual_memory().total
    cores = max(1, min(cpu_count(), MOST_CORES, round(machine / BYTES_A_CORE)))
    memory = process_memory(CLASSROOM_WORKER_BYTES if classroom else machine / 2)
    capacity = int(min(memory / 14, MOST_FIT_BYTES))
    new_worker = partial(ProcessWorker, capacity, memory, shared_nursery())
    return Scheduler(cores, CACHE_BYTES, new_worker, store=users_store())


@lru_cache(1)
def shared_store() -> UploadStore:
    each = UPLOAD_LIMITS_PER_BROWSER * st.get_option("server.maxUploadSize") * 10**6
    store = UploadStore(max(LEAST_UPLOAD_BYTES, each), each, shared_scheduler().keep_only)

    def sweep() -> None:
        while not threading.Event().wait(SWEEP_SECONDS):
            if store.sweep():
                gc.collect()

    threading.Thread(target=sweep, daemon=True, name="uploads").start()
    return store


@cached(
    LRUCache(LESSON_SCENES),
    key=lambda lesson, settings: repr((lesson, settings.to_query(), fingerprint())),
    condition=threading.Condition(),
)
def shared_scene(lesson: Lesson, settings: PageSettings) -> Scene:
    """A class asks for the same figure at once, and its readouts make that slow to describe."""
    return lesson_scene(lesson, settings)
