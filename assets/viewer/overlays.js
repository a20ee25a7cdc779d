// Points, lines, brushed regions and the probe, drawn over a map.

const DARK = "#14141c";
const GRAY = "#9a9aa4";
const SPECK_RADIUS = 1.1;

/** @type {Record<string, { color: string } & Style>} */
export const LINE_STYLES = {
  boundaries: { color: "#ffffff", alpha: 0.4, width: 0.8 },
  counts: { color: "#8fd6ff", alpha: 0.9, width: 1, halo: true },
  truth: { color: "#ff4fd8", alpha: 1, width: 1.6, halo: true },
  boundary: { color: "#ffffff", alpha: 1, width: 1.2, halo: true },
};

function ring(count, turn, radius) {
  return Array.from({ length: count }, (_, i) => {
    const angle = 2 * Math.PI * (i / count + turn);
    return [radius * Math.sin(angle), -radius * Math.cos(angle)];
  });
}

function plus(turn) {
  const arm = [
    [-0.4, -1.2],
    [0.4, -1.2],
    [0.4, -0.4],
  ];
  return [0, 1, 2, 3].flatMap((quarter) => {
    const angle = 2 * Math.PI * (quarter / 4 + turn);
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    return arm.map(([x, y]) => [x * cos - y * sin, x * sin + y * cos]);
  });
}

const CORNERS = {
  circle: ring(10, 0, 1),
  "triangle-up": ring(3, 0, 1.4),
  "triangle-down": ring(3, 1 / 2, 1.4),
  square: ring(4, 1 / 8, 1.25),
  diamond: ring(4, 0, 1.3),
  cross: plus(0),
  x: plus(1 / 8),
};

export function paintMark(context, /** @type {Py.Mark} */ { shape, color }, x, y, radius) {
  context.beginPath();
  for (const [dx, dy] of CORNERS[shape]) context.lineTo(x + dx * radius, y + dy * radius);
  context.closePath();
  Object.assign(context, { fillStyle: color, strokeStyle: DARK, lineWidth: radius / 2 });
  context.stroke();
  context.fill();
}

// Where points are not marked by class, the classes' colors need entries of their own.
export function legendEntries(/** @type {Py.Scene} */ { classes, marks }) {
  const areSame = JSON.stringify(classes) === JSON.stringify(marks);
  return [...(areSame ? [] : classes.map((entry) => ({ ...entry, shape: "square" }))), ...marks];
}

// Stamping a small picture is several times faster than outlining each point.
function stampOf(mark, radius, density) {
  const size = Math.ceil(4 * radius * density);
  const stamp = new OffscreenCanvas(size, size);
  paintMark(stamp.getContext("2d"), mark, size / 2, size / 2, radius * density);
  return stamp;
}

/** @type {(context, surface: Surface, points: Py.Points, marks: Py.Mark[]) => void} */
function paintPoints(context, surface, { positions, codes, leastRadius }, marks) {
  const visible = [];
  for (let i = 0; i < codes.length; i++) {
    const [x, y] = [surface.x(positions[2 * i]), surface.y(positions[2 * i + 1])];
    if (x >= 0 && x <= surface.size && y >= 0 && y <= surface.size) visible.push([x, y, codes[i]]);
  }
  // The more points, the smaller, so that they never hide the map.
  const fitting = (0.11 * surface.size) / Math.sqrt(visible.length + 20);
  const radius = Math.max(leastRadius, Math.min(3.2, fitting));
  if (radius < SPECK_RADIUS) {
    const side = Math.max(0.8, 1.6 * radius);
    context.globalAlpha = Math.min(0.9, 0.25 + radius);
    marks.forEach(({ color }, wanted) => {
      context.fillStyle = color;
      for (const [x, y, code] of visible) {
        if (code === wanted) context.fillRect(x - side / 2, y - side / 2, side, side);
      }
    });
    context.globalAlpha = 1;
    return;
  }
  const stamps = marks.map((mark) => stampOf(mark, radius, surface.density));
  const side = stamps[0].width / surface.density;
  for (const [x, y, code] of visible) {
    context.drawImage(stamps[code], x - side / 2, y - side / 2, side, side);
  }
}

/** @type {(context, surface: Surface, positions: ArrayLike<number>) => void} */
function paintBehind(context, surface, positions) {
  const fitting = (0.11 * surface.size) / Math.sqrt(positions.length / 2 + 20);
  const side = Math.max(1, Math.min(3, 1.6 * fitting));
  Object.assign(context, { fillStyle: GRAY, globalAlpha: 0.85 });
  for (let i = 0; i < positions.length; i += 2) {
    const [x, y] = [surface.x(positions[i]), surface.y(positions[i + 1])];
    context.fillRect(x - side / 2, y - side / 2, side, side);
  }
  context.globalAlpha = 1;
}

function strokeWithHalo(context, /** @type {Style} */ { color, alpha = 1, width, halo }) {
  if (halo) {
    Object.assign(context, { strokeStyle: DARK, lineWidth: width + 1.2, globalAlpha: 0.6 });
    context.stroke();
  }
  Object.assign(context, { strokeStyle: color, lineWidth: width, globalAlpha: alpha });
  context.stroke();
  context.globalAlpha = 1;
}

/** @type {(context, surface: Surface, payload: Py.Lines, style: Style) => void} */
function paintLines(context, surface, { lines }, style) {
  for (const line of lines) {
    context.beginPath();
    for (let i = 0; i < line.length; i += 2) {
      if (Number.isNaN(line[i])) continue;
      const [x, y] = [surface.x(line[i]), surface.y(line[i + 1])];
      if (i === 0 || Number.isNaN(line[i - 2])) context.moveTo(x, y);
      else context.lineTo(x, y);
    }
    strokeWithHalo(context, style);
  }
}

function paintRegions(context, /** @type {Surface} */ surface, regions) {
  context.beginPath();
  for (let i = 0; i < regions.length; i += 4) {
    const [left, right] = regions.slice(i, i + 2).map(surface.x);
    const [bottom, top] = regions.slice(i + 2, i + 4).map(surface.y);
    context.rect(left, top, right - left, bottom - top);
  }
  context.setLineDash([5, 3]);
  strokeWithHalo(context, { color: "#ffffff", width: 1.2, halo: true });
  context.setLineDash([]);
}

function paintProbe(context, /** @type {Surface} */ surface, probe) {
  const [x, y] = [surface.x(probe[0]), surface.y(probe[1])];
  context.beginPath();
  context.arc(x, y, 5, 0, 2 * Math.PI);
  for (const [dx, dy] of ring(4, 0, 1)) {
    context.moveTo(x + 5 * dx, y + 5 * dy);
    context.lineTo(x + 11 * dx, y + 11 * dy);
  }
  strokeWithHalo(context, { color: "#ffffff", width: 2, halo: true });
}

/** @type {(context, surface: Surface, overlays: Overlays) => void} */
export function paintOverlays(context, surface, { payloads, marks, probe, regions }) {
  const named = (wanted) => payloads.find(({ name }) => name === wanted);
  context.lineJoin = "round";
  const points = named("points");
  if (points?.behind) paintBehind(context, surface, points.behind);
  if (points?.positions) paintPoints(context, surface, points, marks);
  for (const [name, style] of Object.entries(LINE_STYLES)) {
    const payload = named(name);
    if (payload?.lines) paintLines(context, surface, payload, style);
  }
  if (regions.length) paintRegions(context, surface, regions);
  if (probe.length) paintProbe(context, surface, probe);
}
