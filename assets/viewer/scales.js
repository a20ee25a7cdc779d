// From values to colors and words. `scene/layers.py` places the ticks by the same rule.

import { formatNumber } from "./dom.js";
import { required } from "./required.js";

export const SHADES = 256;
const palettes = new Map();

export function channels(color) {
  if (!color.startsWith("#")) return Array.from(color.match(/[\d.]+/g).slice(0, 3), Number);
  return [1, 3, 5].map((start) => Number.parseInt(color.slice(start, start + 2), 16));
}

function pixel(/** @type {number[]} */ [red, green, blue]) {
  return (255 << 24) | (blue << 16) | (green << 8) | red;
}

export function mixed(from, to, share) {
  return from.map((channel, i) => Math.round(channel + (to[i] - channel) * share));
}

export function palette(colors) {
  const name = colors.join();
  if (!palettes.has(name)) {
    const stops = colors.map(channels);
    const shade = (_, i) => {
      const place = (i / (SHADES - 1)) * (stops.length - 1);
      const below = Math.min(Math.floor(place), stops.length - 2);
      return pixel(mixed(stops[below], stops[below + 1], place - below));
    };
    palettes.set(name, Uint32Array.from({ length: SHADES }, shade));
  }
  return palettes.get(name);
}

export function position(/** @type {Py.ColorBar} */ { low, high, warp, decades }, value) {
  if (warp === "log")
    return Math.log(Math.min(high, Math.max(low, value)) / low) / Math.log(high / low);
  const share = Math.min(1, Math.max(0, (value - low) / (high - low)));
  if (warp === "gap") return Math.min(1, -Math.log10(1 - share) / decades);
  return warp === "sqrt" ? Math.sqrt(share) : share;
}

export function describe(value, /** @type {Content} */ { layer, classes, payload }) {
  if (layer.type === "class") return classes[value]?.name ?? "";
  if (layer.type === "set") {
    const set = required(payload.sets)[value];
    return set.map((k) => classes[k].name).join(" or ") || "none of these";
  }
  if (layer.bar?.warp !== "power") return `${formatNumber(value)} ${layer.unit}`.trim();
  // Far from the data the count itself underflows, while its logarithm is still exact.
  const count =
    value < -300 ? `1e${Math.round(value)}`.replace("-", "−") : formatNumber(10 ** value);
  return `${count} ${layer.unit}`;
}
