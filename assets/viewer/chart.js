// One plot of curves. Its series follow the slider, run across all steps, or stay as they are.

import { div, setText } from "./dom.js";
import { Legend } from "./legend.js";
import { baseLayout, CONFIG, themed } from "./plots.js";

const MOST_TICKS = 6;

function dataOf({ parts: source, pick, across }, step, { parts, scene }) {
  const data = parts.at(source, step)?.[pick];
  if (!across) return data?.steps?.[step] ?? data;
  const y = scene.axis.values.map((_, i) => parts.at(source, i)?.[pick] ?? null);
  return y.some((value) => value !== null) ? { x: scene.axis.values, y } : undefined;
}

// One range for all steps, so that the curves move and the axis does not.
function steadyRange(spec, viewer) {
  const curves = spec.series.filter(({ style }) => style.showlegend !== false);
  const all = viewer.scene.axis.values.flatMap((_, step) =>
    curves.flatMap((series) => dataOf(series, step, viewer)?.y ?? []),
  );
  const known = all.filter((value) => value !== null);
  if (!known.length) return undefined;
  const low = known.reduce((a, b) => Math.min(a, b));
  const high = known.reduce((a, b) => Math.max(a, b));
  const margin = 0.04 * (high - low || 1);
  return [low - margin, high + margin];
}

function acrossRange({ x }, values) {
  if (x.type === "category") return [-0.4, values.length - 0.6];
  const ends = [values[0], values.at(-1)].map((n) => (x.type === "log" ? Math.log10(n) : n));
  const margin = 0.04 * (ends[1] - ends[0] || 1);
  return [ends[0] - margin, ends[1] + margin];
}

export class Chart {
  #drawn = "";
  #step = null;

  constructor(viewer) {
    this.viewer = viewer;
    this.title = div("title");
    this.plot = div("plot");
    this.cursor = div("cursor");
    this.stage = div("stage", this.cursor, this.plot);
    this.legend = new Legend(() => viewer.refresh());
    this.node = div("chart", this.title, div("body", this.legend.node, this.stage));
  }

  describe(spec) {
    this.spec = spec;
    this.node.dataset.chart = spec.id;
    this.node.style.setProperty("--share", spec.width ?? 1);
    this.node.dataset.legend = spec.legend ?? "above";
    setText(this.title, spec.title);
    const hasData = (series) =>
      this.viewer.scene.axis.values.some((_, step) => dataOf(series, step, this.viewer));
    const styles = spec.series.filter(hasData).map((series) => series.style);
    if (styles.length) this.legend.show(themed(styles, this.viewer.theme));
  }

  get moving() {
    const hasSteps = ({ parts, pick }) =>
      Array.isArray(parts) || this.viewer.parts.at(parts)?.[pick]?.steps;
    return this.spec.series.filter((series) => !series.across && hasSteps(series));
  }

  figure(step, width, height) {
    const { spec, viewer } = this;
    const { theme } = viewer;
    const data = spec.series.map((series) => ({
      ...themed(series.style, theme),
      ...(dataOf(series, step, viewer) ?? { x: [], y: [] }),
      visible: this.legend.isOn(series.style.name),
    }));
    const axis = (given, range) => ({
      ...{ gridcolor: theme.grid, zeroline: false, automargin: true, fixedrange: true, range },
      ...given,
      title: { standoff: 4, font: { size: theme.fontSize }, ...given.title },
    });
    const isAcross = spec.series.some((series) => series.across);
    const { values } = viewer.scene.axis;
    const x = isAcross && values.length <= MOST_TICKS ? { ...spec.x, tickvals: values } : spec.x;
    const layout = {
      ...baseLayout(theme),
      ...{ width, height, margin: { l: 8, r: 10, t: 4, b: 8 }, dragmode: false },
      xaxis: axis(x, isAcross ? acrossRange(spec, values) : undefined),
      yaxis: axis({ hoverformat: ".3~g", ...spec.y }, spec.steady && steadyRange(spec, viewer)),
      showlegend: false,
      hovermode: "closest",
      hoverlabel: { namelength: 40 },
      uirevision: spec.id,
      ...themed(spec.layout ?? {}, theme),
    };
    return { data, layout };
  }

  // Draws everything, if anything has changed since the last time.
  arrange(step) {
    const { spec, viewer } = this;
    const keys = spec.series.flatMap((series) => series.parts);
    const arrived = keys.filter((key) => viewer.parts.has(key)).length;
    this.node.classList.toggle("waiting", !arrived);
    const size = [this.stage.clientWidth, this.stage.clientHeight];
    const signature = JSON.stringify([spec, arrived, size, viewer.theme, this.legend.off]);
    if (signature === this.#drawn || !arrived || !size.every(Boolean)) return;
    [this.#drawn, this.#step] = [signature, step];
    const { data, layout } = this.figure(step, ...size);
    Plotly.react(this.plot, data, layout, CONFIG).then(() => this.#placeCursor());
  }

  paint(step) {
    const { spec, viewer } = this;
    if (step === this.#step || !this.plot.data || this.node.matches(".waiting")) return;
    this.#step = step;
    this.#placeCursor();
    const { moving } = this;
    if (!moving.length) return;
    const frame = {
      data: moving.map((series) => dataOf(series, step, viewer) ?? { x: [], y: [] }),
      traces: moving.map((series) => spec.series.indexOf(series)),
    };
    // Without a redraw, only the traces' paths are touched. A newer step may interrupt this one.
    const timing = { frame: { duration: 0, redraw: false }, transition: { duration: 0 } };
    Plotly.animate(this.plot, frame, { ...timing, mode: "immediate" }).catch(() => {});
  }

  #placeCursor() {
    const { xaxis, yaxis } = this.plot._fullLayout ?? {};
    this.cursor.hidden = !this.spec.cursor || !xaxis;
    if (this.cursor.hidden) return;
    const x = xaxis._offset + xaxis.d2p(this.viewer.scene.axis.values[this.#step]);
    this.cursor.style = `left:${x}px;top:${yaxis._offset}px;height:${yaxis._length}px`;
  }

  close() {
    Plotly.purge(this.plot);
  }
}
