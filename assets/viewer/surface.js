// The square in which a map is painted: from the data's units to CSS pixels and back.

import { contextOf } from "./dom.js";

export function surfaceOf(/** @type {number[]} */ [left, right, bottom, top], size, density) {
  return {
    size,
    density,
    x: (x) => ((x - left) / (right - left)) * size,
    y: (y) => ((top - y) / (top - bottom)) * size,
    point: (/** @type {number[]} */ [x, y]) => [
      left + (x / size) * (right - left),
      top - (y / size) * (top - bottom),
    ],
    // As many digits as a tenth of a pixel needs, to keep links short.
    tidy(numbers, axisOf) {
      return numbers.map((number, i) => {
        const span = axisOf(i) ? top - bottom : right - left;
        const places = 3 - Math.floor(Math.log10(span));
        return Number(`${Math.round(number * 10 ** places)}e${-places}`);
      });
    },
  };
}

export function blankContext(/** @type {HTMLCanvasElement} */ canvas, { size, density }) {
  const pixels = Math.round(size * density);
  if (canvas.width !== pixels) canvas.width = pixels;
  if (canvas.height !== pixels) canvas.height = pixels;
  const context = contextOf(canvas);
  context.setTransform(pixels / size, 0, 0, pixels / size, 0, 0);
  context.clearRect(0, 0, size, size);
  return context;
}
