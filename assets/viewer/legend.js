// A chart's legend. It wraps in less room than Plotly's, and a click hides a curve.

import { div, element, whenChanged } from "./dom.js";

// Names arrive escaped for Plotly.
function unescaped(name) {
  return new DOMParser().parseFromString(name, "text/html").body.textContent;
}

// Letters beyond ASCII are written as their numbers, so that α and β stay apart.
function slug(text, longest) {
  const spelled = text.replace(/[^\p{ASCII}]/gu, (c) => ` u${c.codePointAt(0).toString(16)} `);
  const words = spelled.toLowerCase().match(/[a-z0-9]+/g) ?? ["curve"];
  return words.join("-").slice(0, longest);
}

// Each name's id in a link, of at most 80 characters. Names with one slug are numbered.
// A curve that has a `meta` goes by that, so that links outlast its wording.
function curveIds(chart, /** @type {[string, string][]} */ names) {
  const metas = new Map(names);
  const distinct = [...metas.keys()];
  const idOf = (name) => `${slug(chart, 24)}.${slug(unescaped(metas.get(name) ?? name), 50)}`;
  const slugs = distinct.map(idOf);
  return new Map(
    slugs.map((id, i) => {
      const earlier = slugs.slice(0, i).filter((other) => other === id).length;
      return [distinct[i], earlier ? `${id}.${earlier + 1}` : id];
    }),
  );
}

function sample(/** @type {Trace} */ { mode, line, marker, fillcolor }) {
  if (fillcolor) return element("i", { style: `border-top:9px solid ${fillcolor}` });
  if (mode.includes("lines")) {
    const pattern = { solid: "solid", dot: "dotted" }[line.dash] ?? "dashed";
    return element("i", { style: `border-top:2.5px ${pattern} ${line.color}` });
  }
  return element("i", { style: `color:${marker.color}` }, marker.symbol === "star" ? "★" : "●");
}

export class Legend {
  node = div("key");
  #ids = new Map();
  #entries = [];

  constructor(/** @type {Viewer} */ viewer) {
    this.viewer = viewer;
  }

  get off() {
    return [...this.#ids.keys()].filter((name) => !this.isOn(name));
  }

  isOn(name) {
    return !this.viewer.view.hidden.includes(this.#ids.get(name));
  }

  // While no curve has data, the old entries keep their room.
  show(/** @type {Py.Chart} */ { id, series }, styles) {
    const names = series.map(({ style }) => [style.name, style.meta]).filter(([name]) => name);
    this.#name(id, names);
    if (styles.length) this.#build(styles);
    for (const [name, entry] of this.#entries) entry.setAttribute("aria-pressed", this.isOn(name));
  }

  #name = whenChanged((chart, names) => {
    this.#ids = curveIds(chart, names);
  });

  #build = whenChanged((/** @type {Style[]} */ styles) => {
    const named = styles.filter((style) => style.name && style.showlegend !== false);
    this.#entries = named.map((style) => {
      const properties = { type: "button", onclick: () => this.#toggle(style.name) };
      return [style.name, element("button", properties, sample(style), unescaped(style.name))];
    });
    this.node.replaceChildren(...this.#entries.map(([, entry]) => entry));
  });

  #toggle(name) {
    const id = this.#ids.get(name);
    if (!id) return;
    const others = this.viewer.view.hidden.filter((other) => other !== id);
    this.viewer.change({ hidden: this.isOn(name) ? [...others, id] : others });
  }
}
