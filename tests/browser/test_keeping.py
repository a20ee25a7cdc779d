"""An upload belongs to its browser, and outlasts the visit.

The rules are tested without a browser, in `tests/app/dashboard/test_opening.py`.
"""

import json
import os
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
    expect(user.page.get_by_text("4 features and 2 classes")).to_be_visible()
    user.choose("Label", "batch")
    user.linked("table.label", "batch")
    return user


def explored(user):
    user.page.get_by_role("link", name="Map it on Explore").click()
    expect(user.viewer.locator(".legend .entry")).to_have_text(["p", "q", "r"])
    return user.complete()


def test_back_reads_a_table_as_its_address_says_and_another_tab_can_remove_it(visit):
    user = explored(corrected(visit(DATA)))
    legend = user.viewer.locator(".legend .entry")
    user.press("Share")
    expect(user.page.get_by_text("send that file with it")).to_contain_text("mine.csv")
    user.go_to("Data")
    user.choose("Label", "kind")
    user.linked("table.label", "kind")
    user.page.go_back()
    expect(legend).to_have_text(["p", "q", "r"])
    user.press("Use my latest corrections")
    expect(legend).to_have_text(["x", "y"])

    user.complete().press("Export")
    other = visit("_stcore/health")
    other.page.context.add_cookies(user.page.context.cookies())
    other.page.goto(urljoin(user.page.url, "data"))
    other.press("Remove mine.csv")
    expect(other.page.get_by_text("usable rows")).to_have_count(0)
    user.press("Maps at this stop")
    expect(user.page.get_by_text("This link needs the file mine.csv")).to_be_visible()
    user.upload(TABLE, "mine (1).csv")
    expect(legend).to_have_text(["x", "y"])


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_the_cookie_has_the_apps_own_path_and_is_secure_over_https(browser, scheme):
    page = browser.new_page()
    code = (ASSETS / "dashboard" / "address.js").read_text(encoding="utf-8")
    data = {"cookies": ["name=1"], "pages": ["data"], "page": "data", "query": {}, "visit": "a"}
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


def test_below_a_base_path_an_upload_survives_a_long_sleep_and_a_new_page_load(department, visit):
    user = corrected(visit(f"{department}/{DATA}", script=SLEEPER))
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
