// The Save menu. A figure is offered only while it shows what its title says.

import { button, div, element, setText, whenChanged } from "./dom.js";
import { required } from "./required.js";
import { saveChart, saveMaps } from "./save.js";

/** @typedef {{ isReady: (step: number) => boolean }} Figure */
/** @typedef {{ node: Node, figure: Figure, buttons: HTMLButtonElement[], state: Node }} Line */

export class SaveMenu {
  /** @type {Line[]} */ #lines = [];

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
    const { rows, charts } = this.viewer.scene;
    const titles = charts.map(({ id, title }) => [id, title]);
    this.#build(rows.length > 0, titles);
  }

  paint() {
    for (const { figure, buttons, state } of this.#lines) {
      const { isAnswered, canPlot, step } = this.viewer;
      const isWaiting = !(isAnswered && canPlot && figure.isReady(step));
      for (const node of buttons) if (node.disabled !== isWaiting) node.disabled = isWaiting;
      setText(state, isWaiting ? "Computing…" : "");
    }
  }

  #build = whenChanged((hasMaps, /** @type {string[][]} */ charts) => {
    const { viewer } = this;
    const mapsLine = () => this.#line("Maps", ["png"], viewer.maps, () => saveMaps(viewer));
    const chartLine = (/** @type {string[]} */ [id, title]) => {
      const chart = required(viewer.charts.get(id));
      return this.#line(title, ["png", "svg"], chart, (format) => saveChart(chart, format));
    };
    this.#lines = [...(hasMaps ? [mapsLine()] : []), ...charts.map(chartLine)];
    this.choices.replaceChildren(...this.#lines.map(({ node }) => node));
  });

  #line(title, formats, figure, save) {
    const buttons = formats.map((format) => {
      const name = format.toUpperCase();
      const node = button(name, `${title} as ${name}`, () => {
        // A new scene may have come since the last frame.
        this.viewer.draw();
        if (node.disabled || !node.isConnected) return;
        this.node.open = false;
        save(format).catch((error) => this.#fail(title, error));
      });
      return node;
    });
    const state = element("small");
    const node = div("line", element("span", {}, title), state, ...buttons);
    return { node, figure, buttons, state };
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
