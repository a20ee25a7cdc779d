"""Back returns to a page as it was left."""

from playwright.sync_api import expect

from tests.browser.test_explore import QUICK

# React schedules its drawing through a message port.
HOLD_THE_DRAWING = """
    const post = MessagePort.prototype.postMessage;
    MessagePort.prototype.postMessage = async function (...message) {
        await window.gate?.promise;
        post.apply(this, message);
    };
"""


def test_a_query_that_arrives_before_its_page_leaves_the_last_page_alone(visit):
    user = visit(QUICK, script=HOLD_THE_DRAWING).complete()
    user.maps.nth(1).get_by_role("button", name="Enlarge").click()
    user.linked("only")
    page, left = user.page, user.link
    page.wait_for_selector("[data-test-script-state=notRunning]")

    page.evaluate("() => { window.gate = Promise.withResolvers(); }")
    page.get_by_role("link", name="Compare").click()
    page.wait_for_function("location.pathname === '/' && !location.search.includes('only')")
    page.evaluate("window.gate.resolve()")
    expect(user.maps).to_have_count(12)
    assert user.complete().link == {"members": "3", "n": "100"}

    page.go_back()
    assert user.link == left
    expect(user.maps).to_have_count(1)
