"""The viewer's exchange, with a host that is not Streamlit."""

import json

from tests.support import opened
from uncertainty.app.protocol import Connection, Report
from uncertainty.app.workers.scheduler import Scheduler
from uncertainty.figures.scene.types import as_json
from uncertainty.figures.views.explore.view import EXPLORE


def exchange(link):
    scene = EXPLORE.scene(opened(EXPLORE.settings, link | {"members": 2}))
    connection, received = Connection(Scheduler(1, 10**8), "me"), {}
    while len(received) < len(scene.jobs):
        update = json.loads(json.dumps(as_json(connection.answer(Report([*received]), scene))))
        assert received.keys().isdisjoint(update["payloads"])
        received |= update["payloads"]
    assert set(update["keys"]) == received.keys()
    return update["scene"], received


def test_each_payload_that_the_scene_names_arrives_once():
    scene, received = exchange({"estimator": "gaussian"})
    assert all(received[key]["shape"] == [128, 128] for key in scene["rows"][0]["fields"]["jsd"])


def test_a_refusal_takes_the_place_of_its_payloads():
    _, received = exchange({"estimator": "kde", "resampling": "posterior"})
    assert all("Posterior draws need" in payload["error"] for payload in received.values())


def test_a_report_that_comes_again_changes_nothing():
    connection, report = Connection(Scheduler(1, 10**6), "me"), Report(changes={"n": 30}, edit=1)
    assert [connection.new_changes(report) for _ in range(2)] == [{"n": 30}, {}]
