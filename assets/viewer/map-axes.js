// A map's transparent Plotly plot: axes, zoom and color bar.

import { contextOf, element } from "./dom.js";
import { baseLayout } from "./plots.js";
import { axisTitle, ticksOf } from "./ticks.js";

const NARROW = 240;
const TITLE_SPACE = 16;
const LABEL_GAP = 5;
const MOST_LETTERS = 120;
export const LEAST_SIZE = 60;
const NO_TICKS = { values: [], labels: [], origin: 0 };
// In pixels: the margin at a side whose axis or color bar is a neighbor's.
export const SHARED_MARGIN = 4;
const ruler = contextOf(element("canvas"));

// `style` is a font's weight and size, as in CSS.
export function textWidth(text, style, theme) {
  ruler.font = `${style} ${theme.font}`;
  return ruler.measureText(text).width;
}

function roomFor(labels, theme) {
  const widths = labels.map((label) => textWidth(label, `${theme.fontSize - 1}px`, theme));
  return LABEL_GAP + Math.max(...widths);
}

// A name, escaped for Plotly, without the columns or letters that there is no room for.
function cutTo(/** @type {string} */ name, room, theme) {
  const fits = (text) =>
    textWidth(text.replace(/&#?\w+;/g, "&"), `${theme.fontSize}px`, theme) <= room;
  if (fits(name)) return name;
  const letters = (name.match(/&#?\w+;|./gsu) ?? []).slice(0, MOST_LETTERS);
  const starts = letters.map((_, i) => letters.slice(0, i).join("")).reverse();
  const fitting = starts.filter((start) => fits(`${start}…`));
  return `${fitting.find((start) => start.endsWith(", ")) ?? fitting[0] ?? ""}…`;
}

// Plotly may not change these margins, so that the canvas lies exactly under the plot.
// Narrow maps get their color bar below.
export function marginOf(/** @type {Py.Frame} */ frame, extent, theme, isNarrow) {
  const text = theme.fontSize / 12;
  const [left, right, bottom, top] = extent;
  const [x, y] = [ticksOf(left, right), ticksOf(bottom, top)];
  const titleSpace = frame.titles.some(Boolean) || x.origin || y.origin ? TITLE_SPACE : 0;
  const labelSpace = Math.max((titleSpace ? 32 : 24) * text, roomFor(y.labels, theme));
  return {
    l: Math.round(labelSpace + titleSpace * text),
    r: Math.round((isNarrow ? 8 : 60) * text),
    t: Math.round(6 * text),
    b: Math.round((18 + titleSpace + (isNarrow ? 34 : 0)) * text),
  };
}

function framed(/** @type {number} */ size, /** @type {ReturnType<typeof marginOf>} */ margin) {
  return { size, margin, width: margin.l + size + margin.r, height: margin.t + size + margin.b };
}

function sizeIn(width, tallest, /** @type {ReturnType<typeof marginOf>} */ { l, r, t, b }) {
  return Math.max(LEAST_SIZE, Math.floor(Math.min(width - l - r, tallest - t - b)));
}

export function geometryAt(size, isNarrow, /** @type {Py.Frame} */ frame, extent, theme) {
  const margin = marginOf(frame, extent, theme, isNarrow);
  const [left, right, bottom, top] = extent;
  const fits = (labels, share) => roomFor(labels, theme) <= share * size;
  const ticks = [ticksOf(left, right, fits), ticksOf(bottom, top)];
  const titles = ticks.map((one, i) => {
    const origin = one.origin ? roomFor([axisTitle(" ", "", one)], theme) : 0;
    const room = size + 2 * SHARED_MARGIN - origin;
    return axisTitle(cutTo(frame.titles[i], room, theme), "xy"[i], one);
  });
  return { ...framed(size, margin), isNarrow, hasBar: true, titles, ticks };
}

export function geometryOf(width, tallest, /** @type {Py.Frame} */ frame, extent, theme) {
  const isNarrow = width < NARROW;
  const size = sizeIn(width, tallest, marginOf(frame, extent, theme, isNarrow));
  return geometryAt(size, isNarrow, frame, extent, theme);
}

// For a map that has only some of the two axes and the color bar, and leaves the rest to neighbors.
export function sharing(
  /** @type {Geometry} */ whole,
  /** @type {Record<string, boolean>} */ { x, y, bar },
) {
  const { size, margin } = whole;
  const kept = {
    l: y ? margin.l : SHARED_MARGIN,
    r: bar ? margin.r : SHARED_MARGIN,
    t: margin.t,
    b: x ? margin.b : margin.t,
  };
  return {
    ...{ ...whole, ...framed(size, kept), hasBar: bar },
    titles: [x, y].map((has, i) => (has ? whole.titles[i] : "")),
    ticks: [x, y].map((has, i) => (has ? whole.ticks[i] : NO_TICKS)),
  };
}

// For small projected maps, which need the room more than their axes' numbers do.
export function bareGeometryOf(width, tallest, theme) {
  const t = Math.round(theme.fontSize / 2);
  const margin = { l: SHARED_MARGIN, r: Math.round(3.4 * theme.fontSize), t, b: t };
  return {
    ...framed(sizeIn(width, tallest, margin), margin),
    ...{ isNarrow: false, hasBar: true, titles: ["", ""], ticks: [NO_TICKS, NO_TICKS] },
  };
}

function colorBar(/** @type {Py.ColorBar} */ { positions, labels }, geometry, theme) {
  const { isNarrow, size, margin } = geometry;
  const isShort = isNarrow || size < 2 * theme.fontSize * labels.length;
  const stride = isShort && labels.length > 4 ? Math.ceil((labels.length - 1) / 3) : 1;
  const shown = (_, i) => i % stride === 0;
  const place = isNarrow
    ? { orientation: "h", y: (30 - margin.b) / size, yanchor: "top" }
    : { x: 1 + 5 / size, xanchor: "left" };
  return {
    ...place,
    ...{ thickness: 8, len: 1, xpad: 0, ypad: 0, outlinewidth: 0, tickangle: 0 },
    tickvals: positions.filter(shown),
    ticktext: labels.filter(shown),
    tickfont: { size: theme.fontSize - 1 },
    ticklabeloverflow: "allow",
  };
}

/** @type {(layer: Py.Layer, extent: number[], geometry: Geometry, theme) => Style} */
export function axesFigure(layer, extent, geometry, theme) {
  const axis = (i, range) => ({
    range,
    title: { text: geometry.titles[i], standoff: 4, font: { size: theme.fontSize } },
    ...{ tickvals: geometry.ticks[i].values, ticktext: geometry.ticks[i].labels },
    ...{ showgrid: false, zeroline: false, showline: true, mirror: true },
    ...{ linecolor: theme.muted, tickfont: { size: theme.fontSize - 1 }, tickangle: 0 },
  });
  const [left, right, bottom, top] = extent;
  const layout = {
    ...baseLayout(theme),
    width: geometry.width,
    height: geometry.height,
    margin: { ...geometry.margin, autoexpand: false },
    xaxis: axis(0, [left, right]),
    yaxis: {
      ...axis(1, [bottom, top]),
      scaleanchor: "x",
      scaleratio: (right - left) / (top - bottom),
    },
    showlegend: false,
    hovermode: false,
    dragmode: "zoom",
  };
  const trace = { x: [null], y: [null], mode: "markers" };
  if (layer.type === "scalar" && layer.bar && geometry.hasBar) {
    trace.marker = {
      ...{ color: [0], cmin: 0, cmax: 1, showscale: true },
      colorscale: layer.bar.colors.map((color, i, all) => [i / (all.length - 1), color]),
      colorbar: colorBar(layer.bar, geometry, theme),
    };
  }
  return { data: [trace], layout };
}
