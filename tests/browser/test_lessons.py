import re

import pytest
from playwright.sync_api import expect

from tests.browser.axe import assert_accessible
from tests.browser.driver import FITS
from uncertainty.app.lessons.files import load_lessons

LESSONS, _ = load_lessons()
# One for each kind of figure. The static course's test draws the others' too.
WALKED = ("two-kinds", "regression", "label-noise", "bootstrap", "what-to-label", "calibrated")
WALKED += ("loss", "real-images")


def committed(visit, lesson, choice=0, **settings):
    user = visit(f"lessons?lesson={lesson.id}", **settings)
    expect(user.page.get_by_role("heading", name=lesson.title)).to_be_visible()
    commit = user.page.get_by_role("button", name="Commit and look")
    expect(commit).to_be_disabled()
    expect(user.viewer).to_have_count(0)
    user.page.get_by_text(lesson.choices[choice], exact=True).click()
    commit.click()
    return user.complete()


def test_every_kind_of_figure_is_walked():
    assert {LESSONS[id_].figure for id_ in WALKED} == {one.figure for one in LESSONS.values()}


def test_every_lessons_formulas_are_typeset_and_fit_their_slide(visit):
    page = visit("lessons?present=1").page
    expect(page.locator(".clicker")).to_be_visible()
    for lesson in LESSONS.values():
        link = f"lessons?lesson={lesson.id}&present=1&slide=999"
        page.evaluate("link => History.prototype.pushState.call(history, null, '', link)", link)
        page.evaluate("() => dispatchEvent(new PopStateEvent('popstate'))")
        opening = re.match(r"[\w ]*", lesson.sections["Formulas"])[0]
        expect(page.get_by_role("heading", name=lesson.title)).to_be_visible()
        words = page.locator(".st-key-slide-text")
        expect(words).to_contain_text(opening)
        expect(words).not_to_contain_text("$")
        assert page.locator(".katex-error").count() == 0
        page.wait_for_function(FITS)
    assert_accessible(page)


@pytest.mark.parametrize("lesson", [LESSONS[id_] for id_ in WALKED], ids=WALKED)
def test_a_lesson_is_walked_to_its_end(visit, lesson):
    user = committed(visit, lesson, lesson.answer - 1)
    page = user.page
    assert user.viewer.locator(".message:not(:empty), .chart.waiting").count() == 0
    expect(user.viewer).to_be_in_viewport(ratio=0.6)
    page.get_by_role("button", name="Explain", exact=True).click()
    expect(page.get_by_text("You predicted it.")).to_be_in_viewport()
    page.get_by_text("The formulas").click()
    expect(page.locator(".st-key-prose-Formulas p").first).to_be_visible()
    assert page.locator(".katex-error, [data-testid=stAlert]").count() == 0
    assert "{{" not in page.locator(".st-key-prose-Explanation").inner_text()
    expect(page.get_by_test_id("stPageLink")).to_have_count(1)
    assert user.link == {"lesson": lesson.id}
    if lesson.id == WALKED[0]:
        assert_accessible(page)


@pytest.mark.usefixtures("without_plots")
def test_the_contents_lead_to_a_lesson_and_remember_that_it_is_done(visit):
    user = visit("lessons")
    page, (first, second, *_) = user.page, LESSONS.values()
    cards = page.locator("a[data-lesson]")
    expect(cards).to_have_count(len(LESSONS))
    expect(cards.first).to_have_attribute("data-state", "Start here")
    cards.first.click()
    page.get_by_text(first.choices[0], exact=True).click()
    user.press("Commit and look")
    user.complete().page.reload()
    expect(page.get_by_text("Your prediction:")).to_be_visible()
    page.get_by_role("button", name="Explain", exact=True).click()
    expect(page.get_by_role("button", name=second.title[:20])).to_be_visible()
    page.wait_for_function("() => Object.keys(localStorage).some((k) => k.includes('finished'))")
    page.go_back()
    expect(cards.first).to_have_attribute("data-state", "✓ Done")
    page.reload()
    expect(page.get_by_text(f"You have done 1 of {len(LESSONS)}.")).to_be_visible()
    expect(cards.nth(1)).to_have_attribute("data-state", "Next")
    assert_accessible(page)


@pytest.mark.usefixtures("without_plots")
def test_the_full_page_opens_in_the_state_that_the_student_left(visit):
    user = committed(visit, LESSONS["dirichlet-prior"])
    user.page.get_by_role("button", name="Explain", exact=True).click()
    expect(user.page.get_by_text("Not quite.")).to_be_visible()
    user.page.keyboard.press("ArrowRight")
    link = user.page.get_by_role("link", name="Open this figure on Explore")
    user.page.wait_for_function("link => link.href.includes('n=350')", arg=link.element_handle())
    pickers, values = user.complete().maps.locator("select"), "all => all.map(one => one.value)"
    before = pickers.evaluate_all(values)
    link.click()
    expect(user.page.get_by_role("button", name="New draw")).to_be_visible()
    expect(user.viewer).to_have_attribute("data-n", "350")
    assert pickers.evaluate_all(values) == before
    assert (user.linked("scenario"), user.linked("estimator")) == ("three-in-a-row", "gaussian")


def test_presenter_mode_leaves_large_text_the_slider_and_the_keyboard(visit):
    user = visit("?members=3&estimator=gaussian").complete()
    caption = user.viewer.locator(".caption").first
    size = "node => parseFloat(getComputedStyle(node).fontSize)"
    small = caption.evaluate(size)
    user.viewer.get_by_role("button", name="Presenter mode").click()
    user.linked("present", "1")
    assert caption.evaluate(size) > 1.3 * small
    shown = user.page.locator("button:visible:not(.key *), input:visible")
    assert [one.get_attribute("aria-label") for one in shown.all()] == [
        "Play",
        "Training size",
        "Exit: leave presenter mode",
    ]
    user.page.keyboard.press("PageDown")
    expect(user.viewer).to_have_attribute("data-n", "150")
    user.page.keyboard.press("Escape")
    expect(user.page.get_by_role("button", name="New draw")).to_be_visible()
