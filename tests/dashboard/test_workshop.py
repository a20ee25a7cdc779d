import threading
import time
from collections import Counter, defaultdict

import numpy as np
import pytest

from uncertainty import InputError
from uncertainty.dashboard.workshop import Workshop
from uncertainty.studies.jobs import Job

calls = Counter()
gates = defaultdict(threading.Event)
started = defaultdict(threading.Event)


@pytest.fixture(autouse=True)
def clean():
    yield
    for gate in list(gates.values()):
        gate.set()
    for registry in (calls, gates, started):
        registry.clear()


def counted(name, *inputs):
    calls[name] += 1
    return name + "".join(inputs)


def held(name):
    # Counted on entry, since it may still be held when its test ends.
    gate, result = gates[name], counted(name)
    started[name].set()
    gate.wait(60)
    return result


def block(number, size):
    return np.full(size, number, np.uint8)


def refuse():
    raise InputError("No.")


def test_equal_jobs_are_computed_once_for_all_visitors():
    workshop, shared = Workshop(2, 10**6), Job(held, "fit")
    jobs = [Job(counted, name, shared) for name in "abc"]
    for visitor, job in enumerate(jobs):
        workshop.ask(str(visitor), [job])
    gates["fit"].set()
    assert [workshop(job) for job in jobs] == ["afit", "bfit", "cfit"]
    assert calls == dict.fromkeys(["fit", "a", "b", "c"], 1)


@pytest.mark.parametrize("leaves", ["by changing their mind", "silently"])
def test_work_that_nobody_waits_for_is_dropped(leaves):
    workshop = Workshop(1, 10**6, lease=0.5)
    workshop.ask("visitor", [Job(held, "first"), Job(counted, "unwanted")])
    assert started["first"].wait(60)
    if leaves == "silently":
        time.sleep(0.6)
    else:
        workshop.ask("visitor", [])
    gates["first"].set()
    workshop(Job(counted, "later", Job(held, "first")))
    assert calls == {"first": 1, "later": 1}


def test_long_jobs_of_one_visitor_do_not_block_another():
    workshop = Workshop(2, 10**6)
    workshop.ask("heavy", [Job(held, str(number)) for number in range(9)])
    assert all(started[name].wait(60) for name in "01")
    light = Job(counted, "light")
    assert workshop.ask("light", [light], seconds=30)[light.key].value == "light"
    assert calls == {"0": 1, "1": 1, "light": 1}
    workshop.ask("heavy", [])


def test_what_is_shown_goes_before_what_others_want_in_advance():
    workshop = Workshop(1, 10**6)
    for name in "ab":
        workshop.ask(name, [Job(held, name)])
        assert started[name].wait(60)
    later, shown = Job(counted, "in advance"), Job(counted, "shown")
    workshop.ask("early", [later])
    workshop.ask("late", [shown], urgent=1)
    gates["a"].set()
    workshop.ask("early", [later], seconds=60)
    assert list(calls) == ["a", "b", "shown", "in advance"]


def test_the_cache_stays_within_its_bytes_and_keeps_what_is_used():
    workshop, favorite = Workshop(1, 100_000), Job(counted, "favorite")
    for number in range(30):
        workshop(favorite)
        workshop(Job(block, number, 20_000))
        assert workshop.results.bytes <= 100_000
    assert calls["favorite"] == 1
    assert Job(block, 0, 20_000).key not in workshop.results
    with pytest.raises(InputError, match="too large"):
        workshop(Job(block, 0, 200_000))


def test_large_results_do_not_push_small_ones_out():
    workshop, page = Workshop(1, 4_000_000), Job(counted, "page")
    workshop(page)
    for number in range(10):
        workshop(Job(block, number, 1_000_000))
    assert page.key in workshop.results


def test_a_refusal_reaches_everything_that_depends_on_it():
    with pytest.raises(InputError, match=r"^No\.$"):
        Workshop(1, 10**6)(Job(counted, "after", Job(refuse)))
    assert "after" not in calls
