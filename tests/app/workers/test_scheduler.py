import threading
import time
from collections import Counter, defaultdict
from operator import countOf

import numpy as np
import pytest

from uncertainty import InputError
from uncertainty.app.workers.scheduler import Scheduler
from uncertainty.figures.jobs import Job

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
    scheduler, shared = Scheduler(2, 10**6), Job(held, "fit")
    jobs = [Job(counted, name, shared) for name in "abc"]
    for visitor, job in enumerate(jobs):
        scheduler.ask(str(visitor), [[job]])
    gates["fit"].set()
    assert [scheduler(job) for job in jobs] == ["afit", "bfit", "cfit"]
    assert calls == dict.fromkeys(["fit", "a", "b", "c"], 1)


@pytest.mark.parametrize("leaves", ["by changing their mind", "silently"])
def test_work_that_nobody_waits_for_is_dropped(leaves):
    scheduler = Scheduler(1, 10**6, lease=0.5)
    scheduler.ask("visitor", [[Job(held, "first"), Job(counted, "unwanted")]])
    assert started["first"].wait(60)
    if leaves == "silently":
        time.sleep(0.6)
    else:
        scheduler.ask("visitor", [[]])
    gates["first"].set()
    scheduler(Job(held, "first"))
    scheduler(Job(counted, "later"))
    scheduler.close()
    assert calls == {"first": 1, "later": 1}


def test_long_jobs_of_one_visitor_do_not_block_another():
    scheduler = Scheduler(2, 10**6)
    scheduler.ask("heavy", [[Job(held, str(number)) for number in range(9)]])
    assert all(started[name].wait(60) for name in "01")
    light = Job(counted, "light")
    assert scheduler.ask("light", [[light]], seconds=30)[light.key].value == "light"
    assert calls == {"0": 1, "1": 1, "light": 1}
    scheduler.ask("heavy", [[]])


def test_a_wait_ends_when_a_newer_request_overtakes_it():
    scheduler, job = Scheduler(1, 10**6), Job(held, "slow")
    assert scheduler.ask("me", [[job]], seconds=600, is_overtaken=started["slow"].is_set) == {}


def test_what_is_shown_goes_before_what_others_want_in_advance():
    scheduler = Scheduler(1, 10**6)
    for name in "ab":
        scheduler.ask(name, [[Job(held, name)]])
        assert started[name].wait(60)
    later, shown = Job(counted, "in advance"), Job(counted, "shown")
    scheduler.ask("early", [[], [later]])
    scheduler.ask("late", [[shown]])
    gates["a"].set()
    scheduler.ask("early", [[], [later]], seconds=60)
    assert list(calls) == ["a", "b", "shown", "in advance"]


def test_the_cache_stays_within_its_bytes_and_keeps_what_is_used():
    scheduler, favorite = Scheduler(1, 100_000), Job(counted, "favorite")
    for number in range(30):
        scheduler(favorite)
        scheduler(Job(block, number, 20_000))
        assert scheduler.cache.currsize <= 100_000
    assert calls["favorite"] == 1
    assert Job(block, 0, 20_000).key not in scheduler.cache
    with pytest.raises(InputError, match="too large"):
        scheduler(Job(block, 0, 200_000))


def test_only_what_was_asked_for_reaches_the_server():
    scheduler, fit = Scheduler(1, 10**7), Job(block, 1, 1_000_000)
    assert scheduler(Job(len, fit)) == 1_000_000
    assert scheduler.cache.currsize < 10_000


def test_a_step_that_is_too_large_to_cache_still_serves_all_jobs_of_its_task():
    scheduler, fit = Scheduler(1, 100_000), Job(counted, "x" * 200_000)
    jobs = [Job(countOf, fit, letter) for letter in "xy"]
    done = scheduler.ask("visitor", [jobs], seconds=60)
    assert ([done[job.key].value for job in jobs], calls.total()) == ([200_000, 0], 1)


def test_a_refusal_reaches_everything_that_depends_on_it():
    with pytest.raises(InputError, match=r"^No\.$"):
        Scheduler(1, 10**6)(Job(counted, "after", Job(refuse)))
    assert "after" not in calls


def test_arguments_that_differ_anywhere_give_different_keys():
    long = np.zeros(10_000)
    dented = np.where(np.arange(10_000) == 5000, 1e-300, long)
    arguments = [
        long,
        dented,
        long.reshape(2, -1),
        long.view(np.int64),
        1,
        1.0,
        True,
        "1",
        (1,),
        [1],
    ]
    assert len({Job(block, one).key for one in arguments}) == len(arguments)
    assert Job(block, long).key == Job(block, long.copy()).key


@pytest.mark.parametrize("argument", [object(), np.array([None]), {"a": object()}, {1}, print])
def test_an_argument_without_a_whole_digest_is_refused(argument):
    with pytest.raises(TypeError, match="no whole digest"):
        Job(block, (argument,))


def test_a_function_that_its_name_does_not_identify_is_refused():
    with pytest.raises(TypeError, match="define it in a module"):
        Job(lambda: 1)


def test_work_in_the_background_gives_way_to_a_visitor_and_then_goes_on(monkeypatch):
    monkeypatch.setattr("uncertainty.app.workers.scheduler.QUIET_SECONDS", 0.05)
    scheduler, early = Scheduler(2, 10**6), Job(counted, "early")
    scheduler.ask("student", [[Job(held, "urgent")]])
    assert started["urgent"].wait(10)
    assert scheduler.ask("warming", [[], [early]], seconds=0.3, is_background=True) == {}
    gates["urgent"].set()
    assert scheduler(early, is_background=True) == "early"
