// One map: a canvas beneath a transparent plot.

import { div, element, formatNumber, setText, whenChanged } from "./dom.js";
import { cellAt, paintField } from "./fields.js";
import { axesFigure } from "./map-axes.js";
import { CONFIG, isPlotted } from "./plots.js";
import { required } from "./required.js";
import { describe } from "./scales.js";
import { blankContext } from "./surface.js";

const CLICK_PIXELS = 5;

export class MapPanel {
  // What was last painted. It stays up until its successor has arrived.
  /** @type {Content | null} */ painted = null;
  /** @type {number[]} */ extent = [];
  /** @type {Partial<Py.ViewState>} */ #undoClick = {};
  /** @type {AbortController | null} */ #gesture = null;

  constructor(/** @type {Viewer} */ viewer, /** @type {number} */ slot) {
    this.viewer = viewer;
    this.slot = slot;
    this.canvas = element("canvas", { role: "img" });
    this.plot = div("plot");
    this.message = div("message");
    this.readout = div("readout");
    this.tip = div("tip");
    this.brushed = div("brushed");
    this.area = div("area", this.canvas, this.message, this.readout, this.brushed);
    this.stage = div("stage", this.area, this.plot, this.tip);
    this.node = div("map", this.stage);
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
    this.canvas.setAttribute(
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

  close() {
    this.#gesture?.abort();
    if (isPlotted(this.plot)) Plotly.purge(this.plot);
  }

  #zoomed(change) {
    const sides = ["xaxis.range[0]", "xaxis.range[1]", "yaxis.range[0]", "yaxis.range[1]"];
    if (!sides.some((side) => side in change)) return;
    this.viewer.zoomTo(sides.map((side, i) => change[side] ?? this.extent[i]));
  }

  #offset({ clientX, clientY }) {
    const { left, top } = this.area.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  #isInside(/** @type {number[]} */ offset) {
    const { surface } = this;
    return surface && offset.every((pixel) => pixel >= 0 && pixel <= surface.size);
  }

  #hover(event) {
    const offset = this.#offset(event);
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
    const start = this.#offset(down);
    if (down.button !== 0 || !this.#isInside(start)) return;
    const gesture = new AbortController();
    this.#gesture = gesture;
    const follow = (type, listener) => addEventListener(type, listener, { signal: gesture.signal });
    const isBrush = this.viewer.isBrushing;
    const box = (event) => {
      const { size } = required(this.surface);
      const end = this.#offset(event).map((n) => Math.max(0, Math.min(size, n)));
      return [0, 1].map((axis) => [start[axis], end[axis]].sort((a, b) => a - b));
    };
    gesture.signal.onabort = () => this.brushed.removeAttribute("style");
    follow("pointercancel", () => gesture.abort());
    follow("pointermove", (event) => {
      const [[left, right], [top, bottom]] = box(event);
      const size = `width:${right - left}px;height:${bottom - top}px`;
      if (isBrush) this.brushed.style = `display:block;left:${left}px;top:${top}px;${size}`;
    });
    follow("pointerup", (event) => {
      gesture.abort();
      const [[left, right], [top, bottom]] = box(event);
      const sides = [right - left, bottom - top];
      const { point, tidy } = required(this.surface);
      if (Math.max(...sides) < CLICK_PIXELS) {
        this.#undoClick = { probe: this.viewer.view.probe };
        this.viewer.change({ probe: tidy(point(start), (i) => i) });
      } else if (isBrush && Math.min(...sides) >= CLICK_PIXELS) {
        const [[x0, y0], [x1, y1]] = [point([left, bottom]), point([right, top])];
        const region = tidy([x0, x1, y0, y1], (i) => i > 1);
        this.viewer.change({ regions: [...this.viewer.view.regions, ...region] });
      }
    });
  }
}
