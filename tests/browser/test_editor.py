import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.browser.test_own_data import table
from uncertainty import load_scenario
from uncertainty.data.scenarios.file import scenario_text
from uncertainty.figures.settings.own import linked_scenario, own_scenario

pytestmark = pytest.mark.usefixtures("without_plots")

EDITOR = "data?bring=scenario&members=2&estimator=gaussian"


def legend(user):
    return user.viewer.locator(".legend .entry")


def test_a_button_sees_the_value_just_typed_and_save_refuses_an_invalid_draft(visit):
    user, saved = visit(f"{EDITOR}&noise=0.2").complete(), []
    user.page.on("download", lambda download: saved.append(download.suggested_filename))
    user.type("Class name", "Cats", enter=False)
    user.press("Add class")
    expect(legend(user)).to_have_text(["A", "B", "Cats"])
    expect(user.picker("Component")).to_have_value("Class A, component 1")

    user.type("Correlation", "2", enter=False)
    user.press("Save file")
    expect(user.page.get_by_text("Nothing was saved")).to_contain_text("component 1 of class A")
    user.press("Undo")
    expect(user.field("Correlation")).to_have_value("0")

    user.press("Title and window")
    expect(user.field("Label noise")).to_have_value("0.2")
    user.type("Title", "Week 3")
    user.page.keyboard.press("Escape")
    user.type("Center x", "-2.25", enter=False)
    scenario = load_scenario(user.download("Save file").path())
    assert (scenario.groups[0].components[0].mean[0], scenario.label_noise) == (-2.25, 0.2)
    assert saved == ["week-3.toml"]


def test_either_uploader_takes_either_file_and_undo_takes_back_what_replaces_a_scenario(visit):
    user = visit("data?members=2&estimator=gaussian")
    user.upload(scenario_text(load_scenario("cross")).encode(), "cross.toml")
    drawn = user.linked("drawn")
    user.press("Start from")
    user.press("Six, three, one")
    expect(legend(user)).to_have_text(["A", "B", "C"])
    user.page.keyboard.press("Escape")
    expect(user.field("Spread x")).to_have_value(re.compile(r"^\d\.?\d{0,3}$"))
    user.press("Remove my scenario")
    expect(user.page.get_by_role("button", name="Remove them for good")).to_be_visible()
    user.press("Undo")
    expect(legend(user)).to_have_count(3)
    user.press("Undo")
    user.linked("drawn", drawn)

    user.page.get_by_test_id("stPopoverButton").filter(has_text="Open").click()
    user.upload(b"version = 1", "broken.toml")
    expect(user.page.get_by_test_id("stAlertContentError")).to_contain_text("broken.toml")
    assert user.link["drawn"] == drawn
    user.upload(table(["a", "b"]))
    expect(user.page.get_by_text("70 usable rows")).to_be_visible()


def test_a_tapped_link_takes_the_typed_value_along_and_so_does_back(visit):
    user = visit(f"{EDITOR}&{urlencode(own_scenario(load_scenario('cross')).choice)}", phone=True)
    user.complete().field("Class name").tap()
    user.type("Class name", "Cats", enter=False)
    user.page.get_by_role("link", name="Map it on Explore").tap()
    user.page.wait_for_function("window.lastAddress.page === 'explore'")
    assert "Cats" in linked_scenario(user.linked("drawn")).source.classes
    user.page.go_back()
    expect(user.field("Class name")).to_have_value("Cats")
