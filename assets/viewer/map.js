// One map: a canvas beneath a transparent plot.

import { div, element, formatNumber, setText, whenChanged } from "./dom.js";
import { cellAt, paintField } from "./fields.js";
import { axesFigure } from "./map-axes.js";
import { MapKeys } from "./map-keys.js";
import { MapPinch } from "./map-pinch.js";
import { CONFIG, isPlotted } from "./plots.js";
import { required } from "./required.js";
import { describe } from "./scales.js";
import { blankContext } from "./surface.js";

const CLICK_PIXELS = 5;

// The least and the greatest of two corners, along each axis.
const spans = (/** @type {number[][]} */ corners) =>
  [0, 1].map((axis) => corners.map((corner) => corner[axis]).sort((a, b) => a - b));

export class MapPanel {
  // What was last painted. It stays up until its successor has arrived.
  /** @type {Content | null} */ painted = null;
  /** @type {number[]} */ extent = [];
  /** @type {Partial<Py.ViewState>} */ #undoClick = {};
  /** @type {AbortController | null} */ #gesture = null;

  constructor(/** @type {Viewer} */ viewer, /** @type {number} */ slot) {
    this.viewer = viewer;
    this.slot = slot;
    this.canvas = element("canvas");
    this.plot = div("plot");
    this.message = div("message");
    this.readout = div("readout");
    this.tip = div("tip");
    this.brushed = div("brushed");
    this.area = div("area", this.canvas, this.message, this.readout, this.brushed);
    this.stage = div("stage", this.area, this.plot, this.tip);
    this.node = div("map", this.stage);
    this.keys = new MapKeys(this);
    this.area.append(this.keys.ring);
    this.pinch = new MapPinch(this);
    this.stage.onpointermove = (event) => this.#hover(event);
    this.stage.onpointerleave = () => setText(this.tip, "");
    this.stage.addEventListener("pointerdown", (event) => this.#press(event), true);
    this.stage.addEventListener("mousedown", (event) => this.#leaveZoom(event), true);
  }

  #drawAxes = whenChanged((/** @type {Parameters<typeof axesFigure>} */ ...settings) => {
    const { data, layout } = axesFigure(...settings);
    const [plot, isNew] = [/** @type {Style} */ (this.plot), !isPlotted(this.plot)];
    const config = { ...CONFIG, doubleClick: false };
    Plotly.react(plot, data, layout, config).catch((error) => this.viewer.fail(error));
    if (isNew) plot.on("plotly_relayout", (change) => this.#zoomed(change));
  });

  place(/** @type {Geometry} */ geometry) {
    this.geometry = geometry;
    const { margin, size, width, height } = geometry;
    this.area.style = `left:${margin.l}px;top:${margin.t}px;width:${size}px;height:${size}px`;
    this.stage.style = `width:${width}px;height:${height}px`;
    this.node.style.setProperty("--indent", `${margin.l}px`);
    this.node.style.setProperty("--width", `${width}px`);
    this.node.style.setProperty("--size", `${size}px`);
  }

  // Once its place is settled.
  arrange(/** @type {string} */ model) {
    const { scene, view, extent, theme } = this.viewer;
    const layer = scene.layers[view.maps[this.slot]];
    this.stage.setAttribute(
      "aria-label",
      `Map: ${[layer.title, model].filter(Boolean).join(", ")}`,
    );
    this.extent = extent;
    if (this.viewer.canPlot) this.#drawAxes(layer, extent, required(this.geometry), theme);
  }

  // `content` is undefined while it is being computed.
  paint(
    /** @type {(Content & { readout: string }) | undefined} */ content,
    /** @type {Surface} */ surface,
    overlay,
    /** @type {number} */ pointCount,
  ) {
    this.surface = surface;
    this.painted = content ?? this.painted;
    this.node.classList.toggle("waiting", !content);
    const context = blankContext(this.canvas, surface);
    const { painted } = this;
    const payload = painted?.payload;
    setText(this.message, payload?.error ?? payload?.missing ?? "");
    setText(this.readout, content?.readout ?? "");
    this.node.dataset.points = `${payload?.values ? pointCount : 0}`;
    if (!painted?.payload.values) return;
    paintField(context, surface, painted, this.viewer.theme.background);
    context.drawImage(overlay, 0, 0, surface.size, surface.size);
  }

  // Shows a region that is being marked, by two corners in pixels.
  outline(/** @type {number[][] | null} */ corners) {
    if (!corners) return this.brushed.removeAttribute("style");
    const [[left, right], [top, bottom]] = spans(corners);
    const size = `width:${right - left}px;height:${bottom - top}px`;
    this.brushed.style = `display:block;left:${left}px;top:${top}px;${size}`;
  }

  // Returns whether these two corners, in the data's units, make a region.
  collect(/** @type {number[][]} */ ...corners) {
    const region = required(this.surface).tidy(spans(corners).flat(), (i) => i > 1);
    const isBox = region[0] < region[1] && region[2] < region[3];
    if (isBox) this.viewer.change({ regions: [...this.viewer.view.regions, ...region] });
    return isBox;
  }

  close() {
    this.#gesture?.abort();
    if (isPlotted(this.plot)) Plotly.purge(this.plot);
  }

  #zoomed(change) {
    const sides = ["xaxis.range[0]", "xaxis.range[1]", "yaxis.range[0]", "yaxis.range[1]"];
    if (!sides.some((side) => side in change)) return;
    this.viewer.zoomTo(sides.map((side, i) => change[side] ?? this.extent[i]));
  }

