"""The static course, from disk with the network off, and from a host inside a frame."""

import re
import threading
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect
from plotly.offline import get_plotlyjs

from tests.browser.axe import assert_accessible
from tests.browser.driver import PATIENCE_MS, Visitor
from tests.browser.quick_lessons import with_few_members
from uncertainty.app.course.figures import Figures
from uncertainty.app.lessons.files import load_lessons
from uncertainty.app.lessons.steps import steps_of
from uncertainty.cli import course, main
from uncertainty.figures.views.sweep import jobs

LESSONS, _ = load_lessons()
# None of ours asks for a number, so one is made to.
_ASKED = {"left": {"of": "loss.total", "heads": 0.5}}
LESSONS["loss"] = replace(
    LESSONS["loss"],
    choices=[],
    asked="left",
    tolerance=0.1,
    numbers=LESSONS["loss"].numbers | _ASKED,
)
# The contrast of a choice's words, and of its frame, with a dark page.
CONTRASTS = """label => {
    const context = new OffscreenCanvas(1, 1).getContext("2d");
    const page = getComputedStyle(document.body).backgroundColor;
    const light = color => {
        for (context.fillStyle of [page, color]) context.fillRect(0, 0, 1, 1);
        const [r, g, b] = [...context.getImageData(0, 0, 1, 1).data].map(v => (v / 255) ** 2.2);
        return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
    };
    const { color, borderColor } = getComputedStyle(label);
    return [color, borderColor].map(one => light(one) / light(page));
}"""
# A digest of each canvas, which is much quicker than its PNG, and Plotly's curves and words.
FIGURE = """part => [...part.querySelectorAll("canvas")].filter(one => one.width).map(one => {
    const { buffer } = one.getContext("2d").getImageData(0, 0, one.width, one.height).data;
    return new Int32Array(buffer).reduce((sum, pixel) => (31 * sum + pixel) % 999999937, 0);
}) + [...part.querySelectorAll(".js-line, .cursor")].map(one => one.outerHTML)"""


def with_few_sizes(lesson):
    states = [lesson.settings, *(step.settings for step in steps_of(lesson))]
    sizes = {one.get("n", 100) for one in states}
    if len(sizes) == 1:  # The slider needs somewhere to go.
        sizes.add(45 if 30 in sizes else 30)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(jobs, "SIZES", tuple(sorted(sizes)))
        return Figures(lesson)


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    """Every lesson and step. Few members and sizes make it quick, and change no page's parts."""
    folder = tmp_path_factory.mktemp("host") / "term 1" / "course"
    folder.parent.mkdir()
    quick = {id_: with_few_members(lesson) for id_, lesson in LESSONS.items()}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(course, "load_lessons", lambda _: (quick, []))
        patch.setattr(course, "Figures", with_few_sizes)
        assert main(["course", "--out", str(folder), "--jobs", "1"]) == 0
    return folder


@pytest.fixture(scope="module")
def tab(browser):
    """One for all tests, since a new one takes seconds to warm up."""
    with browser.new_context(
        viewport={"width": 1366, "height": 768}, reduced_motion="reduce"
    ) as one:
        page = one.new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: page.faults.append(error.stack))
        page.on("request", lambda request: page.asked.append(request.url))
        yield page


@pytest.fixture
def page(tab):
    """``page.asked`` has its requests. A script error or an outside request fails the test."""
    tab.faults, tab.asked = [], []
    yield tab
    inside = ("file:", "data:", "http://127.0.0.1:")
    assert tab.faults + [url for url in tab.asked if not url.startswith(inside)] == []


def redrawn(part, before):
    changed = f"([part, old]) => {{ const now = ({FIGURE})(part); return now !== old && now }}"
    arguments = [part.element_handle(), before]
    return part.page.wait_for_function(changed, arg=arguments, polling=50).json_value()


def probe(user):
    user.maps.first.scroll_into_view_if_needed()
    parts = [user.maps.first, *user.viewer.locator("[data-chart=members]").all()]
    pictures = [part.evaluate(FIGURE) for part in parts]
    user.page.mouse.click(*user.spot(0.8, 0.7))
    for part, before in zip(parts, pictures, strict=True):
        redrawn(part, before)
    expect(user.maps.first.locator(".readout")).not_to_be_empty()


def predict(user, lesson):
    page = user.page
    page.emulate_media(color_scheme="dark")
    words, frame = page.locator("#choices label").last.evaluate(CONTRASTS)
    page.emulate_media(color_scheme="light")
    assert (words > 4.5, frame > 3) == (True, True)
    expect(page.get_by_role("button", name="Commit and look")).to_be_disabled()
    page.get_by_role("radio").nth(lesson.answer - 1).check()
    expect(page.locator("#look")).to_be_hidden()
    user.press("Commit and look")


