// One plot of curves. Its series follow the slider, run across all steps, or stay as they are.

import { paintCurves } from "./curves.js";
import { div, element, setText } from "./dom.js";
import { Legend } from "./legend.js";
import { LineProbe } from "./line-probe.js";
import { axesOf, baseLayout, CONFIG, isPlotted, themed } from "./plots.js";
import { steadyRange } from "./ranges.js";
import { logTicksOf } from "./ticks.js";

const MOST_TICKS = 6;
const COLUMNS = 12; // Of the grid in which some charts lead.
const REST_MS = 400;
const RESCALE_MS = 60;
const FIRST_MS = 600;
const REDRAW_MS = 2500;

/** @type {(series: Py.Series, step: number, viewer: Viewer) => Py.Curve | undefined} */
function dataOf({ payloads: source, pick, across }, step, { payloads, scene }) {
  const data = /** @type {Py.Curve | undefined} */ (payloads.at(source, step)?.[pick]);
  if (!across) return data?.steps?.[step] ?? data;
  const y = scene.axis.values.map(
    (_, i) => /** @type {number | undefined} */ (payloads.at(source, i)?.[pick]) ?? null,
  );
  return y.some((value) => value !== null) ? { x: scene.axis.values, y } : undefined;
}

function rangeAt(/** @type {Chart} */ { spec, viewer, legend }, step) {
  if (!spec.steady) return undefined;
  const curves = spec.series.filter(
    ({ id, style }) => style.showlegend !== false && legend.isOn(id),
  );
  const stops = viewer.scene.axis.values.map((_, i) =>
    curves.flatMap((series) => dataOf(series, i, viewer)?.y ?? []).filter((y) => y !== null),
  );
  return steadyRange(stops, step);
}

function acrossRange(/** @type {Py.Chart} */ { x }, /** @type {number[]} */ values) {
  if (x.type === "category") return [-0.4, values.length - 0.6];
  const ends = [values[0], values[values.length - 1]].map((n) =>
    x.type === "log" ? Math.log10(n) : n,
  );
  const margin = 0.04 * (ends[1] - ends[0] || 1);
  return [ends[0] - margin, ends[1] + margin];
}

/** @typedef {{ spec: string, look: string, count: number }} Drawn */

export class Chart {
  /** @type {Drawn | null} */ #drawn = null;
  /** @type {number | null} */ #step = null;
  // An earlier scene's plot stays up, dimmed, until this one's is drawn.
  #isOutdated = true;
  /** @type {number | undefined} */ #redraw;
  /** @type {number | undefined} */ #catchUp;
  #range = "";

  constructor(/** @type {Viewer} */ viewer, /** @type {Py.Chart} */ spec) {
    this.viewer = viewer;
    this.spec = spec;
    this.title = div("title");
    this.plot = div("plot");
    this.cursor = div("cursor");
    this.canvas = element("canvas");
    this.stage = div("stage", this.cursor, this.plot, this.canvas);
    this.legend = new Legend(viewer, spec);
    this.body = div("body", this.legend.node, this.stage);
    this.node = div("chart", this.title, this.body);
    this.probe = spec.reading ? new LineProbe(this) : null;
    if (!this.probe) return;
    this.stage.append(this.probe.line);
    this.body.append(this.probe.words);
  }

  describe(/** @type {Py.Chart} */ spec) {
    this.spec = spec;
    this.node.dataset.chart = spec.id;
    this.node.style.setProperty("--share", `${spec.width}`);
    this.body.style.minHeight = `${spec.least_height}px`;
    const { charts } = this.viewer.scene;
    const beside = charts.filter(({ leads }) => leads === spec.leads).length;
    this.node.style.setProperty("--span", `${COLUMNS / beside}`);
    this.node.dataset.leads = `${spec.leads}`;
    this.node.dataset.legend = spec.legend;
    setText(this.title, spec.title);
    const hasData = (series) =>
      this.viewer.scene.axis.values.some((_, step) => dataOf(series, step, this.viewer));
    const curves = spec.series.filter(hasData).map(({ id, style }) => ({ id, style }));
    this.legend.show(spec, themed(curves, this.viewer.theme));
  }

  get moving() {
    const hasSteps = (/** @type {Py.Series} */ { payloads, pick }) =>
      Array.isArray(payloads) ||
      /** @type {Py.Curve} */ (this.viewer.payloads.at(payloads)?.[pick])?.steps;
    return this.spec.series.filter((series) => !series.across && hasSteps(series));
  }

  // Whether all that the chart shows at this step has arrived.
  isReady(step) {
    const { payloads } = this.viewer;
    return this.spec.series.every(({ payloads: source, across }) =>
      across ? [source].flat().every((key) => payloads.has(key)) : payloads.at(source, step),
    );
  }

