"""The scheduler over real processes."""

import os
import signal
import threading
from functools import partial
from urllib.parse import urlsplit

import numpy as np
import psutil
import pytest

from tests.app.workers import errands
from tests.servers import NO_WARMING, command_after, served
from tests.support import eventually, opened
from uncertainty import InputError
from uncertainty.app.workers import workers
from uncertainty.app.workers.evaluation import Task
from uncertainty.app.workers.nursery import Nursery
from uncertainty.app.workers.scheduler import Scheduler
from uncertainty.app.workers.workers import ProcessWorker, ThreadWorker, WorkerLost
from uncertainty.figures.jobs import Given, Job, Runner
from uncertainty.figures.views.explore.view import EXPLORE

pytestmark = pytest.mark.xdist_group("workers")
SIZES = 10**8, 600e6


@pytest.fixture(scope="module")
def worker():
    """Spawned, as on macOS and Windows. The scheduler's are forked."""
    worker = ProcessWorker(*SIZES)
    yield worker
    worker.close()


@pytest.fixture(scope="module")
def scheduler():
    scheduler = Scheduler(1, 10**8, partial(ProcessWorker, *SIZES, Nursery("")), lease=600)
    assert eventually(lambda: scheduler._started == 2 and len(scheduler._turns.seats) == 2)
    yield scheduler
    scheduler.close()


def result(worker, job, owner=""):
    return worker.run(Task([job], owner), lambda: True)[job.key].value


def running(folder, name):
    """The id of the process that has begun the errand."""
    assert eventually(lambda: any(folder.glob(f"{name}-*")))
    return int(next(folder.glob(f"{name}-*")).name.split("-")[1])


def command_of(process):
    try:
        return process.cmdline()
    except psutil.NoSuchProcess:
        return []


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("scenario", ["two-blobs", "iris"])
def test_a_worker_gives_the_payloads_that_this_process_does(worker, scenario):
    link = {"scenario": scenario, "estimator": "kde", "members": 3, "probe": "1,1"}
    jobs = EXPLORE.scene(opened(EXPLORE.settings, link)).stages[0]
    assert [result(worker, job) for job in jobs] == list(map(Runner(), jobs))


def test_a_large_argument_is_sent_once(worker, monkeypatch):
    sizes, table, send = [], Given(np.arange(10**5)), worker._pipe.send_bytes
    monkeypatch.setattr(worker._pipe, "send_bytes", lambda b: (sizes.append(len(b)), send(b)))
    assert [result(worker, Job(one, table)) for one in (len, max, min)] == [10**5, 10**5 - 1, 0]
    assert sum(size > 10**4 for size in sizes) == 1


def test_an_unwanted_fit_is_stopped_midway_and_its_worker_keeps_its_other_fits(worker, tmp_path):
    kept = Job(os.urandom, 8)
    before = result(worker, Job(list, kept))
    task = Task([Job(errands.until_released, str(tmp_path), "fit")])
    assert worker.run(task, lambda: not any(tmp_path.iterdir())) == {}
    assert running(tmp_path, "ended.fit") == result(worker, Job(errands.process_id))
    assert result(worker, Job(tuple, kept)) == tuple(before)


def test_ctrl_c_is_left_to_the_server(worker, tmp_path):
    def press():
        os.kill(running(tmp_path, "fit"), signal.SIGINT)
        (tmp_path / "release").touch()

    threading.Thread(target=press).start()
    assert result(worker, Job(errands.until_released, str(tmp_path), "fit")) == "fit"


def test_a_worker_forgets_an_upload_that_has_ended(worker):
    assert result(worker, Job(errands.count_secrets, Job(errands.secret, "a")), "file") == 1
    worker.keep_only({"file"})
    assert result(worker, Job(errands.count_secrets)) == 1
    worker.keep_only({"another file"})
    assert result(worker, Job(errands.count_secrets)) == 0


def test_a_killed_worker_is_replaced_and_only_its_request_fails(scheduler, tmp_path):
    jobs = {name: Job(errands.until_released, str(tmp_path), name) for name in ("lost", "spared")}
    for name, job in jobs.items():
        scheduler.ask(name, [[job]])
    running(tmp_path, "spared")
    psutil.Process(running(tmp_path, "lost")).kill()

    def outcome(visitor, job):
        return scheduler.ask(visitor, [[job]], seconds=90)[job.key]

    assert outcome("lost", jobs["lost"]).error == workers.DIED
    # With the other worker still busy, only a new one can answer.
    assert scheduler(Job(errands.process_id, "new")) not in (running(tmp_path, n) for n in jobs)
    (tmp_path / "release").touch()
    assert outcome("spared", jobs["spared"]).value == "spared"
    assert outcome("after a reload", jobs["lost"]).value == "lost"


def test_a_worker_that_outgrows_its_memory_is_replaced(scheduler):
    with pytest.raises(InputError, match="more memory than the server allows"):
        scheduler(Job(errands.hoard, 700))
    assert scheduler(Job(abs, -1)) == 1


def test_a_worker_that_will_not_stop_is_killed(scheduler, tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "GRACE_SECONDS", 0.1)
    scheduler.ask("leaves", [[Job(errands.stuck, str(tmp_path), "fit")]])
    process = psutil.Process(running(tmp_path, "fit"))
    scheduler.ask("leaves", [[]])
    assert eventually(lambda: has_ended(process))


@pytest.mark.parametrize("starts", ["late", "never"])
def test_the_first_page_does_not_wait_for_workers(starts):
    started = threading.Event()

    def new_worker():
        if starts == "never":
            raise WorkerLost
        started.wait()
        return ThreadWorker(10**6)

    scheduler = Scheduler(1, 10**6, new_worker)
    assert scheduler(Job(errands.process_id)) == os.getpid()
    started.set()
    scheduler.close()


def test_no_worker_outlives_a_server_that_is_killed():
    with served(command=command_after(NO_WARMING)) as url:
        port = str(urlsplit(url).port)
        (server,) = (one for one in psutil.Process().children() if port in command_of(one))

        def count_workers():
            return sum(
                "LokyProcess" in " ".join(command_of(one))
                for one in server.children(recursive=True)
            )

        assert eventually(lambda: count_workers() >= 3)  # The nursery too, if there is one.
        descendants = server.children(recursive=True)
        server.kill()
    assert eventually(lambda: all(map(has_ended, descendants)))
