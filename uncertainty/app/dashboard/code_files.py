"""The viewer's code and plotly.js, at addresses that change with their content.

So browsers keep them for good, and an upgrade or an edit is never met by stale code.
"""

import gzip
import hashlib
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import plotly
import streamlit as st
from cachetools.func import lru_cache
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from uncertainty.figures.locations import ASSETS, VIEWER_STYLES

VIEWER = ASSETS / "viewer"
PLOTLY = Path(plotly.__file__).with_name("package_data") / "plotly.min.js"
PREFIX = "viewer"
MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css"}
FOR_GOOD = "public, max-age=31536000, immutable"
_NOT_FETCHED = ("mount.js", "offline.js", "cell.js")


class Release:
    """Files as they were at one moment, compressed, under a digest of them all."""

    def __init__(self, paths: Iterable[Path]) -> None:
        contents = {path.name: path.read_bytes() for path in paths}
        digests = [(name, hashlib.sha256(one).digest()) for name, one in contents.items()]
        self.version = hashlib.sha256(repr(digests).encode()).hexdigest()[:12]
        self.folder = f"{PREFIX}/{self.version}/"
        self.names = list(contents)
        # Not before it is asked for: the page itself must not wait for plotly.js.
        self.compressed = lru_cache(len(contents))(lambda name: gzip.compress(contents[name], 6))


@lru_cache(4)  # Unlike functools', it makes one only, however many threads ask at once.
def _release(stamps: tuple[tuple[Path, int, int], ...]) -> Release:
    return Release(path for path, *_ in stamps)


def _current(paths: Iterable[Path]) -> Release:
    states = {path: path.stat() for path in sorted(paths)}
    return _release(tuple((path, one.st_mtime_ns, one.st_size) for path, one in states.items()))


def _code() -> Release:
    files = (path for path in VIEWER.iterdir() if path.suffix in MEDIA_TYPES)
    return _current(path for path in files if path.name not in _NOT_FETCHED)


def addresses() -> dict[str, object]:
    """Where `mount.js` finds the files, relative to any page."""
    return {"code": _code().folder, "styles": VIEWER_STYLES, "plotly": _plotly_address()}


def _plotly_address() -> str:
    return _current([PLOTLY]).folder + PLOTLY.name


def _serve(request: Request) -> Response:
    version, name = request.path_params["version"], request.path_params["name"]
    release = _current([PLOTLY]) if name == PLOTLY.name else _code()
    if version != release.version or name not in release.names:
        return Response(status_code=404, headers={"Cache-Control": "no-store"})
    content, media_type = release.compressed(name), MEDIA_TYPES[Path(name).suffix]
    headers = {"Cache-Control": FOR_GOOD, "Vary": "Accept-Encoding"}
    if "gzip" not in request.headers.get("Accept-Encoding", ""):
        return Response(gzip.decompress(content), 200, headers, media_type)
    return Response(content, 200, headers | {"Content-Encoding": "gzip"}, media_type)


def route() -> Route:
    return Route(below_base(f"{PREFIX}/{{version}}/{{name}}"), _serve)


def below_base(path: str) -> str:
    """A route's path on a server that may be set up below a base path."""
    base = st.get_option("server.baseUrlPath").strip("/")
    return "/" + f"{base}/{path}".lstrip("/")


def _preloads() -> str:
    code, kinds = _code(), {".js": "rel=modulepreload", ".css": "rel=preload; as=style"}
    links = [f"<{code.folder}{name}>; {kinds[Path(name).suffix]}" for name in code.names]
    # On a slow network, Streamlit's own code must come first.
    last = f"<{_plotly_address()}>; rel=preload; as=script; fetchpriority=low"
    return ", ".join([*links, last])


async def _send_with_preloads(send: Send, message: Message) -> None:
    if message["type"] == "http.response.start" and message["status"] in (200, 304):
        MutableHeaders(scope=message).append("Link", _preloads())
    await send(message)


class Preloading:
    """Has a browser fetch all the files at once while Streamlit starts, not import by import."""

    def __init__(self, app: ASGIApp, without: str) -> None:
        """The pages below the path ``without`` have no viewer."""
        self._app, self._without = app, below_base(without)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_page = scope["type"] == "http" and "text/html" in Headers(scope=scope).get("Accept", "")
        has_viewer = is_page and not scope["path"].startswith(self._without)
        await self._app(scope, receive, partial(_send_with_preloads, send) if has_viewer else send)
