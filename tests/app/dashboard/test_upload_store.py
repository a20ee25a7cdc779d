import gc
import weakref

import pytest

from tests.support import eventually
from uncertainty import InputError
from uncertainty.app.dashboard.upload_store import KEPT_HOURS, UploadStore
from uncertainty.app.workers.cache import size_of
from uncertainty.app.workers.scheduler import Scheduler
from uncertainty.figures.locations import SITE
from uncertainty.figures.settings.uploads import Upload
from uncertainty.figures.views.registry import VIEWS

KEPT = KEPT_HOURS * 3600


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


def upload(shift=0):
    rows = (f"{i % 7 + shift},{i % 5},{i % 11},{'xy'[i % 2]}" for i in range(40))
    return Upload("mine.csv", "\n".join(["a,b,c,kind", *rows]).encode()).read({})


def test_a_file_lasts_as_long_as_the_docs_say_after_its_last_use():
    store = UploadStore(10**8, 10**8, lambda _: None, clock := Clock())
    store.put("me", "table", upload())
    for _ in range(3):
        clock.now += KEPT - 1
        store.sweep()
        assert (list(store.of("me")), store.of("stranger")) == (["table"], {})
    clock.now += KEPT
    assert store.of("me") == {}
    assert f"{KEPT_HOURS} hours" in (SITE / "docs" / "dashboard.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("ends", ["by ×", "in time"])
def test_nothing_of_a_file_is_left_in_memory_when_it_ends(ends):
    scheduler = Scheduler(1, 10**8)
    store = UploadStore(10**8, 10**8, scheduler.keep_only, clock := Clock())
    store.put("me", "table", upload())

    def use_on_pages():
        own = store.of("me")["table"].own
        for name in ("explore", "calibrate", "reject"):
            link = own.choice | {"estimator": "gaussian", "members": 2, "against": "none"}
            settings = VIEWS[name].settings.from_query(link, [own])
            scheduler(VIEWS[name].scene(settings).jobs[0], settings.owner)
        return weakref.ref(own.source), weakref.ref(settings.source)

    tables = use_on_pages()
    store.sweep()
    assert scheduler.cache.currsize > 0
    if ends == "by ×":
        store.remove("me", "table")
    else:
        clock.now += KEPT
        store.sweep()
    assert scheduler.cache.currsize == 0

    def is_gone():
        gc.collect()
        return not any(table() for table in tables)

    assert eventually(is_gone)


def test_what_does_not_fit_is_refused_and_nothing_is_lost():
    first, size = upload(), size_of(upload())
    store = UploadStore(int(3.5 * size), int(2.5 * size), lambda _: None)
    store.put("me", "first", first)
    store.put("me", "second", upload(1))
    with pytest.raises(InputError, match="Your files"):
        store.put("me", "third", upload(2))
    store.put("you", "first", upload(1))
    with pytest.raises(InputError, match="is full"):
        store.put("you", "second", upload(2))
    store.put("me", "second", upload(2))
    assert store.of("me")["first"] is first
    assert (len(store.of("me")), len(store.of("you"))) == (2, 1)
