"""A visitor who acts at random, and checks the page against a model after every step."""

import random
import re
import time
from urllib.parse import urlsplit

from playwright.sync_api import Error

from tests.browser.driver import PATIENCE_MS
from tests.browser.walk_model import MAPS, Model
from uncertainty import load_scenario
from uncertainty.figures.settings.own import own_scenario
from uncertainty.figures.settings.uploads import Upload
from uncertainty.figures.views.editor.draft import Draft
from uncertainty.figures.views.editor.editor import Editor
from uncertainty.figures.views.registry import VIEWS

PAGES = (*MAPS, "lessons", "data")
BUILT_IN = ("six-three-one", "three-in-a-row", "cross", "new-class")
START = {"members": "2", "estimator": "gaussian", "bring": "table"}
ROWS = (f"{i % 17 + i % 2 * 5},{i % 13}.5,{i % 11},{'xy'[i % 2]}" for i in range(200))
TABLE = Upload("walk.csv", "\n".join(["a,b,c,kind", *ROWS]).encode()).read({})
# A resize makes the viewer redraw, which gives it away.
COMPUTED_KEYS = """async () => {
    const styles = document.querySelector("link[href$='/viewer.css']");
    const { Viewer } = await import(new URL("viewer.js", styles.href));
    const { refresh } = Viewer.prototype;
    let keys = null;
    Viewer.prototype.refresh = function () { if (this.isOnPage) keys = this.keys; };
    dispatchEvent(new Event("resize"));
    Viewer.prototype.refresh = refresh;
    return keys;
}"""
# A control may be slow to mount on a busy machine.
SOON = {"timeout": PATIENCE_MS / 6}


