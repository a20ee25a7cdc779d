// Paints the traces that follow the slider. Plotly takes longer than a frame to move them.

// In pixels, as Plotly has them for thin lines.
const DASHES = { dot: [3, 3], dash: [9, 9], dashdot: [9, 3, 3, 3], longdash: [15, 15] };
const STAR_CORNERS = 10;

function pixelsOf({ x, y, x0, dx }, { xaxis, yaxis }) {
  return y.map((value, i) => {
    const across = x ? x[i] : x0 + i * dx;
    return value === null || across === null ? null : [xaxis.d2p(across), yaxis.d2p(value)];
  });
}

function pathThrough(points) {
  const path = new Path2D();
  points.forEach((point, i) => {
    if (point) path[points[i - 1] ? "lineTo" : "moveTo"](...point);
  });
  return path;
}

function markerAt([x, y], { size = 6, symbol }) {
  const path = new Path2D();
  if (symbol !== "star") {
    path.arc(x, y, size / 2, 0, 2 * Math.PI);
    return path;
  }
  for (let corner = 0; corner < STAR_CORNERS; corner++) {
    const [angle, radius] = [
      (2 * Math.PI * corner) / STAR_CORNERS,
      size * (corner % 2 ? 0.27 : 0.7),
    ];
    path.lineTo(x + radius * Math.sin(angle), y - radius * Math.cos(angle));
  }
  return path;
}

function paintTrace(context, trace, axes) {
  const { mode, line, marker, fill, opacity = 1 } = trace;
  const points = pixelsOf(trace, axes);
  const known = points.filter(Boolean);
  if (!known.length) return;
  if (fill) {
    const floor = axes.yaxis.d2p(0);
    const base = fill === "tozeroy" ? [known.at(-1), known[0]].map(([x]) => [x, floor]) : [];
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
    Object.assign(context, {
      globalAlpha: opacity * (marker.opacity ?? 1),
      fillStyle: marker.color,
    });
    for (const point of known) context.fill(markerAt(point, marker));
  }
}

// The canvas takes the place of the plot's inner area, and so clips as Plotly does.
export function paintCurves(canvas, traces, axes) {
  const { xaxis, yaxis } = axes;
  const [width, height] = [xaxis._length, yaxis._length];
  const place = `left:${xaxis._offset}px;top:${yaxis._offset}px;width:${width}px;height:${height}px`;
  if (canvas.dataset.place !== place) {
    canvas.style = canvas.dataset.place = place;
    canvas.width = Math.round(width * devicePixelRatio);
    canvas.height = Math.round(height * devicePixelRatio);
  }
  const context = canvas.getContext("2d");
  context.setTransform(canvas.width / width, 0, 0, canvas.height / height, 0, 0);
  context.clearRect(0, 0, width, height);
  context.lineJoin = "round";
  for (const trace of traces) if (trace.visible) paintTrace(context, trace, axes);
}
