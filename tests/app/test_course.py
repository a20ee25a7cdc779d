import json
import re

import pytest

from uncertainty.app.course.figures import Figures
from uncertainty.app.course.site import Site, limits_of, texts_of
from uncertainty.app.lessons.files import parse_lesson
from uncertainty.app.lessons.scene import lesson_scene
from uncertainty.app.workers.cache import Outcome
from uncertainty.figures.jobs import Runner

LESSON = """+++
version = 1
title = "<b>Mine</b>"
figure = "explore"
charts = ["members", "probe"]
controls = ["seed", "prior"]
choices = ["<i>Yes</i>", "No"]
answer = 1
numbers = { here = { of = "probe.jsd", label = "Here", probe = [0, 1] } }
steps = [{ say = "</script>", noise = 0.2 }, { say = "Again", seed = 1, zoom = [-2, 2, -1, 3] }]
[settings]
scenario = "three-in-a-row"
estimator = "gaussian"
members = 4
slider = "noise"
show = "none"
+++
## Question
## Look
## Explanation
"""


def test_the_lattice_holds_what_the_dashboard_shows_at_its_places():
    lesson, run = parse_lesson("mine", LESSON), Runner()
    probes = Figures(lesson).states[0].probes
    outcomes = {job.key: Outcome(run(job)) for job in probes.jobs}
    live = lesson_scene(lesson, lesson.start.changed({"probe": probes.places[200]}))
    for stored, chart in zip(probes.scene.charts, live.charts, strict=True):
        for one, series in zip(stored.series, chart.series, strict=True):
            found = probes.payloads(outcomes, one.payloads[3].key)[200][series.pick]
            wanted = run(series.payloads[3])[series.pick]
            assert found == (pytest.approx(wanted, rel=1e-4) if series.across else wanted)
    assert probes.scene.readouts[0].values[0].key not in probes.moving


def test_a_figure_can_switch_its_points_on_and_stays_within_what_it_has_mapped():
    start, _, zoomed = Figures(parse_lesson("mine", LESSON)).states
    assert (start.scene.view.show, list(start.scene.rows[0].overlays)) == ((), ["points"])
    assert (zoomed.scene.frame.extent, zoomed.scene.view.zoom) == ((-2, 2, -1, 3), ())
    assert all(-2 < x < 2 and -1 < y < 3 for x, y in zoomed.probes.places)


def test_a_page_says_what_stands_in_for_each_control():
    limits = limits_of(Figures(parse_lesson("mine", LESSON)))
    assert re.search("steps below set “Seed” for you. “[^“]*prior” can be changed only", limits)
    assert "nearest place" in limits


def test_a_step_has_a_file_only_for_what_is_new_and_words_stay_text(tmp_path):
    lesson = parse_lesson("my #1", LESSON.replace('"members", "probe"', ""))
    figures = Figures(lesson)
    outcomes = {job.key: Outcome({}) for job in figures.jobs}
    Site(tmp_path, [lesson]).add(figures, texts_of(lesson, Runner()), outcomes)
    page, index = (
        (tmp_path / one).read_text("utf-8") for one in ("lessons/my #1.html", "index.html")
    )
    assert 'href="lessons/my%20%231.html"' in index
    assert not re.search("<b>Mine|<i>", page + index)
    states = json.loads(re.search('type="application/json">(.*?)</script>', page)[1])["states"]
    assert states[1]["say"] == "</script>"
    assert states[0]["files"] == states[1]["files"]
    assert len(states[0]["files"]) == 1
    assert set(states[2]["files"]) - set(states[0]["files"])
