// The probe of a chart along x: a line that a click or the arrow keys place, and what is read there.

import { div, setText } from "./dom.js";
import { axesOf } from "./plots.js";

const KEY_STEPS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, Home: -1e9, End: 1e9 };
const INVITATION = "Click to read the values at a place.";

function nearest(/** @type {number[]} */ values, /** @type {number} */ wanted) {
  const distances = values.map((value) => Math.abs(value - wanted));
  return distances.indexOf(Math.min(...distances));
}

export class LineProbe {
  line = div("probe-line");
  words = div("reading");
  /** @type {number[]} */ #places = [];

  constructor(/** @type {import("./chart.js").Chart} */ chart) {
    this.chart = chart;
    const { stage } = chart;
    stage.tabIndex = 0;
    stage.setAttribute("role", "slider");
    // Plotly covers the page while a button is down, so no click comes.
    stage.addEventListener("pointerdown", (event) => this.#point(event));
    stage.addEventListener("keydown", (event) => this.#key(event));
  }

  get #place() {
    const { probe } = this.chart.viewer.view;
    return probe.length && this.#places.length ? nearest(this.#places, probe[0]) : null;
  }

  #moveTo(/** @type {number} */ place) {
    const within = Math.max(0, Math.min(place, this.#places.length - 1));
    if (this.#places.length) this.chart.viewer.change({ probe: [this.#places[within]] });
  }

  #point(/** @type {PointerEvent} */ { clientX }) {
    const axes = axesOf(this.chart.plot);
    if (!axes) return;
    const pixel = clientX - this.chart.stage.getBoundingClientRect().left - axes.x.start;
    this.#moveTo(
      nearest(
        this.#places.map((x) => axes.x.pixelOf(x)),
        pixel,
      ),
    );
  }

  #key(/** @type {KeyboardEvent} */ event) {
    if (event.key === "Delete") this.chart.viewer.change({ probe: [] });
    if (!(event.key in KEY_STEPS)) return;
    event.preventDefault();
    const steps = KEY_STEPS[event.key] * (event.shiftKey ? 10 : 1);
    this.#moveTo((this.#place ?? Math.floor(this.#places.length / 2)) + steps);
  }

  paint() {
    const { spec, viewer, stage, plot } = this.chart;
    const payload = viewer.payloads.at(spec.series[0].payloads, viewer.step);
    const { x = [], text = [] } = /** @type {Py.Curve} */ (payload?.[spec.reading] ?? {});
    if (x.length) this.#places = /** @type {number[]} */ (x);
    const [place, axes] = [this.#place, axesOf(plot)];
    const words = place === null ? INVITATION : (text[place] ?? "…");
    setText(this.words, words);
    this.words.classList.toggle("invitation", place === null);
    const told = { label: `Probe: ${spec.title}`, valuenow: place ?? 50, valuetext: words };
    for (const [name, value] of Object.entries(told))
      stage.setAttribute(`aria-${name}`, `${value}`);
    this.line.hidden = place === null || !axes;
    if (place === null || !axes) return;
    const left = axes.x.start + axes.x.pixelOf(this.#places[place]);
    this.line.style = `left:${left}px;top:${axes.y.start}px;height:${axes.y.size}px`;
  }
}
