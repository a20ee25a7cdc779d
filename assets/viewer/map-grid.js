// The rows of maps.

import { div, setText, whenChanged } from "./dom.js";
import { cellAt } from "./fields.js";
import { MapPanel } from "./map.js";
import { bareGeometryOf, geometryOf } from "./map-axes.js";
import { paintOverlays } from "./overlays.js";
import { presentedBox } from "./presenting.js";
import { describe } from "./scales.js";
import { blankContext, surfaceOf } from "./surface.js";

const GAP = 8;
const PHONE = 700;
// Room for what stands above and below one row of maps on a screen.
const AROUND_ROW = 500;
const AROUND_ENLARGED = 310;

class MapRow {
  title = div("row-title");
  overlay = document.createElement("canvas");
  // The marks stay with their points, which may belong to classes that a new scene lacks.
  /** @type {Pick<Overlays, "payloads" | "marks">} */ last = { payloads: [], marks: [] };
  /** @type {unknown[]} What the last painting was made from. */ painted = [];

  constructor(viewer, mapCount) {
    this.panels = Array.from({ length: mapCount }, (_, slot) => new MapPanel(viewer, slot));
    this.node = div("row", this.title, div("maps", ...this.panels.map((panel) => panel.node)));
  }

  shows(/** @type {unknown[]} */ parts) {
    const { painted } = this;
    return parts.length === painted.length && parts.every((part, i) => part === painted[i]);
  }
}

export class MapGrid {
  node = div("rows");
  caption = div("axes-caption");
  /** @type {MapRow[]} */ rows = [];

  constructor(/** @type {Viewer} */ viewer) {
    this.viewer = viewer;
  }

  #build = whenChanged((/** @type {number} */ rowCount, /** @type {number} */ mapCount) => {
    const keep = (row) => row.panels.length === mapCount;
    const dropped = this.rows.filter((row, i) => i >= rowCount || !keep(row));
    for (const panel of dropped.flatMap((row) => row.panels)) panel.close();
    const kept = this.rows.filter((row) => !dropped.includes(row));
    this.rows = Array.from(
      { length: rowCount },
      (_, i) => kept[i] ?? new MapRow(this.viewer, mapCount),
    );
    this.node.replaceChildren(...this.rows.map((row) => row.node), this.caption);
  });

  arrange() {
    const { scene, view, theme, extent } = this.viewer;
    this.#build(scene.rows.length, view.maps.length);
    setText(this.caption, scene.frame?.caption ?? "");
    if (!this.rows.length) return;
    const isPhone = innerWidth < PHONE;
    const perRow = view.only ? 1 : view.maps.length;
    // With one map in each, the rows stand side by side.
    const across = perRow === 1 ? this.rows.length : perRow;
    const box = presentedBox(this.viewer, perRow);
    const columns = box?.columns ?? (isPhone ? Math.min(2, across) : across);
    this.node.classList.toggle("single", perRow === 1);
    this.node.style.setProperty("--columns", `${columns}`);
    const isAlone = !scene.charts.length && this.rows.length === 1;
    const hasRoom = perRow === 1 || scene.shape === "beside" || isAlone;
    const around = hasRoom ? AROUND_ENLARGED : AROUND_ROW;
    const width = box?.width ?? this.node.clientWidth;
    const tallest = box?.tallest ?? (isPhone ? width : Math.max(265, innerHeight - around));
    const mapWidth = (width - GAP * (columns - 1)) / columns;
    this.geometry = box?.isBare
      ? bareGeometryOf(mapWidth, tallest, theme)
      : geometryOf(mapWidth, tallest, scene.frame, extent, theme);
    this.rows.forEach((row, index) => {
      setText(row.title, scene.rows[index].title);
      row.title.style.borderColor = scene.rows[index].color;
      row.panels.forEach((panel, slot) => {
        panel.node.hidden = Boolean(view.only) && view.only !== slot + 1;
        if (panel.node.hidden) return;
        panel.arrange(this.geometry);
      });
    });
  }

  // Returns whether every map now shows this step.
  paint(step) {
    if (!this.rows.length) return true;
    const { scene, view, payloads, extent } = this.viewer;
    const surface = surfaceOf(extent, this.geometry.size, devicePixelRatio);
    const { layers, classes, marks } = scene;
    const { theme } = this.viewer;
    const looks = [view, extent, surface, theme, classes, marks, view.maps.map((id) => layers[id])];
    const look = JSON.stringify(looks);
    const results = this.rows.flatMap((row, index) => {
      const sources = scene.rows[index];
      const contents = view.maps.map((id) => this.#content(sources, id, step));
      const isShown = row.panels.map((panel, slot) => panel.node.hidden || Boolean(contents[slot]));
      const overlays = view.show.map((name) => payloads.at(sources.overlays[name], step));
      const fields = contents.flatMap((content) => [content?.payload, content?.readout]);
      const parts = [look, ...fields, ...overlays];
      // Most of the server's answers bring other stops only.
      if (row.shows(parts)) return isShown;
      const arrived = Object.entries(sources.overlays).map(([name, keys]) => ({
        name,
        ...payloads.at(keys, step),
      }));
      if (contents.some(Boolean)) row.last = { payloads: arrived, marks: scene.marks };
      paintOverlays(blankContext(row.overlay, surface), surface, this.overlaysOf(row));
      row.panels.forEach((panel, slot) => {
        if (!panel.node.hidden) panel.paint(contents[slot], surface, row.overlay);
      });
      row.painted = parts;
      return isShown;
    });
    return results.every(Boolean);
  }

  // Whether all that the maps show at this step has arrived.
  isReady(step) {
    const { scene, view, payloads } = this.viewer;
    const maps = view.only ? [view.maps[view.only - 1]] : view.maps;
    return scene.rows.every(({ fields, overlays }) => {
      const shown = view.show.map((name) => overlays[name]).filter(Boolean);
      const hasArrived = (keys) => payloads.at(keys, step);
      return maps.every((id) => hasArrived(fields[id])) && shown.every(hasArrived);
    });
  }

  overlaysOf(/** @type {MapRow} */ { last }) {
    const { show, probe, regions } = this.viewer.view;
    const payloads = last.payloads.filter(({ name }) => show.includes(name));
    return { payloads, marks: last.marks, probe, regions };
  }

  #content(/** @type {Py.Row} */ sources, id, step) {
    const { scene, view, payloads } = this.viewer;
    const payload = payloads.at(sources.fields[id], step);
    if (!payload) return undefined;
    const content = { payload, layer: scene.layers[id], classes: scene.classes };
    let value = this.viewer.isProbeAnswered ? payloads.at(sources.readout, step)?.[id] : undefined;
    if (!sources.readout && payload.values && view.probe.length) {
      value = cellAt(payload, view.probe)?.value;
    }
    return { ...content, readout: typeof value === "number" ? describe(value, content) : "" };
  }

  close() {
    this.#build(0, 0);
  }
}
