// The maps of every model, and what is painted in them at a step.

import { div, element, formatNumber, setText, whenChanged } from "./dom.js";
import { cellAt } from "./fields.js";
import { MapPanel } from "./map.js";
import { MapHeading } from "./map-heading.js";
import { MapLine } from "./map-line.js";
import { MapTable } from "./map-table.js";
import { paintOverlays } from "./overlays.js";
import { describe } from "./scales.js";
import { blankContext, surfaceOf } from "./surface.js";

const PHONE = 700;

// One model's maps.
class MapRow {
  overlay = document.createElement("canvas");
  // The marks stay with their points, which may belong to classes that a new scene lacks.
  /** @type {Pick<Overlays, "payloads" | "marks">} */ last = { payloads: [], marks: [] };
  /** @type {unknown[]} What the last painting was made from. */ painted = [];

  constructor(viewer, mapCount) {
    this.panels = Array.from({ length: mapCount }, (_, slot) => new MapPanel(viewer, slot));
  }

  shows(/** @type {unknown[]} */ parts) {
    const { painted } = this;
    return parts.length === painted.length && parts.every((part, i) => part === painted[i]);
  }
}

export class MapGrid {
  node = div("rows");
  caption = div("axes-caption");
  // What a screen reader says, while a map has the keyboard.
  voice = element("div", { className: "voice", role: "status" });
  #spoken = "";
  /** @type {MapRow[]} */ rows = [];
  /** @type {MapHeading[]} */ #headings = [];
  /** @type {MapLine | MapTable | null} */ #layout = null;
  #size = 0;

  constructor(/** @type {Viewer} */ viewer) {
    this.viewer = viewer;
  }

  #build = whenChanged(
    (/** @type {number} */ rowCount, /** @type {number} */ mapCount, isTable) => {
      const keep = (row) => row.panels.length === mapCount;
      const dropped = this.rows.filter((row, i) => i >= rowCount || !keep(row));
      for (const panel of dropped.flatMap((row) => row.panels)) panel.close();
      const kept = this.rows.filter((row) => !dropped.includes(row));
      this.rows = Array.from(
        { length: rowCount },
        (_, i) => kept[i] ?? new MapRow(this.viewer, mapCount),
      );
      this.#headings = Array.from({ length: mapCount }, (_, i) => new MapHeading(this.viewer, i));
      const panels = this.rows.map((row) => row.panels);
      this.#layout = rowCount
        ? new (isTable ? MapTable : MapLine)(this.viewer, this.#headings, panels)
        : null;
      this.node.classList.toggle("compared", isTable);
      this.node.replaceChildren(...(this.#layout?.nodes ?? []), this.caption);
    },
  );

  arrange() {
    const { scene, view } = this.viewer;
    // Only a table has a place for a model's title.
    const isTable = scene.rows.length > 1 || Boolean(scene.rows[0]?.title);
    this.#build(scene.rows.length, view.maps.length, isTable);
    setText(this.caption, scene.frame?.caption ?? "");
    if (!this.#layout) return;
    const slots = [...view.maps.keys()].filter((slot) => !view.only || view.only === slot + 1);
    for (const slot of slots) this.#headings[slot].arrange();
    for (const panel of this.rows.flatMap((row) => row.panels)) {
      panel.node.hidden = !slots.includes(panel.slot);
    }
    this.#size = this.#layout.arrange(this.node, slots, innerWidth < PHONE);
    this.rows.forEach(({ panels }, index) => {
      for (const slot of slots) panels[slot].arrange(scene.rows[index].title);
    });
  }

  // Returns whether every map now shows this step.
  paint(step) {
    if (!this.rows.length) return true;
    const { scene, view, payloads, extent } = this.viewer;
    const surface = surfaceOf(extent, this.#size, devicePixelRatio);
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
      const arrived = Object.entries(sources.overlays).flatMap(([name, keys]) => {
        const payload = payloads.at(keys, step);
        return payload ? { name, ...payload } : [];
      });
      if (contents.some(Boolean)) row.last = { payloads: arrived, marks: scene.marks };
      const drawn = this.overlaysOf(row);
      paintOverlays(blankContext(row.overlay, surface), surface, drawn);
      const pointCount = drawn.payloads.find(({ name }) => name === "points")?.codes?.length ?? 0;
      row.panels.forEach((panel, slot) => {
        if (!panel.node.hidden) panel.paint(contents[slot], surface, row.overlay, pointCount);
      });
      row.painted = parts;
      return isShown;
    });
    for (const row of this.rows) for (const panel of row.panels) panel.keys.paint();
    this.#readOut();
    return results.every(Boolean);
  }

  announce(/** @type {string} */ words) {
    setText(this.voice, words);
  }

  // The probe's values in the focused map, then in the model's other maps, and the window.
  #readOut() {
    const { scene, view } = this.viewer;
    const isFocused = (/** @type {MapPanel} */ { stage }) => stage === document.activeElement;
    const panels = this.rows.find((row) => row.panels.some(isFocused))?.panels ?? [];
    const others = panels.filter((panel) => !isFocused(panel) && !panel.node.hidden);
    const values = [...panels.filter(isFocused), ...others].flatMap(({ slot, readout }) => {
      const { plain, title } = scene.layers[view.maps[slot]];
      return readout.textContent ? `${plain || title}: ${readout.textContent}.` : [];
    });
    if (panels.length && view.probe.length && !values.length) return; // They are on their way.
    const [probe, zoom] = [view.probe, view.zoom].map((all) => all.map((n) => formatNumber(n, 12)));
    const sentences = [
      ...(probe.length ? [`Probe at (${probe.join(", ")}).`, ...values] : ["No probe."]),
      zoom.length ? `Window: x ${zoom[0]} to ${zoom[1]}, y ${zoom[2]} to ${zoom[3]}.` : "",
    ];
    const words = panels.length ? sentences.join(" ").trim() : "";
    if (words !== this.#spoken) this.announce(words);
    this.#spoken = words;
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
    this.#build(0, 0, false);
  }
}
