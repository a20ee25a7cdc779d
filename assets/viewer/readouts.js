// A line of numbers in large type, which follow the slider.

import { div, element, setText, whenChanged } from "./dom.js";

export class Readouts {
  node = div("readouts");
  /** @type {HTMLElement[]} */ #numbers = [];

  #build = whenChanged((/** @type {Partial<Py.Readout>[]} */ specs) => {
    this.#numbers = specs.map(() => element("b"));
    const nodes = specs.map(({ label, color }, i) => {
      const node = div("number", element("span", {}, label), this.#numbers[i]);
      if (color) node.style.setProperty("--row", color);
      return node;
    });
    this.node.replaceChildren(...nodes);
  });

  paint(/** @type {Viewer} */ { scene, payloads, step }) {
    this.#build(scene.readouts.map(({ label, color }) => ({ label, color })));
    scene.readouts.forEach(({ values }, i) => {
      const payload = payloads.at(values, step);
      setText(this.#numbers[i], payload ? (payload.text ?? "–") : "…");
    });
  }
}