class Walk:
    def __init__(self, visit, seed):
        self.rng, self.steps, self.popover, self.drawn = random.Random(seed), [], "", None
        self.user = visit("data?" + "&".join(f"{k}={v}" for k, v in START.items()))
        self.page, self.viewer = self.user.page, self.user.viewer
        sources = {id_: (load_scenario(id_).title, {}) for id_ in BUILT_IN}
        sources[TABLE.own.id] = TABLE.name, dict(TABLE.own.link)
        self.model = Model("data", START | {"scenario": TABLE.own.id}, sources, TABLE.own.id)
        self.user.upload(TABLE.content, TABLE.name)
        self.check()

    def step(self):
        model = self.model
        actions = [self.follow_top_bar] * 3 + [self.reload] + [self.change] * 2
        actions += [self.back] * 2 * bool(model.history) + [self.forward] * 4 * bool(model.future)
        if model.page in MAPS:
            actions += [self.change] * 7 + [self.look_into_popover] * 3 + [self.new_draw] * 2
        elif model.page == "data":
            actions += [self.draw] * 6 * (model.value("bring") == "scenario")
            is_own = model.value("scenario").startswith("own-")
            has_links = is_own and model.is_table == (model.value("bring") == "table")
            actions += [self.follow_link] * 4 * has_links
        action = self.rng.choice(actions)
        self.steps.append(action.__name__)
        action()
        self.check()

    def follow_top_bar(self):
        self.open("")
        self.model.go_to(page := self.rng.choice(PAGES))
        self.steps.append(page)
        self.page.get_by_test_id("stTopNavLink").filter(has_text=page.capitalize()).click()

    def follow_link(self):
        self.model.go_to(page := self.rng.choice(("explore", "reject")))
        self.page.get_by_role("link", name=f"it on {page.capitalize()}").click()

    def back(self):
        self.open("")
        self.model.travel(self.model.history, self.model.future)
        self.page.go_back()

    def forward(self):
        self.open("")
        self.model.travel(self.model.future, self.model.history)
        self.page.go_forward()

    def reload(self):
        self.model.reload()
        self.popover = ""
        self.page.reload()

    def new_draw(self):
        self.open("")
        self.model.choose("seed", str(int(self.model.value("seed")) + 1))
        self.user.press("New draw")

    def draw(self):
        editor, x = Editor(Draft.blank()), -len(self.steps) / 16
        editor.edit(Editor.move, x, 0.0)
        self.drawn = own_scenario(editor.valid)
        self.model.sources[self.drawn.id] = "My scenario", dict(self.drawn.link)
        self.model.choose("scenario", self.drawn.id)
        self.user.type("Center x", str(x))

    def look_into_popover(self):
        self.open("")
        self.open(self.rng.choice([one.popover for one in self.model.controls if one.popover]))

    def open(self, popover):
        if popover == self.popover:
            return
        body = self.page.get_by_test_id("stPopoverBody")
        if self.popover:
            self.page.mouse.click(900, 25)
            body.wait_for(state="hidden")
        if popover:
            self.page.get_by_role("button", name=re.compile(f"^{popover}")).click()
            body.wait_for()
        self.popover = popover

    @property
    def controls(self):
        """Data's address names the source, but Data has no picker for it."""
        is_data = self.model.page == "data"
        return [one for one in self.model.controls if not is_data or one.name == "bring"]

    def change(self):
        control = self.rng.choice(self.controls)
        self.open(control.popover)
        titles = control.shown
        if control.name == "scenario":
            titles = {id_: self.model.sources[id_][0] for id_ in (*BUILT_IN, TABLE.own.id)}
            titles |= {self.drawn.id: "My scenario (yours)"} if self.drawn else {}
        others = [value for value in titles if value != self.model.value(control.name)]
        value = self.probe() if control.kind == "probe" else self.rng.choice(others)
        self.steps.append(f"{control.name}={value}")
        self.put(control, value, titles.get(value))
        self.model.choose(control.name, value)

    def probe(self):
        before = self.user.link.get("probe")
        self.page.mouse.click(*self.user.spot(*(self.rng.uniform(0.3, 0.7) for _ in "xy")))
        changed = "old => new URLSearchParams(location.search).get('probe') !== old"
        self.page.wait_for_function(changed, arg=before)
        return self.user.linked("probe")

    def locate(self, control):
        page, label = self.page, control.label
        return {
            "picker": page.get_by_role("combobox", name=re.compile(f"^{label}$")),
            "slider": page.get_by_test_id("stSlider").get_by_role("slider", name=label),
            "number": page.get_by_role("spinbutton", name=label, exact=True),
            "switch": page.get_by_test_id("stCheckbox").filter(has_text=label, visible=True),
            "segments": page.get_by_test_id("stButtonGroup").filter(has_text=label, visible=True),
            "stops": self.viewer.get_by_role("slider", name=label),
            "overlay": self.viewer.locator(".switches button").first,
            "layer": self.viewer.locator(".head:visible").first.get_by_label("Layer"),
            "enlarge": self.viewer.locator(".head:visible").first.get_by_role(
                "button", name="Enlarge"
            ),
            "legend": self.viewer.get_by_role("button", name=label),
            "probe": self.viewer,
        }[control.kind]

    def put(self, control, value, title):
        widget = self.locate(control)
        match control.kind:
            case "picker":
                widget.click()
                widget.fill(title)
                options = self.page.get_by_role("option", name=re.compile(f"^{re.escape(title)}"))
                options.first.click()
            case "slider" | "stops":
                for _ in range(30):
                    if (now := float(self.read(control))) != float(value):
                        widget.press("ArrowRight" if now < float(value) else "ArrowLeft")
            case "number":
                self.user.type(control.label, value)
            case "switch":
                widget.get_by_text(control.label).click()
            case "segments":
                widget.get_by_text(title, exact=True).click()
            case "layer":
                widget.select_option(value.split(",")[0])
            case "overlay" | "enlarge" | "legend":
                widget.click()

    def read(self, control):
        widget = self.locate(control)
        match control.kind:
            case "picker" | "number" | "layer":
                return widget.input_value(**SOON)
            case "slider" | "stops":
                return widget.get_attribute("aria-valuetext", **SOON).split(" = ")[-1]
            case "switch":
                return str(int(widget.locator("input").is_checked(**SOON)))
            case "segments":
                return widget.get_by_role("radio", checked=True).inner_text(**SOON)
            case "enlarge":
                return str(int(self.viewer.locator(".head:visible").count() == 1))
            case "overlay" | "legend" if widget.count():
                is_on = widget.get_attribute("aria-pressed", **SOON) == "true"
                return list(control.shown)[not is_on]
        # The probe has no control, and a legend comes only with its curves.
        return None

    def differences(self):
        model = self.model
        if (route := urlsplit(self.page.url).path.strip("/") or "explore") != model.page:
            yield f"the page is {route}, not {model.page}"
            return
        if self.user.link != model.address:
            yield f"the address is {self.user.link}, not {model.address}"
        for control in (one for one in self.controls if one.popover in ("", self.popover)):
            value, shown = model.value(control.name), self.read(control)
            title = model.sources[value][0] if control.name == "scenario" else None
            title = title or control.shown.get(value, value)
            if control.kind == "layer":
                title = value.split(",")[0]
            is_prefix = control.name in ("scenario", "lesson") and shown.startswith(title)
            if shown not in (None, title) and not is_prefix:
                yield f"{control.name} shows {shown}, not {title}"
        if model.page in MAPS:
            figure = VIEWS[model.page]
            scene = figure.scene(figure.settings.from_query(model.address, [TABLE.own]))
            if self.page.evaluate(COMPUTED_KEYS) != [payload.key for payload in scene.jobs]:
                yield f"what is computed is not {model.address}"

    def check(self):
        """Wait until the page agrees with the model."""
        end = time.monotonic() + PATIENCE_MS / 3000
        while True:
            try:
                found = list(self.differences())
            except Error as error:
                found = [error.message]
            if not found:
                return
            assert time.monotonic() < end, f"{found} after {self.steps}"
            self.page.wait_for_timeout(100)
