// A chart's legend. It wraps in less room than Plotly's, and a click hides a curve.

import { div, element, whenChanged } from "./dom.js";

// Names arrive escaped for Plotly.
function unescaped(name) {
  return new DOMParser().parseFromString(name, "text/html").body.textContent;
}

const isListed = (/** @type {Style} */ style) => style.name && style.showlegend !== false;

function sample(/** @type {Trace} */ { mode, line = {}, marker = {}, fillcolor }) {
  if (fillcolor) return element("i", { style: `border-top:9px solid ${fillcolor}` });
  if (mode.includes("lines")) {
    const pattern = { solid: "solid", dot: "dotted" }[line.dash] ?? "dashed";
    return element("i", { style: `border-top:2.5px ${pattern} ${line.color}` });
  }
  return element("i", { style: `color:${marker.color}` }, marker.symbol === "star" ? "★" : "●");
}

export class Legend {
  node = div("key");
  #chart;
  /** @type {[string, HTMLElement][]} */ #entries = [];

  constructor(/** @type {Viewer} */ viewer, /** @type {Py.Chart} */ chart) {
    this.viewer = viewer;
    this.#chart = chart;
  }

  get off() {
    return this.#chart.series.map(({ id }) => id).filter((id) => !this.isOn(id));
  }

  isOn(/** @type {string} */ id) {
    return !this.viewer.view.hidden.includes(this.#inLink(id));
  }

  // `curves` are those that have data. While there are none, the old entries keep their room.
  show(/** @type {Py.Chart} */ chart, /** @type {Pick<Py.Series, "id" | "style">[]} */ curves) {
    this.#chart = chart;
    if (curves.length) this.#build(curves);
    for (const [id, entry] of this.#entries) entry.setAttribute("aria-pressed", `${this.isOn(id)}`);
  }

  #inLink(id) {
    return `${this.#chart.id}.${id}`.replaceAll("_", "-");
  }

  #build = whenChanged((/** @type {Pick<Py.Series, "id" | "style">[]} */ curves) => {
    this.#entries = curves
      .filter(({ style }) => isListed(style))
      .map(({ id, style }) => {
        const properties = { type: "button", onclick: () => this.#toggle(id) };
        return [id, element("button", properties, sample(style), unescaped(style.name))];
      });
    this.node.replaceChildren(...this.#entries.map(([, entry]) => entry));
  });

  #toggle(id) {
    const others = this.viewer.view.hidden.filter((other) => other !== this.#inLink(id));
    this.viewer.change({ hidden: this.isOn(id) ? [...others, this.#inLink(id)] : others });
  }
}
