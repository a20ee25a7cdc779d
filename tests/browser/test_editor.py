import re

import pytest
from playwright.sync_api import expect

from tests.browser.test_own_data import table
from uncertainty import load_scenario
from uncertainty.data.scenarios.file import scenario_text

pytestmark = pytest.mark.usefixtures("without_plots")

EDITOR = "data?bring=scenario&members=2&estimator=gaussian"


def test_a_class_can_be_renamed_and_another_added_at_once(visit):
    user = visit(EDITOR).complete()
    user.type("Class name", "Cats", enter=False)
    user.press("Add class")
    expect(user.viewer.locator(".legend .entry")).to_have_text(["A", "B", "Cats"])
    expect(user.picker("Component")).to_have_value("Class A, component 1")


def test_save_has_the_value_just_typed_and_refuses_an_invalid_draft(visit):
    user = visit(EDITOR).complete()
    user.press("Title and window")
    user.type("Title", "Week 3")
    user.linked("drawn")
    user.page.keyboard.press("Escape")
    user.type("Center x", "-2.25", enter=False)
    file = user.download("Save file")
    assert file.suggested_filename == "week-3.toml"
    assert load_scenario(file.path()).groups[0].components[0].mean[0] == -2.25

    saved = []
    user.page.on("download", lambda download: saved.append(download.suggested_filename))
    user.type("Correlation", "2", enter=False)
    user.press("Save file")
    expect(user.page.get_by_text("Nothing was saved")).to_contain_text("component 1 of class A")
    user.press("Undo")
    expect(user.field("Correlation")).to_have_value("0")
    assert user.download("Save file").path().read_bytes() == file.path().read_bytes()
    assert saved == ["week-3.toml"]


def test_start_from_can_be_undone_and_shows_round_numbers(visit):
    user = visit(EDITOR).complete()
    user.type("Class name", "Cats")
    drawn = user.linked("drawn")
    user.press("Start from")
    user.press("Six, three, one")
    expect(user.viewer.locator(".legend .entry")).to_have_text(["A", "B", "C"])
    user.page.keyboard.press("Escape")
    expect(user.field("Spread x")).to_have_value(re.compile(r"^\d\.?\d{0,3}$"))
    user.press("Undo")
    user.linked("drawn", drawn)
    expect(user.field("Class name")).to_have_value("Cats")


def test_a_drawn_scenario_survives_back_and_reload_and_reaches_a_stranger(visit):
    user = visit(EDITOR, permissions=["clipboard-read"]).complete()
    user.type("Class name", "Cats")
    drawn = user.linked("drawn")
    user.page.get_by_role("link", name="Map it on Explore").click()
    expect(user.maps).to_have_count(4)
    user.complete().press("Share")
    expect(user.page.get_by_text("The link is copied.")).to_be_visible()
    stranger = visit(user.page.evaluate("navigator.clipboard.readText()")).complete()
    assert stranger.pixels() == user.pixels()
    expect(stranger.viewer.locator(".legend")).to_contain_text("Cats")

    user.page.go_back()
    expect(user.page.get_by_role("link", name="Map it on Explore")).to_be_visible()
    user.page.reload()
    expect(user.viewer.locator(".legend")).to_contain_text("Cats")
    assert user.link["drawn"] == drawn


def test_either_uploader_takes_either_kind_of_file(visit):
    user = visit("data?members=2&estimator=gaussian")
    user.upload(scenario_text(load_scenario("three-in-a-row")).encode(), "row.toml")
    expect(user.viewer.locator(".legend .entry")).to_have_text(["A", "B", "C"])
    user.page.get_by_test_id("stPopoverButton").filter(has_text="Open").click()
    user.upload(b"version = 1", "broken.toml")
    expect(user.page.get_by_test_id("stAlertContentError")).to_contain_text("broken.toml")
    expect(user.viewer.locator(".legend .entry")).to_have_count(3)
    user.upload(table(["a", "b"]))
    expect(user.page.get_by_text("70 usable rows")).to_be_visible()
