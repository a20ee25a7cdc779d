// The files that the browser makes itself. Without a server, a figure is a copy of the screen.

import { contextOf, element } from "./dom.js";
import { isPlotted } from "./plots.js";

const DENSITY = 3;
const MARGIN = 12;
const LINE = 26;
// A picture has no use for controls, hidden curves or a pointer's tip. Plotly copies its own plots.
const LEFT_OUT = ".plot, .tip, .head button, option, .invitation, [aria-pressed=false]";

function download(href, name) {
  element("a", { href, download: name }).click();
}

export function saveText(/** @type {Py.Download} */ { name, text }) {
  download(`data:text/csv;charset=utf-8,${encodeURIComponent(text)}`, name);
}

/** @type {(context: CanvasRenderingContext2D, node: Element) => void} */
function copy(context, node) {
  const [style, box] = [getComputedStyle(node), node.getBoundingClientRect()];
  if (node.matches(LEFT_OUT) || style.display === "none") return;
  context.save();
  if (style.overflowX !== "visible") {
    context.beginPath();
    context.rect(box.x, box.y, box.width, box.height);
    context.clip();
  }
  context.fillStyle = style.backgroundColor;
  context.fillRect(box.x, box.y, box.width, box.height);
  copyRules(context, style, box);
  if (node instanceof HTMLCanvasElement && node.width && node.height) {
    context.drawImage(node, box.x, box.y, box.width, box.height);
  }
  const font = `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
  Object.assign(context, { font, fillStyle: style.color });
  if (node instanceof HTMLSelectElement) {
    context.fillText(node.selectedOptions[0].text, box.x, box.y + box.height / 2, box.width);
  }
  for (const child of node.childNodes) {
    if (child instanceof Element) copy(context, child);
    else copyLetters(context, child);
  }
  context.restore();
}

// A border on one side only is a legend's sample, a model's color, or a cursor.
/** @type {(context: CanvasRenderingContext2D, style: CSSStyleDeclaration, box: DOMRect) => void} */
function copyRules(context, style, { left, right, top, bottom }) {
  const sides = {
    top: [left, top, right, top],
    bottom: [left, bottom, right, bottom],
    left: [left, top, left, bottom],
  };
  for (const [side, [x0, y0, x1, y1]] of Object.entries(sides)) {
    const of = (/** @type {string} */ name) => style.getPropertyValue(`border-${side}-${name}`);
    const lineWidth = Number.parseFloat(of("width"));
    if (!lineWidth) continue;
    Object.assign(context, { lineWidth, strokeStyle: of("color") });
    context.setLineDash({ dotted: [2, 2], dashed: [6, 3] }[of("style")] ?? []);
    context.stroke(new Path2D(`M${x0},${y0}L${x1},${y1}`));
  }
}

// Each word where the browser has put it.
function copyLetters(/** @type {CanvasRenderingContext2D} */ context, /** @type {Node} */ text) {
  const range = new Range();
  for (const { 0: word, index } of (text.textContent ?? "").matchAll(/[^\s-]+-?|-/g)) {
    range.setStart(text, index);
    range.setEnd(text, index + word.length);
    const [box] = range.getClientRects();
    if (box) context.fillText(word, box.x, box.y + box.height / 2);
  }
}

/** @type {(viewer: Viewer, nodes: HTMLElement[], name: string) => Promise<void>} */
export async function saveSnapshot({ scene, view, theme, maps, toolbar }, nodes, name) {
  const boxes = nodes.filter(({ hidden }) => !hidden).map((node) => node.getBoundingClientRect());
  const left = Math.min(...boxes.map((box) => box.left)) - MARGIN;
  const top = Math.min(...boxes.map((box) => box.top)) - MARGIN - LINE;
  const width = Math.max(...boxes.map((box) => box.right)) + MARGIN - left;
  const bottom = Math.max(...boxes.map((box) => box.bottom)) + MARGIN;
  const legend = nodes.includes(maps.node) ? toolbar.node.querySelector(".legend") : null;
  const legendBox = legend?.getBoundingClientRect() ?? new DOMRect();
  const height = bottom + legendBox.height - top;
  const canvas = element("canvas", { width: DENSITY * width, height: DENSITY * height });
  const context = contextOf(canvas);
  context.setTransform(DENSITY, 0, 0, DENSITY, -DENSITY * left, -DENSITY * top);
  context.fillStyle = theme.background;
  context.fillRect(left, top, width, height);
  const font = `${theme.fontSize}px ${theme.font}`;
  Object.assign(context, { font, fillStyle: theme.ink, textBaseline: "middle" });
  const about = [scene.source, scene.subject, `${scene.axis.symbol} = ${view.stop}`];
  context.fillText(about.filter(Boolean).join(", "), left + MARGIN, top + LINE / 2, width - LINE);
  // All is read before the first wait, since the viewer may move on meanwhile.
  for (const node of nodes) copy(context, node);
  context.save();
  context.translate(left + MARGIN - legendBox.x, bottom - MARGIN / 2 - legendBox.y);
  if (legend) copy(context, legend);
  context.restore();
  const plots = nodes.flatMap((node) => [...node.querySelectorAll(".plot")]).filter(isPlotted);
  const pictures = plots.map(async (plot) => {
    const { x, y, width, height } = plot.getBoundingClientRect();
    if (!width) return;
    const src = await Plotly.toImage(plot, { width, height, scale: DENSITY });
    const picture = element("img", { src });
    await picture.decode();
    context.drawImage(picture, x, y, width, height);
  });
  await Promise.all(pictures);
  download(canvas.toDataURL(), `${name}.png`);
}