  offset({ clientX, clientY }) {
    const { left, top } = this.area.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  #isInside(/** @type {number[]} */ offset) {
    const { surface } = this;
    return surface && offset.every((pixel) => pixel >= 0 && pixel <= surface.size);
  }

  #hover(event) {
    const offset = this.offset(event);
    const { painted, surface } = this;
    const isOver = surface && event.pointerType !== "touch" && this.#isInside(offset);
    const cell =
      isOver && painted?.payload.values && cellAt(painted.payload, surface.point(offset));
    if (!cell) return setText(this.tip, "");
    const place = surface.tidy([cell.x, cell.y], (i) => i).map((n) => formatNumber(n, 12));
    setText(this.tip, `${describe(cell.value, painted)}\nat (${place.join(", ")})`);
    const share = offset[0] / surface.size;
    this.tip.style.left = `${this.area.offsetLeft + offset[0]}px`;
    this.tip.style.top = `${this.area.offsetTop + offset[1]}px`;
    this.tip.style.translate = `${-100 * share}% -125%`;
  }

  // The first half of a double click has moved the probe, which is put back.
  #leaveZoom({ detail: clicks }) {
    if (clicks !== 2 || !this.viewer.view.zoom.length) return;
    this.#gesture?.abort();
    this.viewer.change({ zoom: [], ...this.#undoClick });
  }

  // Plotly covers the page during a drag, so the rest of a gesture is followed on the window.
  #press(down) {
    const start = this.offset(down);
    if (down.button !== 0 || !down.isPrimary || !this.#isInside(start)) return;
    const gesture = new AbortController();
    this.#gesture = gesture;
    const options = { signal: gesture.signal };
    const follow = (type, listener) => addEventListener(type, listener, options);
    const isBrush = this.viewer.isBrushing;
    const reached = (event) => {
      const { size } = required(this.surface);
      return this.offset(event).map((n) => Math.max(0, Math.min(size, n)));
    };
    gesture.signal.onabort = () => this.outline(null);
    follow("pointercancel", () => gesture.abort());
    // A second finger makes it a pinch.
    follow("pointerdown", ({ isPrimary }) => isPrimary || gesture.abort());
    follow("pointermove", (event) => isBrush && this.outline([start, reached(event)]));
    follow("pointerup", (event) => {
      gesture.abort();
      const end = reached(event);
      const sides = end.map((n, axis) => Math.abs(n - start[axis]));
      const { point, tidy } = required(this.surface);
      if (Math.max(...sides) < CLICK_PIXELS) {
        this.#undoClick = { probe: this.viewer.view.probe };
        this.viewer.change({ probe: tidy(point(start), (i) => i) });
      } else if (isBrush && Math.min(...sides) >= CLICK_PIXELS) {
        this.collect(point(start), point(end));
      }
    });
  }
}
