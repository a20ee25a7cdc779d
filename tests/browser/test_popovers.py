"""A popover's widgets are mounted when it opens, and must show the settings as they are then."""

import re

import pytest
from playwright.sync_api import expect


def new_draw(user):
    user.complete().press("New draw")
    user.linked("seed", "1")


@pytest.mark.usefixtures("without_plots")
def test_more_shows_the_links_settings_after_another_change(visit):
    user = visit("?estimator=kde&resampling=fresh&members=4")
    new_draw(user)
    user.press("More")
    expect(user.page.get_by_role("slider", name="Models (members)")).to_have_value("4")
    expect(user.page.get_by_role("slider", name="Dirichlet prior")).to_have_attribute(
        "aria-valuetext", "1"
    )
    expect(user.picker("Members from")).to_have_value("Fresh draws from the truth")
    user.choose("Kernel", "Student")
    user.linked("kernel", "t7")
    kept = {"estimator": "kde", "resampling": "fresh", "members": "4", "seed": "1"}
    assert user.link == kept | {"kernel": "t7", "n": "100"}


@pytest.mark.usefixtures("without_plots")
def test_a_widget_that_was_opened_once_follows_changes_while_it_is_closed(visit):
    user = visit("?members=3&estimator=gaussian").complete()
    user.press("More")
    user.type("Seed", "7")
    user.linked("seed", "7")
    user.page.keyboard.press("Escape")
    for seed in ("8", "9"):
        user.press("New draw")
        user.linked("seed", seed)
    user.press("More")
    expect(user.field("Seed")).to_have_value("9")


@pytest.mark.usefixtures("without_plots")
def test_a_slider_keeps_the_keyboard_through_its_own_changes(visit):
    user = visit("?members=3&estimator=kde&width=rule").complete()
    user.page.get_by_role("slider", name="Multiple of the rule").focus()
    for scale in ("1.5", "2", "3"):
        user.page.keyboard.press("ArrowRight")
        user.linked("scale", scale)


@pytest.mark.usefixtures("without_plots")
def test_compares_popovers_keep_their_rows(visit):
    user = visit("compare?members=2&a=gaussian&c=gaussian")
    new_draw(user)
    user.press("2: Fixed KDE")
    expect(user.picker("Estimator")).to_have_value("Fixed KDE")
    user.choose("Kernel", "Student")
    user.linked("b.kernel", "t7")
    user.page.keyboard.press("Escape")
    user.press("More")
    user.choose("Reject by", "Epistemic (JSD)")
    user.linked("by", "jsd")
    assert user.link.keys() == {"members", "a", "c", "seed", "n", "b.kernel", "by"}
    expect(user.maps).to_have_count(12)


@pytest.mark.usefixtures("without_plots")
def test_the_plane_stays_the_links(visit):
    user = visit("?scenario=iris&plane=pca&estimator=gaussian&members=3")
    new_draw(user)
    user.press("Plane")
    expect(user.picker("Plane")).to_have_value(re.compile("PCA"))


@pytest.mark.usefixtures("without_plots")
def test_the_editors_title_and_window_show_after_an_edit(visit):
    user = visit("data?bring=scenario").complete()
    user.press("Add class")
    user.linked("drawn")
    user.press("Title and window")
    for label, value in {"Title": "My scenario", "Left": "-5", "Top": "5"}.items():
        expect(user.field(label)).to_have_value(value)


def test_a_typed_value_counts_when_a_map_or_share_is_clicked_next(visit):
    user = visit("?members=3&estimator=gaussian", permissions=["clipboard-read"]).complete()
    user.press("More")
    user.type("Seed", "42", enter=False)
    user.page.mouse.click(*user.spot(0.5, 0.5))
    user.linked("seed", "42")
    user.complete().press("More")
    user.type("Seed", "43", enter=False)
    user.press("Share")
    user.linked("seed", "43")
    assert user.page.evaluate("navigator.clipboard.readText()") == user.page.url
