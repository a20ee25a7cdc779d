"""Runs all visitors' jobs: each once, fairly, and only while someone waits for it."""

import logging
import threading
import time
from collections.abc import Callable, Sequence, Set
from functools import partial
from typing import Any, TypeVar
from uuid import uuid4

from uncertainty.app.workers.cache import ENTRY_BYTES, Cache, Outcome
from uncertainty.app.workers.disk import PayloadStore
from uncertainty.app.workers.evaluation import unexpected
from uncertainty.app.workers.turns import Request, Seat, Turn, Turns
from uncertainty.app.workers.workers import POLL_SECONDS, ThreadWorker, Worker, WorkerLost
from uncertainty.errors import InputError
from uncertainty.figures.jobs import Job

LEASE_SECONDS = 6.0
IDLE_SECONDS, OVERTAKING_SECONDS = 1.0, 0.1
RESTART_SECONDS = 10.0
QUIET_SECONDS = 2.0  # After a visitor's request, whose browser may need the same cores.
TOO_LARGE = "This result is too large to keep: use fewer members, rows or cells."

Result = TypeVar("Result")


class Scheduler:
    """Hands jobs to workers, and caches what visitors asked for. Steps on the way stay behind.

    A request lapses unless its visitor repeats it within ``lease`` seconds. Until ``cores``
    workers have come from ``new_worker``, a thread stands in. By default, all are threads.
    Payloads go to the ``store`` too, unless they come from an upload or a plug-in.
    """

    def __init__(
        self,
        cores: int,
        capacity: int,
        new_worker: Callable[[], Worker] | None = None,
        lease: float = LEASE_SECONDS,
        store: PayloadStore | None = None,
    ) -> None:
        self._store = store
        self.cache, self._turns, self._lease = Cache(capacity), Turns(cores), lease
        self._changed, self._starting = threading.Condition(), threading.Lock()
        self._owners: Set[str] | None = None
        self._started, self._is_closed = 0, False
        new_thread = partial(ThreadWorker, capacity)
        tending = [partial(self._keep_up, new_worker or new_thread)] * (cores + 1)
        if new_worker:
            tending.append(partial(self._serve, new_thread(), lambda: self._started < cores))
        self._threads = [threading.Thread(target=one, daemon=True, name="tend") for one in tending]
        for thread in self._threads:
            thread.start()

    def ask(
        self,
        visitor: str,
        stages: Sequence[Sequence[Job[Any]]],
        *,
        seconds: float = 0.0,
        owner: str = "",
        is_overtaken: Callable[[], bool] = bool,
        is_background: bool = False,
    ) -> dict[str, Outcome]:
        """Make the jobs of ``stages`` all that ``visitor`` wants, and return those that are done.

        The first stage goes before what any visitor only wants in advance. It waits up to
        ``seconds`` for the first stage that has jobs, or until the visitor's next request has
        overtaken this one. ``owner`` names the upload that the jobs use.
        """
        if not owner:
            self._recall([job for stage in stages for job in stage])
        with self._changed:
            new = Request(visitor, is_background=is_background)
            request = self._turns.requests.setdefault(visitor, new)
            if not is_background:
                self._turns.quiet_from = time.monotonic() + seconds + QUIET_SECONDS
            awaited = frozenset(job.key for job in stages[0])
            if not any(request.queues) or not awaited <= request.awaited:
                request.due = time.monotonic()
            request.awaited, request.owner = awaited, owner
            request.expires = time.monotonic() + seconds + self._lease
            request.want(stages, self.cache)
            self._changed.notify_all()
            first = next((q for q, jobs in zip(request.queues, stages, strict=True) if jobs), {})
            end = time.monotonic() + seconds
            while first and (rest := end - time.monotonic()) > 0 and not is_overtaken():
                self._changed.wait(min(rest, OVERTAKING_SECONDS))
            if not is_background:
                self._turns.quiet_from = time.monotonic() + QUIET_SECONDS
            jobs = (job for stage in stages for job in stage)
            found = {job.key: self.cache.get(job.key, request.lost.get(job.origin)) for job in jobs}
            return {key: outcome for key, outcome in found.items() if outcome}

    def _recall(self, jobs: Sequence[Job[Any]]) -> None:
        with self._changed:
            keys = [job.key for job in jobs if job.key not in self.cache and not job.plugins]
        if self._store and keys and (found := self._store.read(keys)):
            with self._changed:
                for key, (value, size) in found.items():
                    self.cache[key] = Outcome(value, size=ENTRY_BYTES + size)

    def finish(
        self, stages: Sequence[Sequence[Job[Any]]], owner: str = "", *, is_background: bool = False
    ) -> dict[str, Outcome]:
        """`ask` until all is done. Work in the background stops while any visitor is waiting."""
        visitor, done = uuid4().hex, dict[str, Outcome]()
        while any(stages := [[job for job in one if job.key not in done] for one in stages]):
            done |= self.ask(visitor, stages, seconds=1.0, owner=owner, is_background=is_background)
        return done

    def __call__(self, job: Job[Result], owner: str = "", *, is_background: bool = False) -> Result:
        """The result of ``job``, however long it takes."""
        outcome: Any = self.finish([[job]], owner, is_background=is_background)[job.key]
        if outcome.error:
            raise InputError(outcome.error)
        result: Result = outcome.value
        return result

    def keep_only(self, owners: Set[str]) -> None:
        """Drop the results and the jobs of every upload but these. Workers do so between tasks."""
        with self._changed:
            self.cache.keep_only(owners)
            self._owners = frozenset(owners)
            for request in self._turns.waiting:
                if request.owner and request.owner not in owners:
                    request.queues = []
            self._changed.notify_all()

    @property
    def crowding(self) -> float:
        """Visitors who wait, per core."""
        with self._changed:
            return len(self._turns.waiting) / self._turns.cores

    def wait_until_idle(self) -> None:
        with self._changed:
            while self._turns.waiting or time.monotonic() < self._turns.quiet_from:
                self._changed.wait(QUIET_SECONDS / 2)

    def close(self) -> None:
        """End the workers. They also end by themselves when this process does."""
        with self._changed:
            self._is_closed = True
            self._turns.requests.clear()
            self._changed.notify_all()
        for thread in self._threads:
            thread.join()

    def _is_open(self) -> bool:
        return not self._is_closed and threading.main_thread().is_alive()

    def _keep_up(self, new_worker: Callable[[], Worker]) -> None:
        while True:
            try:
                with self._starting:  # One at a time, which leaves a core to the first page.
                    if not self._is_open():
                        return
                    worker = new_worker()
                    self._started += 1
            except (WorkerLost, OSError):
                with self._changed:
                    if not self._changed.wait_for(lambda: not self._is_open(), RESTART_SECONDS):
                        logging.getLogger(__name__).exception("A worker did not start")
            else:
                self._serve(worker, lambda: True)

    def _serve(self, worker: Worker, is_needed: Callable[[], bool]) -> None:
        seat, told = Seat(), None
        with self._changed:
            self._turns.seats.append(seat)
        try:
            while self._is_open() and is_needed():
                worker.check()
                if (owners := self._owners) is not told and owners is not None:
                    worker.keep_only(told := owners)
                self._take_turn(worker, seat)
        except WorkerLost as error:
            if self._is_open() and str(error):
                logging.getLogger(__name__).warning("A worker is replaced: %s", error)
        finally:
            with self._changed:
                self._turns.seats.remove(seat)
                self._changed.notify_all()
            worker.close()

    def _take_turn(self, worker: Worker, seat: Seat) -> None:
        with self._changed:
            if not (turn := self._turns.next_for(seat)):
                self._changed.wait(POLL_SECONDS if self._turns.waiting else IDLE_SECONDS)
                return
            seat.turn = turn
            self._changed.notify_all()

        def is_wanted() -> bool:
            with self._changed:
                return self._turns.should_go_on(seat)

        try:
            outcomes = worker.run(turn.task, is_wanted)
        except WorkerLost as error:
            self._lose(turn, str(error))
            raise
        except Exception as error:  # Such as an argument that cannot be pickled.
            self._lose(turn, unexpected(error).error)
            raise WorkerLost from error
        self._finish(seat, turn, outcomes)
        if self._store and not any(job.plugins for job in turn.task.jobs):
            public = {k: one for k, one in outcomes.items() if not (one.owner or one.error)}
            self._store.write({key: one.value for key, one in public.items()})

    def _finish(self, seat: Seat, turn: Turn, outcomes: dict[str, Outcome]) -> None:
        with self._changed:
            for key, outcome in outcomes.items():
                is_large = outcome.size > self.cache.maxsize // 3  # Others are needed with it.
                self.cache[key] = (
                    Outcome(None, TOO_LARGE, owner=outcome.owner) if is_large else outcome
                )
            for request in self._turns.requests.values():
                request.strike(turn.origin, outcomes)
            if outcomes:
                seat.origins.setdefault(turn.origin, turn.seconds)
            turn.request.due += turn.seconds
            seat.turn = None
            self._changed.notify_all()

    def _lose(self, turn: Turn, reason: str) -> None:
        """Those who waited get ``reason`` for all of the origin's jobs, which would fare alike."""
        with self._changed:
            for request in self._turns.waiting:
                lacking = request.lacking(turn.origin)
                if reason and lacking & turn.keys:
                    request.lost[turn.origin] = Outcome(error=reason)
                    request.strike(turn.origin, lacking)
