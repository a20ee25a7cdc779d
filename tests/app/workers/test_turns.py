"""The rules of turns, without workers. A turn's age is set by hand."""

import math
import time
from dataclasses import replace

import pytest

from uncertainty.app.workers.turns import LONG_SECONDS, Request, Seat, Turns
from uncertainty.figures.jobs import Given, Job

FIT = Job(abs, Given(-1))
MAP, CURVE = Job(str, FIT), Job(repr, FIT)
OTHERS = [Job(abs, number) for number in range(6)]


@pytest.fixture
def turns():
    turns = Turns(2)
    turns.seats = [Seat() for _ in range(3)]
    return turns


def ask(turns, visitor, *stages, owner=""):
    turns.requests[visitor] = Request(visitor, owner=owner, expires=math.inf)
    turns.requests[visitor].want(stages, ())


def start(turns, place, ago=0.0):
    seat = turns.seats[place]
    if turn := turns.next_for(seat):
        seat.turn = replace(turn, started=time.monotonic() - ago)
    return turn and turn.task.jobs


def test_jobs_of_one_fit_and_stage_make_one_task(turns):
    ask(turns, "me", [MAP, OTHERS[0], CURVE], [Job(int, FIT)])
    assert [start(turns, place) for place in range(2)] == [[MAP, CURVE], [OTHERS[0]]]


def test_a_job_goes_to_the_worker_that_has_its_fit(turns):
    turns.seats[2].origins[FIT.key] = 1000.0
    ask(turns, "me", [MAP])
    assert [start(turns, place) for place in range(3)] == [None, None, [MAP]]


@pytest.mark.parametrize(("fit_seconds", "elsewhere"), [(1000.0, None), (0.5, [MAP])])
def test_a_busy_worker_is_waited_for_only_as_long_as_a_refit_takes(turns, fit_seconds, elsewhere):
    turns.seats[0].origins[FIT.key] = fit_seconds
    ask(turns, "other", OTHERS[:1])
    start(turns, 0, ago=1)
    ask(turns, "me", [MAP])
    assert start(turns, 1) == elsewhere


def test_one_worker_is_kept_for_what_is_shown(turns):
    ask(turns, "a", [], OTHERS[:3])
    ask(turns, "b", [], OTHERS[3:])
    assert [start(turns, place) for place in range(3)] == [[OTHERS[0]], [OTHERS[3]], None]
    ask(turns, "c", [MAP])
    assert start(turns, 2) == [MAP]


def test_long_tasks_on_one_upload_keep_one_worker_once_others_wait(turns):
    for place in range(2):
        ask(turns, f"tab {place}", [OTHERS[place]], owner="wide table")
        start(turns, place, ago=3 * LONG_SECONDS - place)
    assert [turns.should_go_on(seat) for seat in turns.seats[:2]] == [True, True]
    ask(turns, "student", [MAP], OTHERS[2:])
    assert [turns.should_go_on(seat) for seat in turns.seats[:2]] == [True, False]
    turns.seats[1].turn = None
    assert [start(turns, place) for place in (1, 2)] == [[MAP], [OTHERS[2]]]


@pytest.mark.parametrize("is_fitted", [False, True])
def test_a_fit_goes_on_if_another_job_needs_it(turns, is_fitted):
    seat = turns.seats[0]
    ask(turns, "me", [MAP])
    start(turns, 0)
    if is_fitted:
        seat.origins[FIT.key] = 1.0
    ask(turns, "me", [CURVE])
    assert turns.should_go_on(seat) != is_fitted
    ask(turns, "me", OTHERS)
    assert not turns.should_go_on(seat)
