import gzip
import re
import shutil

import pytest
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.responses import HTMLResponse
from starlette.routing import Route
from starlette.testclient import TestClient

from uncertainty.app.dashboard import code_files


@pytest.fixture(params=["", "/maps/"])
def get(request, monkeypatch, tmp_path):
    """Asks an app for an address relative to its page, with a copy of the viewer to edit."""
    monkeypatch.setattr(code_files, "VIEWER", shutil.copytree(code_files.VIEWER, tmp_path / "copy"))
    monkeypatch.setattr(code_files.st, "get_option", {"server.baseUrlPath": request.param}.get)
    base = request.param or "/"
    routes = [code_files.route(), Route(base + "{page:path}", lambda _: HTMLResponse("A page"))]
    app = Starlette(routes=routes, middleware=[Middleware(code_files.Preloading, without="vote/")])

    def ask(address, accept="*/*", encoding="gzip, br"):
        headers = {"Accept": accept, "Accept-Encoding": encoding}
        with TestClient(app).stream("GET", base + address, headers=headers) as answer:
            return answer.status_code, answer.headers, b"".join(answer.iter_raw())

    return ask


def test_plotly_is_compressed_once_and_may_be_kept(get, monkeypatch):
    address = code_files.addresses()["plotly"]
    status, headers, body = get(address)
    assert (status, headers["Content-Encoding"]) == (200, "gzip")
    assert "immutable" in headers["Cache-Control"]
    assert gzip.decompress(body) == code_files.PLOTLY.read_bytes()
    monkeypatch.delattr(gzip, "compress")
    assert get(address)[2] == body
    _, headers, body = get(address, encoding="identity")
    assert "Content-Encoding" not in headers
    assert body == code_files.PLOTLY.read_bytes()


def test_an_edit_moves_the_code_but_not_plotly(get):
    before = code_files.addresses()
    (code_files.VIEWER / "dom.js").write_text("edited")
    after = code_files.addresses()
    assert after["plotly"] == before["plotly"]
    assert gzip.decompress(get(after["code"] + "dom.js")[2]) == b"edited"
    for gone in (before["code"] + "dom.js", after["code"] + "types.d.ts"):
        status, headers, _ = get(gone)
        assert (status, headers["Cache-Control"]) == (404, "no-store")


def test_a_page_names_every_file_that_the_viewer_loads(get):
    links = get("", accept="text/html,*/*")[1]["Link"]
    named, where = set(re.findall("<(.*?)>", links)), code_files.addresses()
    needed = {"connection.js", *where["styles"]}
    for address in named - {where["plotly"]}:
        needed.update(re.findall(r'from "\./(.*?)"', gzip.decompress(get(address)[2]).decode()))
    assert named == {where["plotly"], *(where["code"] + name for name in needed)}
    assert len(links) < 3000, "nginx has 4 KB for all of a response's headers."


def test_a_page_without_a_viewer_has_nothing_fetched_for_it(get):
    assert "Link" not in get("vote/code", accept="text/html")[1]