# All are built. These have every kind of figure and of slider, and the contents after the last.
WALKED = ("two-kinds", "more-data", "far-from-the-data", "dirichlet-prior", "loss", "what-to-label")
WALKED += ("real-images", "calibrated", "shift", "intervals")


@pytest.mark.parametrize("lesson", [LESSONS[id_] for id_ in WALKED], ids=WALKED)
def test_a_lesson_works_from_disk_with_the_network_off(site, page, lesson):
    page.context.set_offline(True)
    if not page.url.endswith(f"/{lesson.id}.html"):  # As a rule, the lesson before has led here.
        page.goto((site / "index.html").as_uri())
        page.locator(f"a[data-lesson={lesson.id}]").click()
    user, place = Visitor(page), list(LESSONS).index(lesson.id)
    expect(page.get_by_role("heading", level=1)).to_have_text(lesson.title)
    if not lesson.asked:
        predict(user, lesson)
    if place == 0:
        page.reload()
        expect(page.locator("#prediction")).to_have_text(lesson.choices[lesson.answer - 1])
    user.complete()
    expect(user.viewer.locator(".main-svg").first).to_be_visible()

    figure = user.viewer.evaluate(FIGURE)
    slider = user.viewer.locator("input[type=range]")
    slider.press("Home" if slider.input_value() == slider.get_attribute("max") else "End")
    redrawn(user.viewer, figure)
    user.press("Start")
    for number, step in enumerate(steps_of(lesson), start=1):
        user.press(f"Step {number}")
        expect(page.locator("#say")).to_have_text(step.say)
        figure = redrawn(user.complete().viewer, figure)
        assert user.viewer.locator(".waiting:visible, .failure:visible").count() == 0
    if user.maps.count():
        probe(user)

    expect(page.locator("#explanation")).to_be_hidden()
    if lesson.asked:
        user.press("Check")
        page.get_by_label("Your reading, to within 0.1").fill("0.9")
    user.press("Check" if lesson.asked else "Explain")
    verdict = "You read it right." if lesson.asked else "You predicted it."
    expect(page.get_by_role("heading", name=verdict)).to_be_visible()
    if "$" in lesson.sections.get("Formulas", ""):
        page.get_by_text("The formulas").click()
        expect(page.locator("details math").first).to_be_visible()
    assert not re.search(r"\{\{|\$|\\[a-z]", page.locator("main").inner_text())
    own = (site / "lessons" / f"{lesson.id}.html").read_text(encoding="utf-8")
    assert all(url.rpartition("/")[2] in own for url in page.asked if "/files/" in url)
    if place == 0:
        assert_accessible(page)
    if later := list(LESSONS.values())[place + 1 :]:
        page.locator("a[rel=next]").click()
        expect(page).to_have_title(later[0].title)
        page.wait_for_load_state()
    else:
        page.get_by_role("link", name="All lessons").click()
        expect(page.locator(f"[data-lesson={lesson.id}]")).to_have_attribute("data-state", "✓ Done")
        assert_accessible(page)


def test_the_course_with_all_its_stops_would_be_under_100_megabytes(site):
    """A lesson's files are scaled by the number of its payloads."""
    total, plotly = 0, len(get_plotlyjs().encode())
    for lesson in LESSONS.values():
        page = (site / "lessons" / f"{lesson.id}.html").read_text(encoding="utf-8")
        size = sum((site / one).stat().st_size for one in set(re.findall(r'"(files/.*?)"', page)))
        whole, quick = ({job.key for job in way(lesson).jobs} for way in (Figures, with_few_sizes))
        total += (size - plotly) * len(whole) / len(quick)
    assert 20e6 < plotly + total < 100e6


@pytest.fixture
def host(site):
    handler = partial(SimpleHTTPRequestHandler, directory=site.parents[1])
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def test_it_works_under_a_sub_path_in_a_frame_that_may_store_nothing(site, host, page):
    (site.parents[1] / "index.html").write_text(
        '<link rel="icon" href="data:,">'
        '<iframe src="term 1/course/" sandbox="allow-scripts" width="1200" height="700"></iframe>'
    )
    page.context.set_offline(False)
    page.goto(host)
    frame = page.frame_locator("iframe")
    frame.locator("a[data-lesson=more-data]").click()
    frame.get_by_role("radio").nth(LESSONS["more-data"].answer % 2).check()
    assert page.frames[1].evaluate("() => { try { localStorage } catch { return true } }")
    frame.get_by_role("button", name="Commit and look").click()
    expect(frame.get_by_test_id("viewer")).to_have_attribute("data-complete", "true")
    frame.get_by_role("button", name="Explain").click()
    expect(frame.get_by_role("heading", name="Not quite.")).to_be_visible()
    frame.get_by_role("link", name="All lessons").click()
    expect(frame.locator("a[data-lesson]").first).to_have_attribute("data-state", "Start here")
