// The place of the probe's charts until there is a probe: how to set one, beside the prediction.

import { div, element, setText } from "./dom.js";
import { paintField } from "./fields.js";
import { paintOverlays } from "./overlays.js";
import { blankContext, surfaceOf } from "./surface.js";

const MOST_OF_WIDTH = 0.62;

export class Hint {
  /** @type {unknown[]} What the last painting was made from. */ #painted = [];

  constructor(/** @type {Viewer} */ viewer) {
    this.viewer = viewer;
    this.title = div("title", "What the classifier predicts");
    this.canvas = element("canvas", { role: "img", "aria-label": "Map: Predicted class" });
    this.canvas.onclick = ({ offsetX, offsetY }) => {
      if (!this.surface) return;
      const { point, tidy } = this.surface;
      viewer.change({ probe: tidy(point([offsetX, offsetY]), (i) => i) });
    };
    this.words = element("p");
    this.body = div("body", this.canvas, this.words);
    this.node = div("hint", this.title, this.body);
  }

  describe() {
    const { scene, view, isLive } = this.viewer;
    const hasMap = Boolean(scene.prediction) && !view.maps.includes("predicted");
    this.node.hidden = !(isLive && scene.hint);
    this.node.classList.toggle("bare", !hasMap);
    for (const node of [this.title, this.canvas]) node.hidden = !hasMap;
    setText(this.words, `${hasMap ? "Each color is a class. " : ""}${scene.hint}`);
  }

  // Once the charts' height is settled.
  arrange() {
    if (this.node.hidden || this.canvas.hidden) return;
    const { clientWidth, clientHeight } = this.body;
    const size = Math.floor(Math.min(MOST_OF_WIDTH * clientWidth, clientHeight - 6));
    this.surface = surfaceOf(this.viewer.extent, size, devicePixelRatio);
    this.canvas.style = `width:${size}px;height:${size}px`;
  }

  // After the row of maps, whose points it shares.
  paint(step) {
    if (!this.surface || this.node.hidden || this.canvas.hidden) return;
    const { scene, payloads, maps, theme } = this.viewer;
    const [payload, row] = [payloads.at(scene.prediction, step), maps.rows[0]];
    this.node.classList.toggle("waiting", !payload);
    const parts = [payload, row.painted, this.surface.size];
    if (!payload || parts.every((part, i) => part === this.#painted[i])) return;
    this.#painted = parts;
    const context = blankContext(this.canvas, this.surface);
    if (!payload.values) return;
    const content = { payload, layer: scene.layers.predicted, classes: scene.classes };
    paintField(context, this.surface, content, theme.background);
    const overlays = maps.overlaysOf(row);
    const points = overlays.payloads.filter(({ name }) => name === "points");
    paintOverlays(context, this.surface, { ...overlays, payloads: points });
  }
}
