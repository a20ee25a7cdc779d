// Paints the traces that follow the slider. Plotly takes longer than a frame to move them.

import { contextOf } from "./dom.js";

// In pixels, as Plotly has them for thin lines.
const DASHES = { dot: [3, 3], dash: [9, 9], dashdot: [9, 3, 3, 3], longdash: [15, 15] };
const STAR_CORNERS = 10;
const GAP = 4;

function pixelsOf(/** @type {Py.Curve} */ { x, y = [], x0 = 0, dx = 1 }, /** @type {Axes} */ axes) {
  return y.map((value, i) => {
    const across = x ? x[i] : x0 + i * dx;
    if (value === null || across === null) return null;
    return [axes.x.pixelOf(across), axes.y.pixelOf(value)];
  });
}

function pathThrough(points) {
  const path = new Path2D();
  points.forEach((point, i) => {
    if (point) path[points[i - 1] ? "lineTo" : "moveTo"](point[0], point[1]);
  });
  return path;
}

function markerAt(/** @type {number[]} */ [x, y], /** @type {Style} */ { size = 6, symbol }) {
  const path = new Path2D();
  if (symbol !== "star") {
    path.arc(x, y, size / 2, 0, 2 * Math.PI);
    return path;
  }
  for (let corner = 0; corner < STAR_CORNERS; corner++) {
    const angle = (2 * Math.PI * corner) / STAR_CORNERS;
    const radius = size * (corner % 2 ? 0.27 : 0.7);
    path.lineTo(x + radius * Math.sin(angle), y - radius * Math.cos(angle));
  }
  return path;
}

// Below its point, as far as that keeps it in the plot, on a patch that hides the curves.
/** @type {(context: CanvasRenderingContext2D, trace: Trace, axes: Axes, theme) => void} */
function paintText(context, trace, axes, theme) {
  const [point] = pixelsOf(trace, axes);
  if (!point || !trace.text) return;
  const [[x, y], [text]] = [point, trace.text];
  context.font = `600 ${theme.fontSize}px ${theme.font}`;
  const [width, height] = [context.measureText(text).width + 4, theme.fontSize + 2];
  const wanted = trace.textposition?.endsWith("left") ? x - width - GAP : x + GAP;
  const left = Math.max(0, Math.min(wanted, axes.x.size - width));
  const top = y + GAP + height > axes.y.size ? y - GAP - height : y + GAP;
  Object.assign(context, { globalAlpha: 0.8, fillStyle: theme.background });
  context.fillRect(left, top, width, height);
  Object.assign(context, { globalAlpha: 1, fillStyle: theme.ink, textBaseline: "middle" });
  context.fillText(text, left + 2, top + height / 2);
}

function paintTrace(context, /** @type {Trace} */ trace, /** @type {Axes} */ axes) {
  const { mode, line = {}, marker = {}, fill, opacity = 1 } = trace;
  const points = pixelsOf(trace, axes);
  const known = points.filter((point) => point !== null);
  if (!known.length) return;
  if (fill) {
    const floor = axes.y.pixelOf(0);
    const base =
      fill === "tozeroy" ? [known[known.length - 1], known[0]].map(([x]) => [x, floor]) : [];
    context.globalAlpha = trace.fillcolor ? opacity : opacity / 2;
    context.fillStyle = trace.fillcolor ?? line.color;
    context.fill(pathThrough([...points, ...base]));
  }
  if (mode.includes("lines")) {
    Object.assign(context, { globalAlpha: opacity, strokeStyle: line.color });
    context.lineWidth = line.width ?? 2;
    context.setLineDash(DASHES[line.dash] ?? []);
    context.stroke(pathThrough(points));
  }
  if (mode.includes("markers")) {
    context.globalAlpha = opacity * (marker.opacity ?? 1);
    context.fillStyle = marker.color;
    for (const point of known) context.fill(markerAt(point, marker));
  }
}

// The canvas takes the place of the plot's inner area, and so clips as Plotly does.
/** @type {(canvas: HTMLCanvasElement, traces: Trace[], axes: Axes, theme) => void} */
export function paintCurves(canvas, traces, axes, theme) {
  const [width, height] = [axes.x.size, axes.y.size];
  const place = `left:${axes.x.start}px;top:${axes.y.start}px;width:${width}px;height:${height}px`;
  if (canvas.dataset.place !== place) {
    canvas.style = canvas.dataset.place = place;
    canvas.width = Math.round(width * devicePixelRatio);
    canvas.height = Math.round(height * devicePixelRatio);
  }
  const context = contextOf(canvas);
  context.setTransform(canvas.width / width, 0, 0, canvas.height / height, 0, 0);
  context.clearRect(0, 0, width, height);
  context.lineJoin = "round";
  for (const trace of traces.filter(({ visible }) => visible)) {
    if (trace.text) paintText(context, trace, axes, theme);
    else paintTrace(context, trace, axes);
  }
}
