"""Back returns to a page as it was left."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_explore import QUICK, QUICKEST

pytestmark = pytest.mark.usefixtures("without_plots")

# React schedules its drawing through a message port.
HOLD_THE_DRAWING = """
    const post = MessagePort.prototype.postMessage;
    MessagePort.prototype.postMessage = async function (...message) {
        await window.gate?.promise;
        post.apply(this, message);
    };
"""
RECORD_QUERIES = """() => {
    const push = history.pushState;
    window.triedQueries = [];
    history.pushState = (...given) => window.triedQueries.push(given[2]) && push(...given);
}"""


def test_a_query_that_arrives_before_its_page_leaves_the_last_page_alone(visit):
    user = visit(QUICK, script=HOLD_THE_DRAWING).complete()
    user.maps.nth(1).get_by_role("button", name="Enlarge").click()
    user.linked("only")
    page, left = user.page, user.link
    page.wait_for_selector("[data-test-script-state=notRunning]")
    page.evaluate(RECORD_QUERIES)

    page.evaluate("() => { window.gate = Promise.withResolvers(); }")
    page.get_by_role("link", name="Compare").click()
    page.wait_for_function("window.triedQueries.some((query) => !query.includes('only'))")
    page.evaluate("window.gate.resolve()")
    expect(user.maps).to_have_count(12)
    assert user.complete().link == {"members": "3", "n": "100"}

    page.go_back()
    assert user.link == left
    expect(user.maps).to_have_count(1)


def test_the_picker_names_the_scenario_after_a_return(visit):
    user = visit(QUICKEST).complete()
    user.choose("Scenario", "Three in a row")
    user.linked("scenario", "three-in-a-row")
    for name in ("Compare", "Explore") * 3:
        user.go_to(name)
        expect(user.picker("Scenario")).to_have_value("Three in a row")


def test_back_forward_and_reload_keep_what_the_other_page_has_no_use_for(visit):
    user = visit(f"{QUICKEST}&seed=5").complete()
    link = user.link
    user.go_to("Compare")
    user.page.go_back()
    expect(user.maps).to_have_count(4)
    user.page.go_forward()
    expect(user.maps).to_have_count(12)
    user.go_to("Explore")
    user.linked("estimator", "gaussian")
    expect(user.picker("Estimator")).to_have_value("One Gaussian per class")

    user.go_to("Data")
    user.page.reload()
    user.go_to("Explore")
    assert user.complete().link == link


def test_a_jump_to_an_earlier_entry_of_the_same_page_restores_it(visit):
    user = visit(QUICKEST).complete()
    first = user.link
    user.go_to("Data")
    user.go_to("Explore")
    user.choose("Scenario", "Cross")
    user.linked("scenario", "cross")
    user.page.evaluate("history.go(-2)")
    expect(user.picker("Scenario")).to_have_value("Six, three, one")
    assert user.complete().link == first


def test_the_top_bar_returns_to_the_lesson(visit):
    user = visit("lessons?lesson=loss&members=3")
    # The top bar comes first, and a click on it would cancel the run that opens the lesson.
    expect(user.page.get_by_text("Your prediction")).to_be_visible()
    user.go_to("Explore")
    user.page.go_back()
    user.page.go_forward()
    user.complete().go_to("Lessons")
    user.linked("lesson", "loss")


def test_changes_reach_the_link_and_add_no_history_entries(visit):
    user = visit(QUICKEST).complete()
    entries = user.page.evaluate("history.length")
    for seed in "12":
        user.press("New draw")
        user.linked("seed", seed)
    oracle = user.viewer.get_by_role("button", name="Oracle")
    oracle.click()
    user.linked("hidden", "rejection.oracle")
    assert user.page.evaluate("history.length") == entries == 2
    user.page.reload()
    expect(oracle).to_have_attribute("aria-pressed", "false")
