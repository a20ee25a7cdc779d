// The Save menu. A figure is offered only while it shows what its title says.

import { button, div, element, setText, whenChanged } from "./dom.js";
import { required } from "./required.js";
import { saveSnapshot } from "./save.js";

/** @typedef {{ node: HTMLElement, isReady: (step: number) => boolean }} Figure */
/** @typedef {{ node: Node, figures: Figure[], buttons: HTMLButtonElement[], state: Node }} Line */
/** @typedef {{ title: string, name: string, maps: boolean, charts: string[], figures: Figure[] }} Part */

const WIDTHS = { slide: "Slide (33.9 cm)", page: "Page (17.5 cm)", column: "Column (8.5 cm)" };

export class SaveMenu {
  /** @type {Line[]} */ #lines = [];
  #width = element(
    "select",
    {},
    ...Object.entries(WIDTHS).map(([value, title]) => element("option", { value }, title)),
  );

  constructor(/** @type {Viewer} */ viewer, signal) {
    this.viewer = viewer;
    this.summary = element("summary", {}, "Save");
    this.choices = div("choices");
    this.node = element("details", { className: "menu" }, this.summary, this.choices);
    const first = { signal, capture: true };
    addEventListener("pointerdown", (event) => this.#press(event), first);
    addEventListener("keydown", (event) => this.#key(event), first);
  }

  arrange() {
    const { rows, charts, axis } = this.viewer.scene;
    const titles = charts.map(({ id, title }) => [id, title]);
    this.#build(rows.length > 0, titles, axis.values.length > 1);
  }

  paint() {
    for (const { figures, buttons, state } of this.#lines) {
      const { isAnswered, canPlot, step } = this.viewer;
      const isWaiting = !(isAnswered && canPlot && figures.every((one) => one.isReady(step)));
      for (const node of buttons) if (node.disabled !== isWaiting) node.disabled = isWaiting;
      setText(state, isWaiting ? "Computing…" : "");
    }
  }

  #build = whenChanged((hasMaps, /** @type {string[][]} */ charts, hasStops) => {
    const { viewer } = this;
    /** @type {Part[]} */ const parts = charts.map(([id, title]) => {
      const figures = [required(viewer.charts.get(id))];
      return { title, name: id, maps: false, charts: [id], figures };
    });
    if (hasMaps) {
      parts.unshift({
        title: "Maps",
        name: "maps",
        maps: true,
        charts: [],
        figures: [viewer.maps],
      });
    }
    if (parts.length > 1) {
      const [ids, figures] = [charts.map(([id]) => id), parts.flatMap((part) => part.figures)];
      parts.push({ title: "All together", name: "figure", maps: hasMaps, charts: ids, figures });
    }
    const formats = viewer.isLive ? ["pdf", "svg", "png", ...(hasStops ? ["gif"] : [])] : ["png"];
    this.#lines = parts.map((part) => this.#line(part, formats));
    const width = element(
      "label",
      { className: "line" },
      element("span", {}, "Width"),
      this.#width,
    );
    this.choices.replaceChildren(
      viewer.isLive ? width : "",
      ...this.#lines.map(({ node }) => node),
    );
  });

  #line(/** @type {Part} */ part, /** @type {string[]} */ formats) {
    const { title, figures } = part;
    const buttons = formats.map((format) => {
      const name = format.toUpperCase();
      const node = button(name, `${title} as ${name}`, () => {
        // A new scene may have come since the last frame.
        this.viewer.draw();
        if (node.disabled || !node.isConnected) return;
        this.node.open = false;
        this.#save(part, format).catch((error) => this.#fail(title, error));
      });
      return node;
    });
    const state = element("small");
    const node = div("line", element("span", {}, title), state, ...buttons);
    return { node, figures, buttons, state };
  }

  // A server draws the figure anew, as `saved_figure` in `exports/files.py`.
  async #save(/** @type {Part} */ { name, maps, charts, figures }, format) {
    const { viewer } = this;
    const nodes = figures.map(({ node }) => node);
    if (!viewer.report) return saveSnapshot(viewer, nodes, name);
    const asked = { name, format, maps, charts, width: this.#width.value, stop: viewer.view.stop };
    viewer.report({ [`save:${Date.now()}`]: asked });
  }

  #fail(title, error) {
    const sentence = div("problem", `This browser could not make the picture “${title}”.`);
    this.choices.append(sentence);
    this.node.open = true;
    this.node.ontoggle = () => this.node.open || sentence.remove();
    reportError(error);
  }

  #press({ target }) {
    if (!this.node.contains(target)) this.node.open = false;
  }

  #key({ key }) {
    if (key !== "Escape" || !this.node.open) return;
    this.node.open = false;
    this.summary.focus();
  }
}
