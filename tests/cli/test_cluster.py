import os
import socket
from pathlib import Path

import numpy as np
import pytest
from distributed import Client, LocalCluster

from tests.test_plugins import PLUGIN
from uncertainty import load_scenario
from uncertainty.cli import main, workers

pytestmark = pytest.mark.xdist_group("cluster")
MODEL = ["--estimator", "adaptive-kde", "--width", "rule", "--members", "12", "--n-train", "2000"]


@pytest.fixture(scope="module")
def client():
    cluster = LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
    )
    with cluster, Client(cluster, set_as_default=False) as client:
        yield client


def tasks_done(client):
    return client.run(lambda dask_worker: dask_worker.state.executed_count)


def both_ways(command, client, folder):
    here, there = (folder / f"{command[0]}-{name}.csv" for name in ("here", "there"))
    assert main([*command, *MODEL, "--out", str(here)]) == 0
    assert (
        main([*command, *MODEL, "--out", str(there), "--scheduler", client.scheduler.address]) == 0
    )
    return here.read_bytes(), there.read_bytes()


def test_a_cluster_gets_a_plugins_classes_without_its_file(client, tmp_path):
    (file := tmp_path / "mine.py").write_text(PLUGIN)
    command = (
        f"maps cross --plugin {file} --estimator flat --n-train 2000 --members 12 --out".split()
    )
    before = sum(tasks_done(client).values())
    assert main([*command, str(tmp_path / "here.csv")]) == 0
    assert (
        main([*command, str(tmp_path / "there.csv"), "--scheduler", client.scheduler.address]) == 0
    )
    assert (tmp_path / "here.csv").read_bytes() == (tmp_path / "there.csv").read_bytes()
    assert sum(tasks_done(client).values()) > before


def test_maps_and_scores_are_the_same_on_a_cluster(client, tmp_path):
    new = tmp_path / "new.txt"
    np.savetxt(new, load_scenario("cross").sample_test(800)[0], header="x y", comments="")
    for command in (["maps", "cross"], ["score", "cross", str(new)]):
        before = tasks_done(client)
        here, there = both_ways(command, client, tmp_path)
        assert here == there
        assert all(count > before[worker] for worker, count in tasks_done(client).items())


def test_losing_a_worker_midway_changes_nothing(client, tmp_path):
    lost = str(tmp_path / "lost")

    def die_after_the_next_task(dask_worker):
        start = dask_worker.state.executed_count

        class Death:
            def transition(self, key, before, after, **_):
                if after == "executing" and dask_worker.state.executed_count > start:
                    Path(lost).touch()
                    os._exit(1)

        dask_worker.plugins["death"] = Death()

    client.run(die_after_the_next_task, workers=[min(tasks_done(client))])
    here, there = both_ways(["maps", "six-three-one"], client, tmp_path)
    assert Path(lost).exists()
    assert here == there


def test_a_scheduler_that_does_not_answer_is_named(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(workers, "CONNECTION_SECONDS", 0.3)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        status = main(["maps", "cross", "--out", str(tmp_path / "a.csv"), "--scheduler", address])
    assert status == 2
    assert f"No Dask scheduler answers at {address}" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []
