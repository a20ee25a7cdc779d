// A slider, and below it the maps, curves and texts of a scene for all its steps.

import { Card } from "./card.js";
import { Chart } from "./chart.js";
import { div, element, setText, whenChanged } from "./dom.js";
import { fitCharts, keepingChosenRow, pageOf } from "./fit.js";
import { Hint } from "./hint.js";
import { MapGrid } from "./map-grid.js";
import { Payloads } from "./payloads.js";
import { themeOf } from "./plots.js";
import { fitToScreen } from "./presenting.js";
import { Readouts } from "./readouts.js";
import { required } from "./required.js";
import { SaveMenu } from "./save-menu.js";
import { Slider } from "./slider.js";
import { surfaceOf } from "./surface.js";
import { TextBlock } from "./texts.js";
import { Toolbar } from "./toolbar.js";
import { centered } from "./windows.js";

const KEY_STEPS = { ArrowLeft: -1, ArrowRight: 1, PageUp: -1, PageDown: 1 };
/** @type {(keyof Py.ViewState)[]} The fields that the server computes something for. */
const COMPUTED = ["probe", "regions", "member", "zoom", "show"];
const FAILURE = "The maps could not be drawn. Reload the page, or try a newer browser.";

export class Viewer {
  payloads = new Payloads();
  readouts = new Readouts();
  /** @type {Map<string, Chart>} */ charts = new Map();
  /** @type {string[]} */ keys = [];
  /** @type {Py.Scene | undefined} */ #scene;
  /** @type {Py.ViewState | undefined} */ #view;
  /** @type {Theme | undefined} */ #theme;
  #wantsBrush = false;
  #hasFailed = false;
  #isOutdated = false;
  /** @type {(TextBlock | Card)[]} */ #texts = [];
  #isScheduled = false;
  #needsArranging = false;
  /** @type {number | null} */ #reported = null;
  #loadPlotly;
  #life = new AbortController();

  // Without `report` there is no server, and the viewer offers only what it already has.
  // `loadPlotly` is called once the maps are up, since that takes longer than all the rest.
  constructor(
    parent,
    /** @type {((changes: object) => void) | null} */ report = null,
    /** @type {(() => Promise<boolean>) | null} */ loadPlotly = null,
  ) {
    this.canPlot = !loadPlotly;
    this.#loadPlotly = loadPlotly;
    this.report = report;
    this.isLive = report !== null;
    this.slider = new Slider({
      onMove: (step) => this.#move(step),
      onRest: (step) => this.#rest(step),
    });
    const { signal } = this.#life;
    this.saveMenu = new SaveMenu(this, signal);
    this.toolbar = new Toolbar(this);
    this.maps = new MapGrid(this);
    this.progress = element("progress", { "aria-label": "Computed so far" });
    this.hint = new Hint(this);
    this.brushHint = div("brush-hint");
    this.chartRow = div("charts");
    this.leading = div("texts");
    this.trailing = div("texts");
    const bar = div("bar", this.slider.node, this.progress);
    this.figures = div("figures", this.maps.node, this.chartRow);
    const top = [bar, this.toolbar.node, this.brushHint, this.leading, this.readouts.node];
    this.failure = element("p", { className: "failure", role: "alert" });
    this.root = div("viewer", this.failure, this.maps.voice, ...top, this.figures, this.trailing);
    Object.assign(this.root.dataset, { testid: "viewer", maps: "false" });
    parent.append(this.root);
    const resizes = new ResizeObserver(() => this.refresh());
    resizes.observe(pageOf(this.root));
    signal.onabort = () => resizes.disconnect();
    addEventListener("resize", () => this.refresh(), { signal });
    addEventListener("keydown", (event) => this.#key(event), { signal });
  }

  // The parts ask for these three only once a scene is shown.
  get scene() {
    return required(this.#scene);
  }

  get view() {
    return required(this.#view);
  }

  get theme() {
    return required(this.#theme);
  }

  // Only a scene with maps has one.
  get frame() {
    return required(this.scene.frame);
  }

  get step() {
    return Math.max(0, this.scene.axis.values.indexOf(this.view.stop));
  }

  get extent() {
    return this.view.zoom.length ? this.view.zoom : this.frame.extent;
  }

  // Streamlit takes the viewer off the page some time before it closes it.
  get isOnPage() {
    return this.root.isConnected;
  }

  get isProbeAnswered() {
    return String(this.view.probe) === String(this.scene.view.probe);
  }

  get isAnswered() {
    const isSame = (name) => String(this.view[name]) === String(this.scene.view[name]);
    return !this.isLive || COMPUTED.every(isSame);
  }

  // Where collecting is refused, its button only shows the reason.
  get isBrushing() {
    return this.#wantsBrush && Boolean(this.scene.brush?.allowed);
  }

  // Until the server has seen the user's latest change, its idea of the view is out of date.
  show(/** @type {Py.Scene} */ scene, keys, isAnswered) {
    const { id, values } = scene.axis;
    const isSameKind =
      this.#scene?.axis.id === id && this.view.maps.every((m) => m in scene.layers);
    // Play must not run on through another setting.
    if (this.#scene?.axis.id !== id) this.slider.letGo();
    const stop = this.#view?.stop;
    const held = this.slider.isBusy && stop !== undefined && values.includes(stop) && { stop };
    if (isAnswered || !isSameKind) {
      this.#view = { ...scene.view, ...held };
      this.#reported = scene.view.stop;
    }
    this.#scene = scene;
    this.keys = keys;
    this.#wantsBrush &&= Boolean(scene.brush);
    this.#hasFailed = false;
    this.#isOutdated = false;
    this.root.dataset.complete = "false";
    if (!this.#hasAllStops()) this.root.dataset.maps = "false";
    this.refresh();
  }

  // The settings may have changed, and their scene is on its way.
  outdate() {
    this.#isOutdated = true;
    this.root.dataset.maps = "false";
  }

  change(/** @type {Partial<Py.ViewState>} */ changes) {
    Object.assign(this.view, changes);
    this.report?.(changes);
    if (!this.#hasAllStops()) this.root.dataset.maps = "false";
    this.refresh();
  }

  // A sentence takes the place of everything, until the next scene is drawn.
  fail(error) {
    this.#hasFailed = true;
    setText(this.failure, FAILURE);
    Object.assign(this.root.dataset, { complete: "false", maps: "false" });
    document.body.classList.remove("presenting");
    reportError(error);
  }

  toggleBrush() {
    this.#wantsBrush = !this.#wantsBrush;
    this.refresh();
  }

  zoomTo(extent) {
    const { extent: whole, deepest } = this.frame;
    const share = (extent[1] - extent[0]) / (whole[1] - whole[0]);
    if (!extent.length || share > 0.999) return this.change({ zoom: [] });
    const wanted = share < deepest ? this.extent : extent;
    this.change({ zoom: surfaceOf(wanted, 1, 1).tidy(wanted, (i) => i > 1) });
  }

  zoomBy(factor) {
    const [left, right, bottom, top] = this.extent;
    const { probe } = this.view;
    const middle = factor < 1 && probe.length ? probe : [(left + right) / 2, (bottom + top) / 2];
    this.zoomTo(centered(this.extent, middle, factor));
  }

  refresh() {
    this.#needsArranging = true;
    this.#schedule();
  }

  draw() {
    if (!this.#scene || !this.isOnPage || this.#hasFailed) return;
    try {
      setText(this.failure, "");
      if (this.#needsArranging) keepingChosenRow(this.root, () => this.#arrange());
      this.#needsArranging = false;
      this.#paint();
      this.#awaitPlotly();
    } catch (error) {
      this.fail(error);
    }
  }

  #awaitPlotly() {
    const load = this.#loadPlotly;
    if (!load) return;
    this.#loadPlotly = null;
    // After this frame is on the screen.
    setTimeout(async () => {
      this.canPlot = await load();
      this.refresh();
    });
  }

  close() {
    this.#life.abort();
    for (const piece of [this.slider, this.maps, ...this.charts.values()]) piece.close();
    this.root.remove();
    document.body.classList.remove("presenting");
  }

  // Whether the maps at this stop have arrived, or the charts of a scene without maps.
  #hasStop(step) {
    const { scene, view, payloads } = this;
    /** @type {(Py.Key<object> | Py.Key<object>[])[]} */
    const sources = scene.rows.length
      ? scene.rows.flatMap(({ fields }) => view.maps.map((id) => fields[id]))
      : scene.charts.flatMap((chart) => chart.series.map((one) => one.payloads));
    return sources.every((source) => payloads.at(source, step));
  }

  #hasAllStops() {
    const isCurrent = this.isAnswered && !this.#isOutdated;
    return isCurrent && this.scene.axis.values.every((_, step) => this.#hasStop(step));
  }

  #move(step) {
    this.view.stop = this.scene.axis.values[step];
    this.#schedule();
  }

  #rest(step) {
    const { id, values } = this.scene.axis;
    if (values[step] === this.#reported) return;
    this.#reported = values[step];
    this.report?.({ [id]: values[step] });
  }

  #key(event) {
    if (!this.#scene || !this.isOnPage) return;
    const field = event.target.closest("input, textarea, select, [role=slider], [role=radio]");
    const isTyping = field && field !== this.slider.input;
    const isModified = event.altKey || event.ctrlKey || event.metaKey;
    const isPaging = event.key.startsWith("Page") && !this.view.present;
    if (event.key === "Escape" && this.view.present) this.change({ present: false });
    if (!(event.key in KEY_STEPS) || isTyping || isModified || isPaging) return;
    event.preventDefault();
    this.slider.nudge(KEY_STEPS[event.key]);
  }

  #schedule() {
    if (this.#isScheduled) return;
    this.#isScheduled = true;
    requestAnimationFrame(() => {
      this.#isScheduled = false;
      this.draw();
    });
  }

  #buildTexts = whenChanged(
    (/** @type {Pick<Py.Text, "title" | "folded" | "leads" | "card">[]} */ specs) => {
      this.#texts = specs.map((spec) =>
        spec.card ? new Card(spec.title, spec.card) : new TextBlock(spec, this),
      );
      const nodes = (leads) => this.#texts.filter((_, i) => specs[i].leads === leads);
      this.leading.replaceChildren(...nodes(true).map(({ node }) => node));
      this.trailing.replaceChildren(...nodes(false).map(({ node }) => node));
    },
  );

  #buildCharts = whenChanged((/** @type {string[]} */ ids) => {
    for (const [id, chart] of this.charts) if (!ids.includes(id)) chart.close();
    const { charts } = this.scene;
    this.charts = new Map(
      charts.map((one) => [one.id, this.charts.get(one.id) ?? new Chart(this, one)]),
    );
    this.chartRow.replaceChildren(
      ...[...this.charts.values()].map(({ node }) => node),
      this.hint.node,
    );
  });

  #arrange() {
    const { scene, payloads, root, step } = this;
    for (const node of [root, document.body])
      node.classList.toggle("presenting", this.view.present);
    root.classList.toggle("brushing", this.isBrushing);
    root.dataset.shape = scene.shape;
    const columns = scene.split.map((share) => `minmax(0, ${share}fr)`);
    root.style.setProperty("--split", columns.join(" "));
    root.dataset.charts = `${scene.charts.length}`;
    root.classList.toggle("two-lines", scene.charts.length > 3 && scene.charts[0].leads);
    this.#theme = themeOf(root);
    const arrived = this.keys.filter((key) => payloads.has(key)).length;
    Object.assign(this.progress, { max: this.keys.length, value: arrived });
    this.progress.hidden = arrived === this.keys.length;
    this.slider.show(scene.axis, step, (i) => this.#hasStop(i));
    this.hint.describe();
    setText(this.brushHint, this.#wantsBrush ? scene.brush?.hint : "");
    this.#buildCharts(scene.charts.map(({ id }) => id));
    this.#buildTexts(
      scene.texts.map(({ title, folded, leads, card }) => ({ title, folded, leads, card })),
    );
    for (const spec of scene.charts) this.charts.get(spec.id)?.describe(spec);
    this.saveMenu.arrange();
    this.toolbar.arrange();
    this.#paintTexts();
    fitToScreen(this);
    this.maps.arrange();
    fitCharts(root);
    this.hint.arrange();
    root.dataset.maps = `${this.#hasAllStops()}`;
    for (const chart of this.charts.values()) chart.arrange();
  }

  #paintTexts() {
    const { scene, payloads, step } = this;
    this.readouts.paint(this);
    scene.texts.forEach((spec, i) => {
      const text = this.#texts[i];
      if (text instanceof Card) text.paint(payloads, scene.axis, step);
      else text.paint(payloads.at(spec.payloads, step), payloads.at(spec.sheet, step), step);
    });
  }

  #paint() {
    const { scene, root, step } = this;
    if (this.maps.paint(step))
      root.setAttribute(`data-${scene.axis.id}`, `${scene.axis.values[step]}`);
    this.hint.paint(step);
    for (const chart of this.charts.values()) chart.paint(step);
    this.#paintTexts();
    this.saveMenu.paint();
    root.dataset.complete = `${Boolean(this.progress.hidden && this.canPlot)}`;
  }
}
