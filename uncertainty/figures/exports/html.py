"""A scene as one HTML file that needs no server and no network."""

import base64
import json
from dataclasses import replace
from html import escape
from pathlib import Path
from string import Template
from typing import Any

from plotly.offline import get_plotlyjs

from uncertainty.data import Source
from uncertainty.figures.jobs import Run
from uncertainty.figures.locations import ASSETS, VIEWER_STYLES
from uncertainty.figures.scene.packing import deflated
from uncertainty.figures.scene.types import Scene, as_json
from uncertainty.figures.views.explore.review import without_ids
from uncertainty.figures.views.view import View

_VIEWER = ASSETS / "viewer"
_ONLINE_ONLY = ("mount.js", "connection.js")


def as_script(value: object) -> str:
    """JSON that no user's text can close the script element from."""
    return json.dumps(value, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")


def import_map(*folders: Path) -> dict[str, dict[str, str]]:
    """Modules as data URLs, which load from disk too, but in which relative imports do not work."""
    imports = {}
    for path in sorted(path for folder in folders for path in folder.glob("*.js")):
        if path.name not in _ONLINE_ONLY:
            folder, code = path.parent.name, path.read_text(encoding="utf-8")
            code = code.replace('from "./', f'from "{folder}/').replace('from "../', 'from "')
            encoded = base64.b64encode(code.encode()).decode()
            imports[f"{folder}/{path.name}"] = f"data:text/javascript;base64,{encoded}"
    return {"imports": imports}


def holdings(source: Source, *, ids: bool = False) -> str:
    """What someone who passes a page on should know. A scenario's points are nobody's."""
    if not source.dataset:
        return ""
    targets = "targets" if source.dataset.is_measured else "classes"
    return (
        f"The offline viewer holds training points and other rows of the table, with their "
        f"{targets} {'and their' if ids else 'but without'} ids."
    )


def offline_viewer(view: View[Any], settings: Any, run: Run, *, ids: bool = False) -> str:
    """The whole window, with the shown maps at every stop and every overlay.

    The file is made to be sent to others, so a table's rows have their ``ids`` only on request.
    """
    scene = view.scene(settings.for_offline())
    scene = scene if ids else without_ids(scene)
    title = ": ".join(filter(None, (settings.whole.title, scene.subject)))
    layers = {id_: scene.layers[id_] for id_ in scene.view.maps}
    state = replace(scene.view, show=getattr(settings, "show", ()), probe=settings.probe)
    notice = holdings(settings.whole, ids=ids)
    return viewer_page(replace(scene, layers=layers, view=state), title, notice, run)


def viewer_page(scene: Scene, title: str, notice: str, run: Run) -> str:
    """A page that holds the viewer, Plotly and the result of each of the scene's jobs."""
    content = {"scene": as_json(scene), "payloads": {job.key: run(job) for job in scene.jobs}}
    return filled_page(ASSETS / "export.html", content, title=escape(title), notice=escape(notice))


def filled_page(template: Path, content: dict[str, Any], *folders: Path, **markup: str) -> str:
    """With Plotly, the viewer, and the modules and styles in further ``folders``."""
    content = content | {"plotly": deflated(get_plotlyjs().encode(), level=6)}
    styles = [ASSETS / "export.css", *(_VIEWER / name for name in VIEWER_STYLES)]
    styles += [path for folder in folders for path in sorted(folder.glob("*.css"))]
    return Template(template.read_text(encoding="utf-8")).substitute(
        markup,
        styles="\n".join(path.read_text(encoding="utf-8") for path in styles),
        modules=as_script(import_map(_VIEWER, *folders)),
        content=as_script(content),
    )
