// Paints a map's values, and finds the cell under a point.

import { contextOf } from "./dom.js";
import { outlinesOf } from "./outlines.js";
import { required } from "./required.js";
import { channels, mixed, palette, position, SHADES } from "./scales.js";

const STRIPES = 64; // Across a map.
const STRIPE_PIXELS = 8; // In the picture that is repeated.
const CLASS_STRENGTH = 0.5;
const scratch = document.createElement("canvas");

function picture(/** @type {Py.Map} */ payload, /** @type {Py.ColorBar} */ bar) {
  const [height, width] = payload.shape;
  const shades = palette(bar.colors);
  const image = new ImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  for (let y = 0; y < height; y++) {
    const start = (height - 1 - y) * width;
    for (let x = 0; x < width; x++) {
      const place = position(bar, payload.values[start + x]);
      pixels[y * width + x] = shades[Math.round(place * (SHADES - 1))];
    }
  }
  if (scratch.width !== width || scratch.height !== height) {
    Object.assign(scratch, { width, height });
  }
  contextOf(scratch).putImageData(image, 0, 0);
  return scratch;
}

function stripes(/** @type {string[]} */ colors, width) {
  const strip = required(new OffscreenCanvas(STRIPE_PIXELS * colors.length, 1).getContext("2d"));
  colors.forEach((color, i) => {
    strip.fillStyle = color;
    strip.fillRect(STRIPE_PIXELS * i, 0, STRIPE_PIXELS, 1);
  });
  const pattern = required(strip.createPattern(strip.canvas, "repeat"));
  pattern.setTransform(new DOMMatrix().rotate(45).scale(width / STRIPE_PIXELS));
  return pattern;
}

/** @type {(context, surface: Surface, content: Content, background, cells: DOMMatrix) => void} */
function paintRegions(context, surface, { payload, layer, classes }, background, cells) {
  const paper = channels(background);
  const tints = classes.map(({ color }) => `rgb(${mixed(paper, channels(color), CLASS_STRENGTH)})`);
  // Two regions' shares of a pixel add up, so that no seam shows between them.
  context.globalCompositeOperation = "lighter";
  for (const [value, outline] of outlinesOf(payload)) {
    const colors = (layer.type === "set" ? required(payload.sets)[value] : [value]).map(
      (k) => tints[k],
    );
    const path = new Path2D();
    path.addPath(outline, cells);
    context.fillStyle =
      colors.length > 1 ? stripes(colors, surface.size / STRIPES) : (colors[0] ?? background);
    context.fill(path);
  }
  context.globalCompositeOperation = "source-over";
}

function cellSize(/** @type {Py.Map} */ { extent: [left, right, bottom, top], shape }) {
  const [rows, columns] = shape;
  return [(right - left) / (columns - 1), (top - bottom) / (rows - 1)];
}

// `context` must be blank.
export function paintField(
  context,
  /** @type {Surface} */ surface,
  /** @type {Content} */ content,
  background,
) {
  const [left, right, bottom, top] = content.payload.extent;
  // A value belongs to the center of its cell.
  const [dx, dy] = cellSize(content.payload);
  const [x, y] = [surface.x(left - dx / 2), surface.y(top + dy / 2)];
  const [width, height] = [surface.x(right + dx / 2) - x, surface.y(bottom - dy / 2) - y];
  const { bar } = content.layer;
  if (bar) return context.drawImage(picture(content.payload, bar), x, y, width, height);
  const [rows, columns] = content.payload.shape;
  const cells = new DOMMatrix([width / columns, 0, 0, -height / rows, x, y + height]);
  paintRegions(context, surface, content, background, cells);
}

export function cellAt(/** @type {Py.Map} */ payload, /** @type {number[]} */ [x, y]) {
  const [left, , bottom] = payload.extent;
  const [rows, columns] = payload.shape;
  const [dx, dy] = cellSize(payload);
  const [row, column] = [Math.round((y - bottom) / dy), Math.round((x - left) / dx)];
  if (row < 0 || row >= rows || column < 0 || column >= columns) return null;
  const value = payload.values[row * columns + column];
  return { x: left + column * dx, y: bottom + row * dy, value };
}
