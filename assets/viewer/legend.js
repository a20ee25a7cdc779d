// A chart's legend. It wraps in less room than Plotly's, and a click hides a curve.

import { div, element, whenChanged } from "./dom.js";

// Names arrive escaped for Plotly.
function unescaped(name) {
  return new DOMParser().parseFromString(name, "text/html").body.textContent;
}

function sample({ mode, line, marker, fillcolor }) {
  if (fillcolor) return element("i", { style: `border-top:9px solid ${fillcolor}` });
  if (mode.includes("lines")) {
    const pattern = { solid: "solid", dot: "dotted" }[line.dash] ?? "dashed";
    return element("i", { style: `border-top:2.5px ${pattern} ${line.color}` });
  }
  return element("i", { style: `color:${marker.color}` }, marker.symbol === "star" ? "★" : "●");
}

export class Legend {
  node = div("key");
  off = [];

  constructor(onToggle) {
    this.onToggle = onToggle;
  }

  isOn(name) {
    return !this.off.includes(name);
  }

  show = whenChanged((styles) => {
    const named = styles.filter((style) => style.name && style.showlegend !== false);
    this.node.replaceChildren(...named.map((style) => this.#entry(style)));
  });

  #entry(style) {
    const { name } = style;
    const onclick = () => {
      this.off = this.isOn(name) ? [...this.off, name] : this.off.filter((other) => other !== name);
      entry.ariaPressed = this.isOn(name);
      this.onToggle();
    };
    const properties = { type: "button", ariaPressed: this.isOn(name), onclick };
    const entry = element("button", properties, sample(style), unescaped(name));
    return entry;
  }
}
