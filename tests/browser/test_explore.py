import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.axe import assert_accessible
from uncertainty import GenerativeClassifier, Mixture, fit_ensemble, load_scenario
from uncertainty.figures.plots.scales import position
from uncertainty.measures.catalog import MEASURES

# Three members keep the tests quick.
QUICK = "?members=3"
# For a test that draws anew: a mixture would search for its components at every stop.
QUICKEST = f"{QUICK}&estimator=gaussian"


def numbers(text):
    return [float(n) for n in re.findall(r"-?\d[\d.]*(?:e-?\d+)?", text.replace("−", "-"))]


@pytest.fixture(scope="module")
def ensemble():
    mixtures = {"A": Mixture(6), "B": Mixture(3), "C": Mixture(1)}
    scenario = load_scenario("six-three-one")
    return fit_ensemble(scenario, GenerativeClassifier(mixtures), n_train=100, n_members=3)


def test_maps_and_curves_follow_the_slider_before_it_is_released(visit):
    user = visit(f"{QUICK}&n=30").complete()
    before, curves = [user.pixels(i) for i in range(4)], user.curves("rejection")
    user.drag_slider("Training size", 0, 1)
    expect(user.viewer).to_have_attribute("data-n", "5000")
    assert all(user.pixels(i) != before[i] for i in range(4))
    assert user.curves("rejection") != curves
    expect(user.maps.first).to_have_attribute("data-points", "5000")
    assert user.link["n"] == "30"
    user.page.mouse.up()
    user.linked("n", "5000")


@pytest.mark.usefixtures("without_plots")
def test_arrow_keys_step_and_play_runs_to_the_end(visit):
    user = visit(f"{QUICK}&n=1000").complete()
    user.page.keyboard.press("ArrowLeft")
    expect(user.viewer).to_have_attribute("data-n", "700")
    user.viewer.get_by_role("button", name="Play").click()
    user.linked("n", "5000")
    expect(user.viewer.get_by_role("button", name="Play")).to_be_visible()


def test_a_link_restores_probe_zoom_layers_and_seed(visit):
    user = visit(f"{QUICKEST}&n=250").complete()
    user.page.get_by_role("button", name="New draw").click()
    user.linked("seed", "1")
    user.drag(user.spot(0.2, 0.3), user.spot(0.7, 0.8))
    assert numbers(user.linked("zoom")) == pytest.approx([-5.5, 3.25, -2.5, 6.25], abs=0.2)
    user.page.mouse.click(*user.spot(0.5, 0.5, index=2))
    assert numbers(user.linked("probe")) == pytest.approx([-1.1, 1.9], abs=0.2)
    user.maps.nth(3).get_by_label("Layer").select_option("predicted")
    user.viewer.get_by_role("button", name="True boundary").click()
    user.linked("show", "points,truth")
    expect(user.viewer.locator("[data-chart=members] .point")).to_have_count(4)
    user.page.wait_for_timeout(500)
    link, before = user.complete().link, [user.pixels(i) for i in range(4)]

    user.page.reload()
    user.complete()
    assert user.link == link
    assert [user.pixels(i) for i in range(4)] == before


def test_hover_probe_and_colors_are_the_models_values(visit, ensemble):
    user = visit(f"{QUICK}&show=none&probe=-2.5,-1").complete()
    box = user.viewer.bounding_box()
    assert box["y"] + box["height"] <= 768  # A projector's.
    readout = user.maps.nth(1).locator(".readout").inner_text()
    assert numbers(readout) == pytest.approx(ensemble.scores([[-2.5, -1]])["jsd"], rel=6e-3)

    maps = ensemble.maps()
    user.page.mouse.move(*user.spot(0.45, 0.6))
    value, x, y = numbers(user.maps.first.locator(".tip").inner_text())
    cell = np.abs(maps.grid.ys - y).argmin(), np.abs(maps.grid.xs - x).argmin()
    assert (x, y) == pytest.approx((-9 + 0.45 * 17.5, 11.5 - 0.6 * 17.5), abs=0.15)
    assert value == pytest.approx(maps["expected_entropy"][cell], rel=6e-3)

    for id_, measure in MEASURES.items():
        scale = measure.scale(3)
        values = np.linspace(scale.low - 1, scale.high + 1, 301)
        painted = user.page.evaluate(
            """async ([scale, values]) => {
                const styles = document.querySelector("link[href$='/viewer.css']");
                const { position } = await import(new URL("scales.js", styles.href));
                return values.map((value) => position(scale, value));
            }""",
            [vars(scale) | {"decades": 4}, values.tolist()],
        )
        assert painted == pytest.approx(position(scale, values), abs=1e-9), id_


