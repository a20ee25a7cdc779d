"""Payloads outlive a server, unless they are private, outdated or damaged."""

import os
import sqlite3
from contextlib import closing

import pytest

from tests.tables import blobs
from uncertainty.app.protocol import Connection, Report
from uncertainty.app.workers import disk
from uncertainty.app.workers.disk import PayloadStore
from uncertainty.app.workers.scheduler import Scheduler
from uncertainty.figures.jobs import Job
from uncertainty.figures.settings.uploads import Upload
from uncertainty.figures.views.explore.scene import explore_scene
from uncertainty.figures.views.explore.settings import ExploreSettings

calls = []


def payload(name):
    calls.append(name)
    return {"name": name, "values": [0.5, None]}


@pytest.fixture
def file(tmp_path):
    calls.clear()
    return tmp_path / "folder" / "payloads.db"


def after_a_start(file, job, code="1"):
    with (
        closing(PayloadStore(file, code)) as store,
        closing(Scheduler(1, 10**6, store=store)) as run,
    ):
        return run(job)


def count(file):
    with closing(sqlite3.connect(file)) as database:
        return database.execute("SELECT COUNT(*) FROM contents").fetchone()[0]


def test_a_second_start_computes_nothing_unless_the_code_has_changed(file):
    job = Job(payload, "a")
    assert after_a_start(file, job) == after_a_start(file, job)
    assert calls == ["a"]
    after_a_start(file, job, code="2")
    assert calls == ["a", "a"]


def test_the_version_follows_every_file_of_the_package(tmp_path, monkeypatch):
    monkeypatch.setattr(disk.uncertainty, "__file__", str(tmp_path / "__init__.py"))
    versions = set()
    for name in ("__init__.py", "moons.toml"):
        (tmp_path / name).write_text("x = 1")
        versions.add(disk.code_version())
    assert len(versions) == 2


@pytest.mark.parametrize("damage", ["an entry", "a swap", "the file", "the folder"])
def test_damage_is_a_miss(file, damage):
    jobs = [Job(payload, name) for name in "ab"]
    before = [after_a_start(file, job) for job in jobs]
    if damage == "the file":
        file.write_bytes(b"no database" * 1000)
    elif damage == "the folder":
        file = file / "below a file"
    else:
        content = (
            "substr(content, 3)" if damage == "an entry" else "(SELECT MAX(content) FROM contents)"
        )
        with closing(sqlite3.connect(file)) as database, database:
            database.execute(f"UPDATE contents SET content = {content}")
    assert [after_a_start(file, job) for job in jobs] == before
    assert len(calls) > 2
    calls.clear()
    assert [after_a_start(file, job) for job in jobs] == before
    assert bool(calls) == (damage == "the folder")


def test_it_stays_within_its_size_and_keeps_what_is_used(file):
    with closing(PayloadStore(file, "1", capacity=400_000)) as store:
        for number in range(100):
            store.write({str(number): {"noise": os.urandom(20_000).hex()}})
            assert store.read(["0"])
        assert store.read(["1", "99"]).keys() == {"99"}
    assert sum(one.stat().st_size for one in file.parent.iterdir()) <= 400_000


def test_nothing_of_an_upload_is_written(file):
    own = Upload("mine.csv", blobs(40).to_csv(index=False).encode()).read({}).own
    link = {"estimator": "gaussian", "members": 2}
    private = ExploreSettings.from_query(link | own.choice, [own])
    with (
        closing(PayloadStore(file, "1")) as store,
        closing(Scheduler(1, 10**8, store=store)) as run,
    ):
        run(Job(payload, "a"))
        scene, connection = explore_scene(private), Connection(run, "student")
        while len(connection.answer(Report(), scene, private.owner).payloads) < len(scene.jobs):
            pass
    assert count(file) == 1
