// Figures as files, large enough for slides.

import { contextOf, element } from "./dom.js";
import { paintField } from "./fields.js";
import { isListed, unescaped } from "./legend.js";
import { axesFigure, geometryOf, sharing, textWidth } from "./map-axes.js";
import { legendEntries, paintMark, paintOverlays } from "./overlays.js";
import { required } from "./required.js";
import { blankContext, surfaceOf } from "./surface.js";

// A picture cannot load the page's font, and its texts must be measured in the one that it gets.
const FONT = "Arial, sans-serif";
const DENSITY = 3;
const MAP_WIDTH = 400;
const LINE = 26;
const MOST_ABREAST = 4;
// Without its legend, whose names wrap after so many letters.
const CHART = { width: 580, height: 420, around: 150 };
const LEGEND = {
  size: 14,
  line: 22,
  sample: 60,
  words: /(?:&#?\w+;|.){1,36}(?:\s|$)|(?:&#?\w+;|.){36}/gu,
};

function download(href, name) {
  element("a", { href, download: name }).click();
}

export function saveText(/** @type {Py.Download} */ { name, text }) {
  download(`data:text/csv;charset=utf-8,${encodeURIComponent(text)}`, name);
}

const listed = (/** @type {string[]} */ ...parts) => parts.filter(Boolean).join(", ");

function stepName(/** @type {Viewer} */ { scene, step }) {
  return `${scene.axis.symbol} = ${scene.axis.values[step]}`;
}

/** @param {Pick<Viewer, "extent" | "theme">} view @param {Content} painted @param {Geometry} geometry */
async function drawMap(context, view, overlays, painted, geometry) {
  const [{ extent, theme }, { layer, payload }] = [view, painted];
  const surface = surfaceOf(extent, geometry.size, DENSITY);
  const field = blankContext(document.createElement("canvas"), surface);
  if (payload.values) {
    paintField(field, surface, painted, theme.background);
    paintOverlays(field, surface, overlays);
  }
  const { margin, size, width, height } = geometry;
  const figure = axesFigure(layer, extent, geometry, theme);
  const src = await Plotly.toImage(figure, { width, height, scale: DENSITY });
  const axes = element("img", { src });
  await axes.decode();
  context.drawImage(field.canvas, margin.l, margin.t, size, size);
  context.drawImage(axes, 0, 0, width, height);
  const words = (payload.error ?? payload.missing ?? "").match(/\S.{0,32}(\s|$)/g) ?? [];
  words.forEach((line, i) => {
    context.fillText(line, margin.l + 20, size / 2 - LINE + 20 * i, size - 30);
  });
}

// Each entry's place, in lines no wider than `width`.
/** @param {CanvasRenderingContext2D} context @param {Py.Mark[]} entries */
function legendPlaces(context, entries, width) {
  let [x, y] = [0, 0];
  return entries.map((mark) => {
    const room = context.measureText(mark.name).width + 30;
    if (x && x + room > width) [x, y] = [0, y + LINE];
    x += room;
    return { mark, x: x - room, y };
  });
}

// As on the screen, the models stand side by side in a block for each layer.
export async function saveMaps(/** @type {Viewer} */ viewer) {
  const { scene, frame, extent } = viewer;
  const theme = { ...viewer.theme, font: FONT };
  const geometry = geometryOf(MAP_WIDTH, MAP_WIDTH, frame, extent, theme);
  // All is read at once, since the viewer may move on while the picture is drawn.
  const about = listed(scene.source, scene.subject, stepName(viewer));
  const rows = viewer.maps.rows.map((row, i, all) => ({
    title: scene.rows[i].title,
    maps: row.panels.filter((panel) => !panel.node.hidden).map((panel) => required(panel.painted)),
    overlays: viewer.maps.overlaysOf(row),
    geometry: sharing(geometry, { x: true, y: i === 0, bar: i === all.length - 1 }),
  }));
  const layers = rows[0].maps.map(({ layer }) => layer);
  const across = Math.min(layers.length, Math.floor(MOST_ABREAST / rows.length));
  const blockWidth = rows.reduce((sum, row) => sum + row.geometry.width, 0);
  const wordsHeight = rows[0].title ? 2 * LINE : LINE;
  const blockHeight = wordsHeight + geometry.height;
  const [width, height] = [
    across * blockWidth,
    LINE + Math.ceil(layers.length / across) * blockHeight,
  ];
  const canvas = element("canvas");
  const context = contextOf(canvas);
  const font = `600 15px ${theme.font}`;
  context.font = font;
  const legend = legendPlaces(context, legendEntries(scene), width - geometry.margin.l);
  canvas.width = DENSITY * width;
  canvas.height = DENSITY * (height + required(legend.at(-1)).y + LINE);
  context.fillStyle = theme.background;
  context.fillRect(0, 0, canvas.width, canvas.height);
  Object.assign(context, { fillStyle: theme.ink, font });
  const moveTo = (x, y) => context.setTransform(DENSITY, 0, 0, DENSITY, DENSITY * x, DENSITY * y);
  moveTo(geometry.margin.l, 0);
  context.fillText(about, 0, 20, width - 40);
  for (const [slot, layer] of layers.entries()) {
    let left = (slot % across) * blockWidth;
    const top = LINE + Math.floor(slot / across) * blockHeight;
    const title = [layer.plain, listed(layer.title, layer.unit)].filter(Boolean).join(": ");
    moveTo(left + geometry.margin.l, top);
    context.fillText(title, 0, LINE - 6, blockWidth - geometry.margin.l - 10);
    for (const row of rows) {
      moveTo(left, top + wordsHeight);
      context.fillText(row.title, row.geometry.margin.l, -4, geometry.size);
      await drawMap(context, { extent, theme }, row.overlays, row.maps[slot], row.geometry);
      left += row.geometry.width;
    }
  }
  moveTo(geometry.margin.l + 5, height + 16);
  for (const { mark, x, y } of legend) {
    paintMark(context, mark, x, y - 5, 5);
    context.fillStyle = theme.ink;
    context.fillText(mark.name, x + 10, y, width - geometry.margin.l - 20);
  }
  download(canvas.toDataURL(), "maps.png");
}

// Wraps the traces' names, and returns a size in which their legend takes nothing from the plot.
function makeRoomForLegend(/** @type {Style[]} */ traces) {
  const lines = [];
  for (const trace of traces.filter((one) => one.visible && isListed(one))) {
    const own = trace.name.match(LEGEND.words).map((line) => line.trim());
    trace.name = own.join("<br>");
    lines.push(...own.map(unescaped));
  }
  const widths = lines.map((line) => textWidth(line, `${LEGEND.size}px`, { font: FONT }));
  return {
    width: CHART.width + LEGEND.sample + Math.ceil(Math.max(0, ...widths)),
    height: Math.max(CHART.height, CHART.around + LEGEND.line * lines.length),
  };
}

export async function saveChart(/** @type {import("./chart.js").Chart} */ chart, format) {
  const { spec, viewer } = chart;
  const { data, layout } = chart.figure(viewer.step, CHART.width, CHART.height);
  const size = makeRoomForLegend(data);
  const follows = chart.moving.length > 0;
  const title = element("span", {}, follows ? `${spec.title} (${stepName(viewer)})` : spec.title);
  const about = element("span", {}, listed(viewer.scene.source, viewer.scene.subject));
  Object.assign(layout, size, {
    title: { text: title.innerHTML, subtitle: { text: about.innerHTML }, y: 0.97, yanchor: "top" },
    paper_bgcolor: viewer.theme.background,
    margin: { l: 20, r: 20, t: 70, b: 20 },
    font: { ...layout.font, family: FONT, size: 15 },
    showlegend: true,
    legend: { font: { size: LEGEND.size } },
  });
  const scale = format === "png" ? DENSITY : 1;
  const url = await Plotly.toImage({ data, layout }, { ...size, format, scale });
  download(url, `${spec.id}.${format}`);
}