def test_size_zoom_and_probe_survive_other_settings_and_pages(visit):
    user = visit(f"{QUICK}&n=500&probe=1,2&zoom=-4,4,-2,6").complete()
    before = user.pixels()
    user.choose("Estimator", "Fixed KDE")
    user.linked("estimator", "kde")
    user.repainted(before)
    user.page.get_by_role("link", name="Compare").click()
    expect(user.maps).to_have_count(12)
    expect(user.viewer).to_have_attribute("data-n", "500")
    assert (user.linked("probe"), user.linked("zoom")) == ("1,2", "-4,4,-2,6")

    user.page.go_back()
    expect(user.page.get_by_role("combobox", name="Estimator")).to_be_visible()
    expect(user.maps).to_have_count(4)
    user.complete().page.mouse.dblclick(*user.spot(0.3, 0.3), delay=30)
    user.page.wait_for_function("!location.search.includes('zoom')")
    assert (user.linked("probe"), user.linked("estimator")) == ("1,2", "kde")


def probe_zoom_pan_and_collect_by_keyboard(user):
    """The window is 17.5 wide around (−0.25, 2.75), and a step is a fiftieth of it."""
    voice, stage = user.viewer.locator(".voice"), user.maps.nth(1).get_by_role("application")
    user.maps.nth(1).get_by_role("button", name="Enlarge").press("Tab")
    expect(stage).to_be_focused()
    user.keys("Shift+ArrowLeft", "ArrowUp")
    user.linked("probe", "-3.75,3.1")
    expect(voice).to_contain_text("Probe at (−3.75, 3.1). Disagreement: ")
    for readout in user.complete().maps.locator(".readout").all_inner_texts():
        expect(voice).to_contain_text(f": {readout}.")

    user.keys("+")
    assert numbers(user.linked("zoom")) == pytest.approx([-8.125, 0.625, -1.275, 7.475], abs=0.01)
    user.keys(*["Shift+ArrowRight"] * 3)  # Beyond the window, which follows.
    user.linked("probe", "1.5,3.1")
    assert numbers(user.link["zoom"]) == pytest.approx([-2.875, 5.875, -1.275, 7.475], abs=0.01)
    expect(voice).to_contain_text("Window: x −2.8")
    assert_accessible(user.complete().page)
    user.keys("0", "Delete")
    expect(voice).to_have_text("No probe.")

    user.viewer.get_by_role("button", name="Collect").press("Enter")
    stage.focus()
    user.keys("Enter", "Shift+ArrowDown", "Enter")  # A line is no region, so the corner stays.
    user.keys("Shift+ArrowRight")
    expect(stage.locator(".brushed")).to_be_visible()
    user.keys("Enter")
    user.linked("regions", "-0.25,3.25,-0.75,2.75")
    expect(user.viewer).to_have_attribute("data-n", "100")

    user.press("Collect")
    user.page.mouse.click(*user.spot(0.5, 0.5))
    user.keys("ArrowRight")  # After a click, the arrows are the slider's again.
    user.linked("n", "150")


