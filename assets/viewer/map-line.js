// The layout of one model's maps: in a line, each with its own heading, axes and color bar.

import { bareGeometryOf, geometryOf } from "./map-axes.js";
import { presentedLine } from "./presenting.js";

const GAP = 8;
// Room for what stands above and below the maps on a screen.
const AROUND_ROW = 500;
const AROUND_ENLARGED = 310;

export class MapLine {
  constructor(
    /** @type {Viewer} */ viewer,
    /** @type {MapHeading[]} */ headings,
    /** @type {MapPanel[][]} */ [panels],
  ) {
    this.viewer = viewer;
    this.panels = panels;
    this.nodes = panels.map(({ node, stage }, slot) => {
      node.replaceChildren(headings[slot].head, stage, headings[slot].caption);
      return node;
    });
  }

  // Places the maps of these slots in `node`, and returns the length of a map's side.
  arrange(/** @type {HTMLElement} */ node, /** @type {number[]} */ slots, isPhone) {
    const { scene, frame, theme, extent } = this.viewer;
    const box = presentedLine(this.viewer, slots.length);
    const columns = isPhone ? Math.min(2, slots.length) : slots.length;
    node.style.setProperty("--columns", `${columns}`);
    const hasRoom = slots.length === 1 || scene.shape === "beside" || !scene.charts.length;
    const around = hasRoom ? AROUND_ENLARGED : AROUND_ROW;
    const width = box?.width ?? node.clientWidth;
    const tallest = box?.tallest ?? (isPhone ? width : Math.max(265, innerHeight - around));
    const mapWidth = (width - GAP * (columns - 1)) / columns;
    const geometry = box?.isBare
      ? bareGeometryOf(mapWidth, tallest, theme)
      : geometryOf(mapWidth, tallest, frame, extent, theme);
    for (const slot of slots) this.panels[slot].place(geometry);
    return geometry.size;
  }
}
