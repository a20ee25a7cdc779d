"""A scene as one HTML file that needs no server and no network."""

import base64
import json
from dataclasses import replace
from html import escape
from pathlib import Path
from string import Template
from typing import Any

from plotly.offline import get_plotlyjs

from uncertainty.locations import ASSETS, VIEWER_STYLES
from uncertainty.runtime.jobs import Run
from uncertainty.scene.packing import deflated
from uncertainty.scene.types import Scene, as_json
from uncertainty.views.settings import OVERLAYS, MapSettings
from uncertainty.views.view import View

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


def offline_viewer(view: View[Any], settings: MapSettings, run: Run) -> str:
    """The whole window, with the shown maps at every stop and every overlay.

    The probe's curves would need a server, so it reads the nearest cell.
    """
    scene = view.scene(replace(settings, show=tuple(OVERLAYS), zoom=(), probe=()))
    title = ": ".join(filter(None, (settings.whole.title, scene.subject)))
    layers = {id_: scene.layers[id_] for id_ in scene.view.maps}
    state = replace(scene.view, show=settings.show, probe=settings.probe)
    return viewer_page(replace(scene, layers=layers, view=state), title, run)


def viewer_page(scene: Scene, title: str, run: Run) -> str:
    """A page that holds the viewer, Plotly and the result of each of the scene's jobs."""
    content = {
        "scene": as_json(scene),
        "payloads": {job.key: run(job) for job in scene.jobs},
        "plotly": deflated(get_plotlyjs().encode(), level=6),
    }
    styles = [ASSETS / "export.css", *(_VIEWER / name for name in VIEWER_STYLES)]
    return Template((ASSETS / "export.html").read_text(encoding="utf-8")).substitute(
        title=escape(title),
        styles="\n".join(path.read_text(encoding="utf-8") for path in styles),
        modules=as_script(import_map(_VIEWER)),
        content=as_script(content),
    )
