// The layout of several models' maps. Each layer is a block, in which the models stand side by side
// and share one heading, axis and color bar.

import { div, setText } from "./dom.js";
import { roomOnFirstScreen } from "./fit.js";
import { geometryAt, LEAST_SIZE, marginOf, SHARED_MARGIN, sharing, textWidth } from "./map-axes.js";
import { presentedRooms, takeRoom } from "./presenting.js";

// On a page, this many lines of maps fill the screen, and the others are scrolled to.
const LINES_SEEN = 2;
const GAP = 8;
// In ems: a heading above its maps, and a model's title, if neither wraps.
const [HEAD, TITLE] = [1.75, 1.5];
// In ems: a heading beside its maps, and its menu's arrow and button.
const [LEAST_SIDE, HEAD_TOOLS] = [9, 3.6];

// `across` blocks in a line, `columns` models in a line of a block, and where its heading stands.
/** @typedef {{ across: number, columns: number, isAside: boolean }} Way */

/** @returns {Way[]} */
function waysOf(models, layers, isPhone) {
  if (isPhone) return [{ across: 1, columns: Math.min(2, models), isAside: false }];
  const shapes = Array.from({ length: layers }, (_, i) => ({ across: i + 1, columns: models }));
  // Where the layers cannot make two full lines, the models may.
  if (layers % 2 && models % 2 === 0) shapes.push({ across: layers, columns: models / 2 });
  return shapes.flatMap((shape) => [false, true].map((isAside) => ({ ...shape, isAside })));
}

export class MapTable {
  constructor(
    /** @type {Viewer} */ viewer,
    /** @type {MapHeading[]} */ headings,
    /** @type {MapPanel[][]} */ rows,
  ) {
    this.viewer = viewer;
    this.blocks = headings.map(({ head, caption }, slot) => {
      const cells = rows.map((panels) => ({ panel: panels[slot], title: div("row-title") }));
      for (const { panel, title } of cells) panel.node.replaceChildren(title, panel.stage);
      const maps = div("maps", ...cells.map(({ panel }) => panel.node));
      return { cells, node: div("block", div("heading", head, caption), maps) };
    });
    this.nodes = this.blocks.map(({ node }) => node);
  }

  // Places the maps of these slots in `node`, and returns the length of a map's side.
  arrange(/** @type {HTMLElement} */ node, /** @type {number[]} */ slots, isPhone) {
    const { viewer } = this;
    const { rows } = viewer.scene;
    this.blocks.forEach((block, slot) => {
      block.node.hidden = !slots.includes(slot);
      block.cells.forEach(({ title }, i) => {
        setText(title, rows[i].title);
        title.title = rows[i].title;
        title.style.borderColor = rows[i].color;
      });
    });
    const best = this.#layouts(node, slots, isPhone).reduce((a, b) => (b.area > a.area ? b : a));
    takeRoom(viewer, best.room.place, best.width);
    node.dataset.headings = best.isAside ? "aside" : "above";
    node.style.setProperty("--blocks", `${best.across}`);
    node.style.setProperty("--columns", `${best.columns}`);
    node.style.setProperty("--side", `${best.side}px`);
    // Words that wrap take room which only the page can tell.
    const lastSeen = this.blocks[slots[best.blocksSeen - 1]].node;
    for (let { size } = best; ; ) {
      this.#place(slots, best, size, isPhone);
      const height = lastSeen.getBoundingClientRect().bottom - node.getBoundingClientRect().top;
      if (height <= best.room.height || size === LEAST_SIZE) return size;
      size = Math.max(LEAST_SIZE, size - Math.ceil((height - best.room.height) / best.lines));
    }
  }

  // Each way in each room, with the area of the maps that it brings on the screen.
  #layouts(/** @type {HTMLElement} */ node, /** @type {number[]} */ slots, isPhone) {
    const { scene, view, frame, extent, theme } = this.viewer;
    const em = Number.parseFloat(getComputedStyle(node).fontSize);
    const { l, r, t, b } = marginOf(frame, extent, theme, isPhone);
    const names = slots.map((slot) => scene.layers[view.maps[slot]]).map((x) => x.plain || x.title);
    const longest = Math.max(...names.map((name) => textWidth(name, `600 ${em}px`, theme)));
    const presented = presentedRooms(this.viewer, slots.length > 1);
    const height = isPhone ? Number.POSITIVE_INFINITY : roomOnFirstScreen(node);
    const rooms = presented ?? [{ place: "", width: node.clientWidth, height }];
    const measured = (/** @type {(typeof rooms)[0]} */ room, /** @type {Way} */ way) => {
      const { across, columns, isAside } = way;
      const inBlock = Math.ceil(scene.rows.length / columns);
      const most = presented ? slots.length : across * Math.ceil(LINES_SEEN / inBlock);
      const blocksSeen = Math.min(slots.length, isPhone ? 1 : most);
      const down = Math.ceil(blocksSeen / across);
      const lines = down * inBlock;
      const side = isAside ? Math.ceil(Math.max(LEAST_SIDE * em, longest + HEAD_TOOLS * em)) : 0;
      const beside = across * (side + l + r + 2 * SHARED_MARGIN * (columns - 1) + GAP) - GAP;
      const words = ((isAside ? 0 : down * HEAD) + inBlock * TITLE) * em;
      const above = words + lines * 2 * t + b - t;
      const widest = (room.width - beside) / (across * columns);
      const size = Math.floor(Math.min(widest, (room.height - above) / lines));
      // A line with an empty place counts for less.
      const area = (blocksSeen ** 2 / (across * down)) * Math.max(0, size) ** 2;
      return {
        ...{ ...way, room, side, lines, blocksSeen, area },
        ...{ size: Math.max(LEAST_SIZE, size), width: beside + across * columns * size },
      };
    };
    const ways = waysOf(scene.rows.length, slots.length, isPhone);
    return rooms.flatMap((room) => ways.map((way) => measured(room, way)));
  }

  // Each screenful starts with the models' titles, and ends with the horizontal axis.
  #place(
    /** @type {number[]} */ slots,
    /** @type {Way & { blocksSeen: number }} */ { across, columns, blocksSeen },
    size,
    isPhone,
  ) {
    const { frame, extent, theme } = this.viewer;
    const whole = geometryAt(size, isPhone, frame, extent, theme);
    const lineOf = (place) => Math.floor(place / across);
    slots.forEach((slot, place) => {
      const { node, cells } = this.blocks[slot];
      const inScreen = place % blocksSeen;
      const isLowest =
        lineOf(inScreen) === lineOf(blocksSeen - 1) || lineOf(place) === lineOf(slots.length - 1);
      node.style.setProperty("--indent", `${whole.margin.l}px`);
      cells.forEach(({ panel, title }, i) => {
        title.hidden = inScreen >= across;
        const x = isLowest && i >= cells.length - (cells.length % columns || columns);
        const bar = i === (isPhone ? cells.length : columns) - 1;
        panel.place(sharing(whole, { x, y: i % columns === 0, bar }));
      });
    });
  }
}
