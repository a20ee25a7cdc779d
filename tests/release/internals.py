"""The only file here that imports names that are not public. When they move, only it changes."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from urllib.parse import parse_qsl

import numpy as np
from streamlit.testing.v1 import AppTest

from tests.figures.views.unpack import unpack_field
from uncertainty.app.lessons.files import parse_lesson
from uncertainty.app.lessons.quantities import number
from uncertainty.app.lessons.scene import lesson_scene
from uncertainty.data.images.image_set import Depths
from uncertainty.data.images.reduction import Origin, Reduction, random_axes, reduction_from
from uncertainty.data.images.saved import read_arrays
from uncertainty.data.sampling import Stream, random_stream
from uncertainty.data.scenarios.file import parse_scenario, scenario_text
from uncertainty.figures.exports.files import exports_of
from uncertainty.figures.jobs import Runner
from uncertainty.figures.locations import SITE
from uncertainty.figures.scene.types import as_json
from uncertainty.figures.settings.own import own_scenario
from uncertainty.figures.settings.uploads import Upload
from uncertainty.figures.views.registry import VIEWS
from uncertainty.settings import Query


def stream(name, seed, member):
    """The generator for one use of a seed."""
    return random_stream(seed, Stream[name.upper()], member)


def saved_scenario(scenario):
    """The text that the editor saves."""
    return scenario_text(scenario)


def saved_reduction():
    """The file of a small reduction, as `features --pretrained` would save it."""
    seen, origin = np.uint64([7, 2**63]), Origin("owner/model", "abc", "def")
    return Reduction(origin, random_axes(5, 2, seed=0), seen, Depths(12, 0)).to_bytes()


def open_reduction(path):
    found = reduction_from(read_arrays(path), path)
    return vars(found) | {"depths": found.depths[:2]}


def _brought(path):
    """What the Data page makes of a file that is left uncorrected."""
    if path.suffix == ".toml":
        return own_scenario(parse_scenario(path.read_bytes()))
    return Upload(path.name, path.read_bytes()).read({}).own


def link_id(path):
    """What `scenario=` calls a visitor's file."""
    return _brought(path).id


@dataclass(frozen=True)
class Page:
    """An opened link. The functions compute when they are called."""

    problems: list[str]
    view: dict  # What the viewer is told, under a link's names, and the whole `window`.
    export: Callable  # A file's name → its text.
    shown_map: Callable  # A map's id → the first row's values at the slider's place.
    curve: Callable  # A chart's id → the x and y of its first line.


def _view(scene):
    return as_json(scene.view) | {scene.axis.id: scene.view.stop, "window": scene.frame.extent}


def open_link(page, query, files=()):
    """A page with maps, for a visitor who has opened ``files`` on the Data page."""
    link, run = Query(dict(parse_qsl(query)), list(map(_brought, files))), Runner()
    settings = VIEWS[page].settings.read(link)
    scene = VIEWS[page].scene(settings)
    view = _view(scene) | {"present": settings.present}

    def export(name):
        return {one.name: one for one in exports_of(VIEWS[page])}[name].content(settings, run)

    def shown_map(id_):
        step = scene.axis.values.index(scene.view.stop)
        return unpack_field(run(scene.rows[0].fields[id_][step]))

    def curve(id_):
        chart = {one.id: one for one in scene.charts}[id_]
        line = next(one for one in chart.series if "lines" in one.style["mode"])
        if line.across:
            return scene.axis.values, [run(payload)[line.pick] for payload in line.payloads]
        data = run(line.payloads)[line.pick]
        return data["x"], data["y"]

    return Page(link.problems, view, export, shown_map, curve)


def _visit(page, query):
    app = AppTest.from_file(SITE / "app.py", default_timeout=120).switch_page(f"pages/{page}.py")
    app.query_params.update(parse_qsl(query))
    app.run()
    return app, [one.value for one in (*app.exception, *app.error, *app.warning)]


def open_lessons(query):
    """The Lessons page's problems, and the id of the lesson that it shows."""
    app, problems = _visit("lessons", query)
    return problems, app.session_state["visit"].memory.address["lesson"]


def open_data(query):
    """The Data page's problems, and whether it shows the scenario editor."""
    app, problems = _visit("data", query)
    return problems, any(button.label == "Add class" for button in app.button)


def open_lesson_file(path: Path):
    """All that a lesson's file holds, its numbers, and what its figure shows."""
    lesson, run = parse_lesson(path.stem, path.read_text(encoding="utf-8")), Runner()
    link = Query(lesson.settings)
    scene = lesson_scene(lesson, VIEWS[lesson.figure].settings.read(link))
    shown = {kind: [one.id for one in getattr(scene, kind)] for kind in ("charts", "texts")}
    shown |= {"view": _view(scene), "problems": link.problems}
    values = {name: number(lesson, name, run) for name in lesson.numbers}
    return asdict(lesson) | {"shown": shown, "values": values}