  #trace(/** @type {Py.Series} */ series, step) {
    return {
      ...themed(series.style, this.viewer.theme),
      ...(dataOf(series, step, this.viewer) ?? { x: [], y: [] }),
      visible: this.legend.isOn(series.id),
    };
  }

  figure(step, width, height) {
    const { spec, viewer } = this;
    const { theme } = viewer;
    const /** @type {Style[]} */ data = spec.series.map((series) => this.#trace(series, step));
    const axis = (/** @type {Style} */ given, range) => ({
      gridcolor: theme.grid,
      zeroline: false,
      automargin: true,
      exponentformat: "power",
      fixedrange: true,
      range,
      ...given,
      title: { standoff: theme.fontSize - 8, font: { size: theme.fontSize }, ...given.title },
    });
    const isAcross = spec.series.some((series) => series.across);
    const { values } = viewer.scene.axis;
    const x = isAcross && values.length <= MOST_TICKS ? { ...spec.x, tickvals: values } : spec.x;
    const shown = data.filter(({ visible }) => visible).flatMap(({ y }) => y);
    const ticks = spec.y.type === "log" && !spec.y.range && logTicksOf(shown);
    const layout = {
      ...baseLayout(theme),
      ...{ width, height, margin: { l: 8, r: 10, t: 4, b: 8 }, dragmode: false },
      xaxis: axis(x, isAcross ? acrossRange(spec, values) : undefined),
      yaxis: axis({ hoverformat: ".3~g", ...ticks, ...spec.y }, rangeAt(this, step)),
      showlegend: false,
      hovermode: "closest",
      hoverlabel: { namelength: 40 },
      uirevision: spec.id,
      ...themed(spec.layout, theme),
    };
    return { data, layout };
  }

  get #payloads() {
    const keys = this.spec.series.flatMap((series) => series.payloads);
    return keys.map((key) => this.viewer.payloads.at(key));
  }

  // What Plotly's drawing depends on.
  #state() {
    const { spec, viewer, stage } = this;
    const arrived = this.#payloads.filter(Boolean);
    const size = [stage.clientWidth, stage.clientHeight];
    return {
      spec: JSON.stringify(spec),
      look: JSON.stringify([size, viewer.theme, this.legend.off]),
      count: arrived.length,
      isWhole: arrived.length === this.#payloads.length,
      canDraw: viewer.canPlot && arrived.length > 0 && size.every(Boolean),
    };
  }

  // Has Plotly draw everything, if anything has changed since the last time.
  arrange() {
    const arrived = this.#payloads.filter((payload) => payload !== undefined);
    // The maps give the reason; axes without curves would only puzzle.
    this.node.hidden = arrived.length > 0 && arrived.every(({ error }) => error);
    const [state, drawn] = [this.#state(), this.#drawn];
    this.#isOutdated = state.spec !== drawn?.spec;
    const isRestyled = !this.#isOutdated && state.look !== drawn?.look;
    if (!state.canDraw || !(this.#isOutdated || isRestyled || state.count !== drawn?.count)) return;
    if (state.isWhole || isRestyled) return this.#plot();
    // While payloads stream in, a few redraws are enough, and leave the processor to the server.
    this.#redraw ??= setTimeout(() => this.#plot(), this.#isOutdated ? FIRST_MS : REDRAW_MS);
    if (!this.#isOutdated) this.#follow();
  }

  paint(step) {
    this.#dim();
    this.probe?.paint();
    if (step === this.#step || !isPlotted(this.plot)) return;
    this.#follow();
    clearTimeout(this.#catchUp);
    if (!this.moving.length) return;
    // Another range takes Plotly only a short pause. Its hover catches up once the slider rests.
    this.#catchUp = setTimeout(() => {
      if (String(rangeAt(this, step)) !== this.#range) this.#plot();
      else this.#catchUp = setTimeout(() => this.#plot(), REST_MS - RESCALE_MS);
    }, RESCALE_MS);
  }

  #dim() {
    const { payloads, step } = this.viewer;
    const lacks = (/** @type {Py.Series} */ series) => !payloads.at(series.payloads, step);
    this.node.classList.toggle("waiting", this.#isOutdated || this.moving.some(lacks));
  }

  #plot() {
    clearTimeout(this.#redraw);
    this.#redraw = undefined;
    const state = this.#state();
    if (!this.viewer.isOnPage || !state.canDraw) return;
    [this.#drawn, this.#isOutdated, this.#step] = [state, false, this.viewer.step];
    this.#dim();
    this.#react().catch((error) => {
      this.#drawn = null;
      this.viewer.fail(error);
    });
  }

  async #react() {
    const { clientWidth, clientHeight } = this.stage;
    const { data, layout } = this.figure(this.viewer.step, clientWidth, clientHeight);
    this.#range = String(layout.yaxis.range);
    for (const series of this.moving) data[this.spec.series.indexOf(series)].opacity = 0;
    await Plotly.react(this.plot, data, layout, CONFIG);
    this.probe?.paint();
    this.#follow();
  }

  #follow() {
    const axes = axesOf(this.plot);
    if (!axes) return;
    const { step } = this.viewer;
    this.#step = step;
    const moving = this.#isOutdated ? [] : this.moving;
    const traces = moving.map((series) => this.#trace(series, step));
    paintCurves(this.canvas, traces, axes, this.viewer.theme);
    this.cursor.hidden = !this.spec.cursor || this.#isOutdated;
    if (this.cursor.hidden) return;
    const { x, y, isCategory } = axes;
    const place = isCategory ? step : this.viewer.scene.axis.values[step];
    this.cursor.style = `left:${x.start + x.pixelOf(place)}px;top:${y.start}px;height:${y.size}px`;
  }

  close() {
    clearTimeout(this.#catchUp);
    clearTimeout(this.#redraw);
    if (isPlotted(this.plot)) Plotly.purge(this.plot);
  }
}
