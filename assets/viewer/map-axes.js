// A map's transparent Plotly plot: axes, zoom and color bar.

import { baseLayout } from "./plots.js";
import { axisTitle, ticksOf } from "./ticks.js";

const NARROW = 240;
const TITLE_SPACE = 16;
const LABEL_GAP = 5;
const MOST_LETTERS = 120;
const ruler = document.createElement("canvas").getContext("2d");

function roomFor(labels, theme) {
  ruler.font = `${theme.fontSize - 1}px ${theme.font}`;
  return LABEL_GAP + Math.max(...labels.map((label) => ruler.measureText(label).width));
}

// A name, escaped for Plotly, without the columns or letters that there is no room for.
function cutTo(/** @type {string} */ name, room, theme) {
  ruler.font = `${theme.fontSize}px ${theme.font}`;
  const fits = (text) => ruler.measureText(text.replace(/&#?\w+;/g, "&")).width <= room;
  if (fits(name)) return name;
  const letters = name.match(/&#?\w+;|./gsu).slice(0, MOST_LETTERS);
  const starts = letters.map((_, i) => letters.slice(0, i).join("")).reverse();
  const fitting = starts.filter((start) => fits(`${start}…`));
  return `${fitting.find((start) => start.endsWith(", ")) ?? fitting[0] ?? ""}…`;
}

// Plotly may not change these margins, so that the canvas lies exactly under the plot.
// Narrow maps get their color bar below.
export function geometryOf(width, tallest, /** @type {Py.Frame} */ frame, extent, theme) {
  const text = theme.fontSize / 12;
  const isNarrow = width < NARROW;
  const [left, right, bottom, top] = extent;
  const y = ticksOf(bottom, top);
  const ticks = [ticksOf(left, right), y];
  const hasTitles = frame.titles.some(Boolean) || ticks.some(({ origin }) => origin);
  const titleSpace = hasTitles ? TITLE_SPACE : 0;
  const labelSpace = Math.max((titleSpace ? 32 : 24) * text, roomFor(y.labels, theme));
  const l = Math.round(labelSpace + titleSpace * text);
  const r = Math.round((isNarrow ? 8 : 60) * text);
  const b = Math.round((18 + titleSpace + (isNarrow ? 34 : 0)) * text);
  const t = 6;
  const size = Math.max(60, Math.floor(Math.min(width - l - r, tallest - t - b)));
  const titles = ticks.map((one, i) => {
    const origin = one.origin ? roomFor([axisTitle(" ", "", one)], theme) : 0;
    const room = size + 2 * (i ? t : Math.min(l, r)) - origin;
    return axisTitle(cutTo(frame.titles[i], room, theme), "xy"[i], one);
  });
  const fits = (labels, share) => roomFor(labels, theme) <= share * size;
  return {
    ...{ margin: { l, r, t, b }, size, isNarrow, titles, ticks: [ticksOf(left, right, fits), y] },
    ...{ width: l + size + r, height: t + size + b },
  };
}

// For small projected maps, which need the room more than their axes' numbers do.
export function bareGeometryOf(width, tallest, theme) {
  const t = Math.round(theme.fontSize / 2);
  const margin = { l: 4, r: Math.round(3.4 * theme.fontSize), t, b: t };
  const size = Math.max(60, Math.floor(Math.min(width - margin.l - margin.r, tallest - 2 * t)));
  const ticks = [0, 1].map(() => ({ values: [], labels: [], origin: 0 }));
  return {
    ...{ margin, size, isNarrow: false, titles: ["", ""], ticks },
    ...{ width: margin.l + size + margin.r, height: size + 2 * t },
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
    // A finger on a map should scroll the page.
    dragmode: matchMedia("(pointer: coarse)").matches ? false : "zoom",
  };
  const trace = { x: [null], y: [null], mode: "markers" };
  if (layer.type === "scalar") {
    trace.marker = {
      ...{ color: [0], cmin: 0, cmax: 1, showscale: true },
      colorscale: layer.bar.colors.map((color, i, all) => [i / (all.length - 1), color]),
      colorbar: colorBar(layer.bar, geometry, theme),
    };
  }
  return { data: [trace], layout };
}
