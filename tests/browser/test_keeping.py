"""An upload belongs to its browser, and outlasts the visit."""

import json
import os
import re
from urllib.parse import urlencode, urljoin

import pytest
from playwright.sync_api import expect

from tests.servers import LEAN, command_after, served
from uncertainty.app.dashboard.visit import COOKIE
from uncertainty.figures.locations import ASSETS

pytestmark = pytest.mark.usefixtures("without_plots")

ROWS = (f"{i % 7},{i % 5}.5,{i % 11},{'pqr'[i % 3]},{'xy'[i % 2]}" for i in range(60))
TABLE = "\n".join(["a,b,c,batch,kind", *ROWS]).encode()
DATA = "data?members=2&estimator=gaussian"
# Keeps hold of the connection, and refuses new ones while the laptop sleeps.
SLEEPER = """
    window.WebSocket = class extends WebSocket {
        constructor(url, protocols) {
            super(url, protocols);
            window.socket = this;
            if (window.isAsleep) this.close();
        }
    };
"""


def corrected(user):
    user.upload(TABLE)
    expect(user.page.get_by_text("3 features and 2 classes")).to_be_visible()
    user.choose("Label", "batch")
    user.linked("table.label", "batch")
    return user


def explored(user):
    user.page.get_by_role("link", name="Map it on Explore").click()
    user.complete().press("Plane")
    user.choose("Vertical axis", "c")
    user.linked("y", "c")
    user.page.keyboard.press("Escape")
    plot = user.maps.first.locator(".plot").element_handle()
    user.page.wait_for_function("plot => plot.layout.yaxis.title.text === 'c'", arg=plot)
    return user.complete()


def test_a_table_and_its_corrections_survive_a_reload_and_a_refused_file(visit):
    user = corrected(visit(DATA))
    user.page.reload()
    expect(user.picker("Label")).to_have_value("batch")
    for name in ("broken.bin", "mine.csv"):
        user.upload(b"\x00\x01\x02", name)
        expect(user.page.get_by_test_id("stAlertContentError")).to_contain_text(name)
        expect(user.page.get_by_text("3 features and 3 classes")).to_be_visible()
        expect(user.picker("Label")).to_have_value("batch")


def test_a_tables_link_names_the_file_keeps_label_and_axes_and_points_out_another_file(visit):
    user = explored(corrected(visit(DATA)))
    user.press("Share")
    expect(user.page.get_by_text("send that file with it")).to_contain_text("mine.csv")
    stranger = visit(user.page.url)
    expect(stranger.page.get_by_text("This link needs the file mine.csv")).to_be_visible()
    stranger.upload(TABLE, "mine (1).csv")
    assert stranger.complete().link == user.link
    assert stranger.pixels() == user.pixels()

    stranger.page.context.clear_cookies()
    stranger.page.goto(user.page.url)
    expect(stranger.page.get_by_text("This link needs the file mine.csv")).to_be_visible()
    stranger.upload(TABLE.replace(b"0,0.5", b"1,0.5"))
    expect(stranger.page.get_by_text("Your mine.csv differs")).to_be_visible()
    assert stranger.complete().link["y"] == "c"


def test_back_restores_the_corrections_of_that_time_but_not_a_removed_table(visit):
    user = explored(corrected(visit(DATA)))
    user.go_to("Data")
    user.choose("Label", "kind")
    user.linked("table.label", "kind")
    user.page.go_back()
    expect(user.viewer.locator(".legend .entry")).to_have_text(["p", "q", "r"])

    user.complete().go_to("Data")
    user.press("Remove mine.csv")
    expect(user.page.get_by_text("usable rows")).to_have_count(0)
    expect(user.page).to_have_url(re.compile(r"\?bring=table$"))
    user.page.go_back()
    expect(user.page.get_by_text("This link needs the file mine.csv")).to_be_visible()


def test_an_export_after_another_tab_has_removed_the_file_asks_for_it(visit):
    user = corrected(visit(DATA))
    user.page.get_by_role("link", name="Map it on Explore").click()
    user.complete().press("Export")
    other = visit("_stcore/health")
    other.page.context.add_cookies(user.page.context.cookies())
    other.page.goto(urljoin(user.page.url, "data"))
    other.press("Remove mine.csv")
    expect(other.page.get_by_text("usable rows")).to_have_count(0)
    user.press("Maps at this stop")
    expect(user.page.get_by_text("This link needs the file mine.csv")).to_be_visible()


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_the_cookie_has_the_apps_own_path_and_is_secure_over_https(browser, scheme):
    page = browser.new_page()
    code = (ASSETS / "dashboard" / "address.js").read_text(encoding="utf-8")
    data = {"cookie": "name=1", "pages": ["data"], "page": "data", "query": {}, "visit": "a"}
    script = f"{code}\nshowAddress({json.dumps({'data': data})});"
    # The browser itself answers, in place of a proxy.
    body = f'<script type="module">{script}</script>'
    page.route("**/*", lambda route: route.fulfill(content_type="text/html", body=body))
    page.goto(f"{scheme}://127.0.0.1/course/maps/data")
    cookies = [(one["path"], one["secure"]) for one in page.context.cookies()]
    page.close()
    assert cookies == [("/course/maps/", scheme == "https")]


@pytest.fixture
def department():
    """A server below a base path, which ends a session a second after its connection."""
    own = {
        "STREAMLIT_SERVER_BASE_URL_PATH": "maps",
        "STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "1",
    }
    with served(command=command_after(LEAN), env=os.environ | own) as url:
        yield f"{url}maps"


def test_below_a_base_path_an_upload_survives_a_reload_and_a_long_sleep(department, visit):
    user = corrected(visit(f"{department}/{DATA}", script=SLEEPER))
    user.page.reload()
    expect(user.picker("Label")).to_have_value("batch")
    link, session = explored(user).link, user.page.evaluate("window.lastAddress.visit")
    legend = user.viewer.locator(".legend .entry")

    user.page.evaluate("() => { window.isAsleep = true; window.socket.close(); }")
    user.page.wait_for_timeout(3000)
    user.page.evaluate("window.isAsleep = false")
    expect(user.page.get_by_role("button", name="New draw")).to_be_enabled()
    user.page.wait_for_function("old => window.lastAddress.visit !== old", arg=session)
    user.complete().press("New draw")
    user.linked("seed", "1")
    assert user.link == link | {"seed": "1"}
    expect(legend).to_have_text(["p", "q", "r"])

    user.page.goto(f"{department}?{urlencode(link)}")
    expect(legend).to_have_text(["p", "q", "r"])
    ours = [one["path"] for one in user.page.context.cookies() if one["name"] == COOKIE]
    assert ours == ["/maps/"]
