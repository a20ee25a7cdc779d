// Figures as files, large enough for slides.

import { element } from "./dom.js";
import { paintField } from "./fields.js";
import { axesFigure, geometryOf } from "./map-axes.js";
import { legendEntries, paintMark, paintOverlays } from "./overlays.js";
import { blankContext, surfaceOf } from "./surface.js";

// A picture cannot load the page's font, and its texts must be measured in the one that it gets.
const FONT = "Arial, sans-serif";
const DENSITY = 3;
const MAP_WIDTH = 400;
const LINE = 26;
const CHART = { width: 720, height: 420 };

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

/** @param {Partial<Viewer>} view @param {Content} painted @param {Geometry} geometry */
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
  const title = [layer.plain, listed(layer.title, layer.unit)].filter(Boolean).join(": ");
  context.fillText(title, margin.l, LINE - 6, width - margin.l - 10);
  context.drawImage(field.canvas, margin.l, LINE + margin.t, size, size);
  context.drawImage(axes, 0, LINE, width, height);
  const words = (payload.error ?? payload.missing ?? "").match(/\S.{0,32}(\s|$)/g) ?? [];
  words.forEach((line, i) => {
    context.fillText(line, margin.l + 20, size / 2 + 20 * i, size - 30);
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

export async function saveMaps(/** @type {Viewer} */ viewer) {
  const { scene, extent } = viewer;
  const theme = { ...viewer.theme, font: FONT };
  const geometry = geometryOf(MAP_WIDTH, MAP_WIDTH, scene.frame, extent, theme);
  // All is read at once, since the viewer may move on while the picture is drawn.
  const rows = viewer.maps.rows.map((row, index) => ({
    title: listed(scene.source, scene.rows[index].title, scene.subject, stepName(viewer)),
    maps: row.panels.filter((panel) => !panel.node.hidden).map((panel) => panel.painted),
    overlays: viewer.maps.overlaysOf(row),
  }));
  // As on the screen, rows of one map stand side by side.
  const isSingle = rows[0].maps.length <= 1;
  const [across, down] = isSingle ? [rows.length, 1] : [rows[0].maps.length, rows.length];
  const [width, rowHeight] = [geometry.width * across, geometry.height + 2 * LINE];
  const canvas = element("canvas");
  const context = canvas.getContext("2d");
  const font = `600 15px ${theme.font}`;
  context.font = font;
  const legend = legendPlaces(context, legendEntries(scene), width - geometry.margin.l);
  canvas.width = DENSITY * width;
  canvas.height = DENSITY * (rowHeight * down + legend.at(-1).y + LINE);
  context.fillStyle = theme.background;
  context.fillRect(0, 0, canvas.width, canvas.height);
  Object.assign(context, { fillStyle: theme.ink, font });
  const moveTo = (x, y) => context.setTransform(DENSITY, 0, 0, DENSITY, DENSITY * x, DENSITY * y);
  for (const [index, row] of rows.entries()) {
    const [left, top] = isSingle ? [index * geometry.width, 0] : [0, index * rowHeight];
    moveTo(left + geometry.margin.l, top);
    context.fillText(row.title, 0, 20, (isSingle ? geometry.width : width) - 40);
    for (const [slot, painted] of row.maps.entries()) {
      moveTo(left + slot * geometry.width, top + LINE);
      await drawMap(context, { extent, theme }, row.overlays, painted, geometry);
    }
  }
  moveTo(geometry.margin.l + 5, down * rowHeight + 16);
  for (const { mark, x, y } of legend) {
    paintMark(context, mark, x, y - 5, 5);
    context.fillStyle = theme.ink;
    context.fillText(mark.name, x + 10, y, width - geometry.margin.l - 20);
  }
  download(canvas.toDataURL(), "maps.png");
}

export async function saveChart(/** @type {import("./chart.js").Chart} */ chart, format) {
  const { spec, viewer } = chart;
  const { data, layout } = chart.figure(viewer.step, CHART.width, CHART.height);
  const follows = chart.moving.length > 0;
  const title = element("span", {}, follows ? `${spec.title} (${stepName(viewer)})` : spec.title);
  const about = element("span", {}, listed(viewer.scene.source, viewer.scene.subject));
  Object.assign(layout, {
    title: { text: title.innerHTML, subtitle: { text: about.innerHTML }, y: 0.97, yanchor: "top" },
    paper_bgcolor: viewer.theme.background,
    margin: { l: 20, r: 20, t: 70, b: 20 },
    font: { ...layout.font, family: FONT, size: 15 },
    showlegend: true,
    legend: { font: { size: 14 } },
  });
  const scale = format === "png" ? DENSITY : 1;
  const url = await Plotly.toImage({ data, layout }, { ...CHART, format, scale });
  download(url, `${spec.id}.${format}`);
}
