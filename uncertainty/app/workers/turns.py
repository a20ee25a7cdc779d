"""Whose jobs go next, on which worker, and which tasks should stop. Not safe for threads."""

import time
from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from typing import Any

from cachetools import LRUCache

from uncertainty.app.workers.cache import Outcome
from uncertainty.app.workers.evaluation import Task
from uncertainty.figures.jobs import Job

LONG_SECONDS = 2.0
ORIGINS_REMEMBERED = 300

Queue = dict[str, list[Job[Any]]]  # Jobs by their origin, in order.


@dataclass
class Request:
    """What one visitor lacks, stage by stage. The first stage is urgent."""

    visitor: str
    queues: list[Queue] = field(default_factory=list)
    owner: str = ""
    expires: float = 0.0
    # Turns go by this time: that of asking, put back by the work done since.
    due: float = 0.0
    awaited: frozenset[str] = frozenset()
    # By origin. These are not cached, since another try may well succeed.
    lost: dict[str, Outcome] = field(default_factory=dict)
    is_background: bool = False  # Nobody waits for it, so it gives way to all others.

    @property
    def party(self) -> str:
        """Tabs on the same upload share one turn."""
        return self.owner or self.visitor

    def want(self, stages: Sequence[Sequence[Job[Any]]], done: Container[str]) -> None:
        self.queues = [{} for _ in stages]
        for queue, jobs in zip(self.queues, stages, strict=True):
            for job in jobs:
                if job.key not in done and job.origin not in self.lost:
                    queue.setdefault(job.origin, []).append(job)

    def lacking(self, origin: str) -> set[str]:
        return {job.key for queue in self.queues for job in queue.get(origin, ())}

    def strike(self, origin: str, done: Container[str]) -> None:
        for queue in self.queues:
            if rest := [job for job in queue.get(origin, ()) if job.key not in done]:
                queue[origin] = rest
            else:
                queue.pop(origin, None)


@dataclass(frozen=True)
class Turn:
    """A task that is running."""

    task: Task
    request: Request
    party: str
    is_urgent: bool
    started: float = field(default_factory=time.monotonic)

    @property
    def origin(self) -> str:
        return self.task.jobs[0].origin

    @property
    def keys(self) -> set[str]:
        return {job.key for job in self.task.jobs}

    @property
    def seconds(self) -> float:
        return time.monotonic() - self.started


@dataclass(eq=False)
class Seat:
    """A ready worker: its turn, and the seconds that its first task on each origin took."""

    turn: Turn | None = None
    origins: LRUCache[str, float] = field(default_factory=lambda: LRUCache(ORIGINS_REMEMBERED))


class Turns:
    """There should be a seat more than ``cores``: the last is kept for urgent jobs."""

    def __init__(self, cores: int) -> None:
        self.cores = cores
        self.requests: dict[str, Request] = {}
        self.seats: list[Seat] = []
        self.quiet_from = 0.0  # The time from which background requests have a turn.

    @property
    def waiting(self) -> list[Request]:
        now = time.monotonic()
        for visitor in [name for name, one in self.requests.items() if one.expires < now]:
            del self.requests[visitor]
        lacking = [one for one in self.requests.values() if any(one.queues)]
        visitors = [one for one in lacking if not one.is_background]
        return visitors or (lacking if now >= self.quiet_from else [])

    @property
    def _running(self) -> list[Turn]:
        return [seat.turn for seat in self.seats if seat.turn]

    def next_for(self, seat: Seat) -> Turn | None:
        """The earliest stage goes first, and within it the party that has had least."""
        running, waiting = self._running, self.waiting
        held = Counter(turn.party for turn in running)
        free = [one for one in waiting if held[one.party] < self._share(one.party, waiting)]
        free.sort(key=lambda one: (held[one.party], one.due))
        has_room = sum(not turn.is_urgent for turn in running) < self.cores
        stages = max((len(one.queues) for one in free), default=0) if has_room else 1
        taken = {key for turn in running for key in turn.keys}
        for stage in range(stages):
            for request in (one for one in free if stage < len(one.queues)):
                for origin, jobs in request.queues[stage].items():
                    seats = self._seats_for(origin)
                    if seats and (jobs := [job for job in jobs if job.key not in taken]):
                        turn = Turn(Task(jobs, request.owner), request, request.party, not stage)
                        return turn if seat in seats else None
        return None

    def _seats_for(self, origin: str) -> list[Seat]:
        """Idle ones that have the fit. Any, once waiting has taken as long as a refit would."""
        idle = [seat for seat in self.seats if not seat.turn]
        if having := [seat for seat in idle if origin in seat.origins]:
            return having
        for seat in self.seats:
            if turn := seat.turn:
                if origin in seat.origins:
                    if turn.seconds < seat.origins[origin]:
                        return []
                elif turn.origin == origin:
                    return []
        return idle

    def _share(self, party: str, waiting: list[Request]) -> int:
        """The seats that a party may hold. One with long tasks must leave others their part."""
        if any(turn.party == party and turn.seconds > LONG_SECONDS for turn in self._running):
            return max(1, self.cores // len({party, *(one.party for one in waiting)}))
        return self.cores

    def should_go_on(self, seat: Seat) -> bool:
        turn, waiting = seat.turn, self.waiting
        assert turn
        lacking = {key for one in waiting for key in one.lacking(turn.origin)}
        # A fit that is under way serves the origin's other jobs too.
        is_wanted = lacking & turn.keys if turn.origin in seat.origins else lacking
        ahead = sum(one.party == turn.party and one.started < turn.started for one in self._running)
        return bool(is_wanted) and ahead < self._share(turn.party, waiting)