def test_the_maps_work_by_keyboard_and_can_be_enlarged_and_members_stepped(visit):
    user = visit(QUICKEST).complete()
    probe_zoom_pan_and_collect_by_keyboard(user)
    user.complete()
    width = user.maps.nth(1).locator("canvas").bounding_box()["width"]
    user.maps.nth(1).get_by_role("button", name="Enlarge").click()
    expect(user.maps).to_have_count(1)
    assert user.maps.locator("canvas").bounding_box()["width"] > 1.5 * width
    before = user.pixels()
    user.viewer.get_by_role("button", name="Previous model").click()
    user.linked("member", "3")
    user.repainted(before)


@pytest.mark.usefixtures("without_plots")
def test_a_bad_value_in_a_link_falls_back_with_a_note(visit):
    user = visit(f"{QUICK}&estimator=kde&bandwidth=**1e9**").complete()
    expect(user.page.get_by_text("must be a number from 0.05 to 5, not “**1e9**”")).to_be_visible()
    assert "bandwidth" not in user.link


def pinch_pan_and_scroll(phone):
    probe, spot = phone.link["probe"], phone.spot
    # One finger stays, and must not count as a tap. The window is 17.5 wide, from (−9, −6).
    phone.touch([spot(0.2, 0.5)] * 2, [spot(0.55, 0.5), spot(0.9, 0.5)])
    zoom = phone.linked("zoom")
    assert numbers(zoom) == pytest.approx([-7.25, 1.5, -1.625, 7.125], abs=0.2)
    phone.complete().touch(*([spot(x, 0.2), spot(x, 0.6)] for x in (0.3, 0.7)))
    zoom = phone.relinked("zoom", zoom)
    assert numbers(zoom) == pytest.approx([-7.25, 1.5, 1.875, 10.625], abs=0.2)
    assert phone.page.evaluate("visualViewport.scale") == 1

    main = phone.page.get_by_test_id("stMain")
    assert main.evaluate("main => main.scrollTop") == 0
    phone.touch([spot(0.5, 0.9), spot(0.4, 0.1)])
    phone.page.wait_for_function("main => main.scrollTop > 50", arg=main.element_handle())
    assert (phone.complete().link["zoom"], phone.link["probe"]) == (zoom, probe)
    phone.viewer.get_by_role("button", name="Reset").tap()
    phone.page.wait_for_function("!location.search.includes('zoom')")


def collect_by_finger(phone):
    collect = phone.viewer.get_by_role("button", name="Collect")
    collect.evaluate("button => button.scrollIntoView({ block: 'end' })")
    collect.tap()
    expect(phone.viewer.locator(".brush-hint")).to_be_in_viewport(ratio=1)
    phone.page.get_by_test_id("stMain").evaluate("main => main.scrollTo(0, 0)")
    expect(phone.viewer.locator(".brush-hint")).to_be_in_viewport(ratio=1)
    phone.touch([phone.spot(0.2, 0.8), phone.spot(0.6, 0.4)])
    assert numbers(phone.linked("regions")) == pytest.approx([-5.5, 1.5, -2.5, 4.5], abs=0.2)


def test_explore_fits_a_phone_whose_drawer_closes_on_the_chosen_page(visit):
    phone = visit(QUICKEST, phone=True).complete()
    boxes = [one.bounding_box() for one in phone.maps.all()]
    assert len({box["x"] for box in boxes}) == len({box["y"] for box in boxes}) == 2
    assert max(box["x"] + box["width"] for box in boxes) <= 390
    assert boxes[0]["y"] + boxes[0]["height"] < 0.65 * 844
    expect(phone.picker("Scenario")).to_be_hidden()
    phone.page.touchscreen.tap(*phone.spot(0.5, 0.5))
    assert numbers(phone.linked("probe")) == pytest.approx([-0.25, 2.75], abs=0.3)
    pinch_pan_and_scroll(phone.complete())
    collect_by_finger(phone.complete())

    phone.complete()
    phone.page.get_by_test_id("stExpandSidebarButton").tap()
    phone.page.get_by_role("link", name="Compare").tap()
    expect(phone.maps).to_have_count(12)
    expect(phone.page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")
