import struct

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.axe import assert_accessible
from tests.browser.test_explore import numbers
from uncertainty import load_scenario
from uncertainty.cli import main


def table(names):
    rng = np.random.default_rng(0)
    rows = (
        f"{i};{rng.normal(i % 2):.3f};{rng.normal():.3f};{names[i % 2]}".replace(".", ",")
        for i in range(70)
    )
    return "\n".join(["id;größe;<u>b</u>;kind", *rows, "70;oops;no;x"]).encode("cp1252")


def test_an_upload_drives_the_pages_and_stays_private(visit):
    user = visit("data?members=3")
    user.upload(table(["old", "older"]))
    expect(user.page.get_by_text("70 usable rows, 2 features and 2 classes")).to_be_visible()
    first = user.page.get_by_text("mine.csv (CSV)")
    user.upload(table(["**a**", "<img src=x>"])[:-30])
    expect(first).to_contain_text("69 usable rows")
    user.upload(b"\x00\x01\x02", "broken.bin")
    expect(user.page.get_by_test_id("stAlertContentError")).to_contain_text("broken.bin")

    user.page.get_by_role("link", name="Map it on Explore").click()
    user.complete()
    assert user.viewer.locator(".legend .entry").all_inner_texts() == ["**a**", "<img src=x>"]
    assert user.maps.first.locator(".ytitle").text_content() == "<u>b</u>"
    user.page.keyboard.press("ArrowLeft")
    user.linked("n", "65")
    expect(user.viewer.locator(".legend")).to_contain_text("**a**")

    stranger = visit(user.page.url)
    expect(stranger.page.get_by_text("Open the same file on the Data page")).to_be_visible()
    expect(stranger.viewer).to_have_count(0)
    assert stranger.link["n"] == "65"

    user.choose("Scenario", "Cross")
    user.linked("scenario", "cross")
    user.go_to("Data")
    user.page.get_by_role("button", name="on every page again").click()
    user.page.get_by_role("link", name="Map it on Explore").click()
    expect(user.viewer.locator(".legend")).to_contain_text("**a**")


@pytest.mark.usefixtures("without_plots")
def test_a_guess_can_be_corrected(visit):
    user = visit("data")
    user.upload(
        b"1,2,0\n" + b"".join(b"%d.5,%d.25,%d\n" % (i % 7, i % 5, i % 2) for i in range(30))
    )
    expect(user.page.get_by_text("31 usable rows")).to_be_visible()
    user.expand("How the file is read")
    user.choose("Header", "Yes")
    expect(user.page.get_by_text("30 usable rows")).to_be_visible()
    assert_accessible(user.page)


@pytest.mark.usefixtures("without_plots")
def test_a_scenario_is_edited_saved_and_mapped(visit):
    user = visit("data?bring=scenario&members=3&estimator=gaussian").complete()
    before = user.pixels()
    user.page.get_by_role("button", name="Add class").click()
    user.repainted(before)
    user.complete().page.mouse.click(*user.spot(0.5, 0.2))
    expect(user.field("Center y")).not_to_have_value("0")
    correlation = user.field("Correlation")
    correlation.fill("1.2")
    correlation.press("Enter")
    expect(user.page.get_by_test_id("stAlertContentError")).to_contain_text(
        "component 1 of class C"
    )
    correlation.fill("0.5")
    correlation.press("Enter")
    expect(user.page.get_by_test_id("stAlertContentError")).to_have_count(0)

    (component,) = load_scenario(user.download("Save file").path()).groups[2].components
    assert np.allclose(component.mean, (0, 3), atol=0.1)
    assert component.covariance == ((0.5, 0.25), (0.25, 0.5))
    user.page.get_by_role("link", name="Map it on Explore").click()
    expect(user.maps).to_have_count(4)
    assert user.viewer.locator(".legend .entry").all_inner_texts() == ["A", "B", "C"]


def test_brushing_lowers_epistemic_uncertainty_there_and_can_be_undone(visit):
    user = visit("?scenario=two-blobs&members=8&probe=0,4").complete()
    readout = user.maps.nth(1).locator(".readout")
    before = readout.inner_text()
    user.viewer.get_by_role("button", name="Collect").click()
    expect(user.viewer).to_contain_class("brushing")
    user.drag(user.spot(0.4, 0.02), user.spot(0.6, 0.18))
    assert np.allclose(numbers(user.linked("regions")), [-1, 1, 3.2, 4.8], atol=0.1)
    expect(readout).not_to_have_text(before)
    user.complete()
    assert numbers(readout.inner_text())[0] < numbers(before)[0] / 4
    assert "zoom" not in user.link

    user.viewer.get_by_role("button", name="Undo").click()
    expect(readout).to_have_text(before)


# Then the viewer and the downloads report in the same instant, and so in one message.
STEP_AS_A_FILE_IS_SAVED = """() => {
    const original = URL.createObjectURL;
    const key = new KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true });
    URL.createObjectURL = (file) => {
        URL.createObjectURL = original;
        queueMicrotask(() => document.body.dispatchEvent(key));
        return original(file);
    };
}"""


def test_figures_and_numbers_can_be_saved(visit):
    user = visit("?members=3&estimator=gaussian").complete()
    user.viewer.get_by_text("Save", exact=True).click()
    user.viewer.get_by_label("Width").select_option("column")
    width, _ = struct.unpack(">II", user.download("Maps as PNG").path().read_bytes()[16:24])
    assert width == 2000
    user.viewer.get_by_text("Save", exact=True).click()
    user.page.evaluate(STEP_AS_A_FILE_IS_SAVED)
    assert "Disagreement" in user.download("uncertain help? as SVG").path().read_text()
    user.linked("n", "150")
    user.page.get_by_role("button", name="Export").click()
    lines = user.download("Maps at this stop").path().read_text().splitlines()
    assert len(lines) == 1 + 128 * 128
    assert lines[1].startswith("One Gaussian per class,150,-9.0,-6.0,")


def test_the_exported_viewer_works_with_the_network_off(visit, tmp_path):
    path = tmp_path / "maps.html"
    flags = ["--estimator", "gaussian", "--members", "3", "--n-train", "30"]
    assert main(["maps", "cross", *flags, "--out", str(path)]) == 0
    user = visit(path.as_uri(), offline=True).complete()
    before = user.pixels(1)
    user.drag_slider("Training size", 0, 10 / 12)
    expect(user.viewer).to_have_attribute("data-n", "1400")
    user.page.mouse.up()
    assert user.pixels(1) != before
    user.viewer.get_by_role("button", name="Play").click()
    expect(user.viewer).to_have_attribute("data-n", "5000")
    user.page.mouse.move(*user.spot(0.5, 0.5))
    assert numbers(user.maps.first.locator(".tip").inner_text())[0] > 0.99
    assert_accessible(user.page)


@pytest.mark.usefixtures("without_plots")
def test_the_sample_table_opens_and_is_mapped(visit):
    user = visit("data?members=2&estimator=gaussian")
    assert user.download("Download the sample").suggested_filename == "countries.csv"
    user.press("Try a sample table")
    expect(user.page.get_by_text("has 142 usable rows")).to_be_visible()
    user.go_to("Explore")
    expect(user.complete().viewer.locator(".legend")).to_contain_text("Africa")
