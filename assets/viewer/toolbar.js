// The legend, the overlays' switches, the member stepper, zoom and brush.

import { button, contextOf, div, element, whenChanged } from "./dom.js";
import { LINE_STYLES, legendEntries, paintMark } from "./overlays.js";

function swatch(/** @type {Py.Mark} */ mark) {
  const canvas = element("canvas", { width: 28, height: 28, className: "mark" });
  paintMark(contextOf(canvas), mark, 14, 14, 9);
  return element("span", { className: "entry" }, canvas, mark.name);
}

export class Toolbar {
  node = div("toolbar");

  constructor(/** @type {Viewer} */ viewer) {
    this.viewer = viewer;
  }

  arrange() {
    const { scene, view, isBrushing } = this.viewer;
    const { stop, maps, only, hidden, ...shown } = view;
    const { classes, marks, overlays, members, brush } = scene;
    this.#build([classes, marks, overlays, members, brush], shown, isBrushing);
  }

  #build = whenChanged((..._shown) => {
    const { scene, view } = this.viewer;
    // Rebuilding must not take the keyboard's place away.
    const { activeElement } = document;
    const focused = this.node.contains(activeElement) && activeElement?.getAttribute("title");
    const legend = div("group legend", ...legendEntries(scene).map(swatch));
    const groups = scene.marks.length ? [legend, this.#switches(), this.#stepper()] : [];
    const tools = scene.marks.length ? [...this.#brush(view), ...this.#zoom(view)] : [];
    const last = [...tools, this.viewer.saveMenu.node, this.#present(view)];
    this.node.replaceChildren(...groups, div("group tools", ...last));
    [...this.node.querySelectorAll("button")].find(({ title }) => title === focused)?.focus();
  });

  #present(/** @type {Py.ViewState} */ { present }) {
    const [text, title] = present
      ? ["Exit", "Exit: leave presenter mode"]
      : ["Present", "Present: enter presenter mode"];
    const node = button(text, title, () => this.viewer.change({ present: !present }));
    node.className = "present";
    return node;
  }

  #switches() {
    const { show } = this.viewer.view;
    const toggle = ([name, title]) => {
      const isOn = show.includes(name);
      const others = show.filter((other) => other !== name);
      const node = button(title, title, () =>
        this.viewer.change({ show: isOn ? others : [...others, name] }),
      );
      node.setAttribute("aria-pressed", `${isOn}`);
      if (name in LINE_STYLES) {
        node.prepend(element("i", { style: `border-color:${LINE_STYLES[name].color}` }));
      }
      return node;
    };
    return div("group switches", ...Object.entries(this.viewer.scene.overlays).map(toggle));
  }

  #stepper() {
    const [{ members }, { member, show }] = [this.viewer.scene, this.viewer.view];
    if (!members || !this.viewer.isLive) return "";
    // Members share their points as a rule, so only a boundary shows the step.
    const by = (steps) => () =>
      this.viewer.change({
        member: ((member - 1 + steps + members) % members) + 1,
        show: show.includes("boundary") ? show : [...show, "boundary"],
      });
    const [back, on] = [button("‹", "Previous model", by(-1)), button("›", "Next model", by(1))];
    return div("group", back, `Model ${member} of ${members}`, on);
  }

  #brush(/** @type {Py.ViewState} */ { regions }) {
    const { viewer } = this;
    if (!viewer.scene.brush || !viewer.isLive) return [];
    const toggle = button("Collect", "Collect points by dragging over a map", () =>
      viewer.toggleBrush(),
    );
    toggle.setAttribute("aria-pressed", `${viewer.isBrushing}`);
    const undo = button("Undo", "Undo the last region", () =>
      viewer.change({ regions: regions.slice(0, -4) }),
    );
    return regions.length ? [toggle, undo] : [toggle];
  }

  #zoom(/** @type {Py.ViewState} */ { zoom, probe }) {
    const { viewer } = this;
    const reset = button("Reset", "Reset zoom and probe", () =>
      viewer.change({ zoom: [], probe: [] }),
    );
    reset.disabled = !zoom.length && !probe.length;
    return [
      button("+", "Zoom in, on the probe if there is one", () => viewer.zoomBy(0.5)),
      button("−", "Zoom out", () => viewer.zoomBy(2)),
      reset,
    ];
  }
}
