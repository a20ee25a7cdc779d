// Makes an exported page part of a notebook: as tall as its content, and in the notebook's colors.

import { contextOf, element } from "./dom.js";

const SCREEN_HEIGHT = 800;
const PHONE_WIDTH = 400;
const ACCENTS = { light: "#0f766e", dark: "#1fa896" };
const pixel = contextOf(element("canvas"), { willReadFrequently: true });

// The frame that `exports/notebook.py` has put around this page, if any.
export function cellFrame() {
  const frame = /** @type {HTMLElement | null} */ (frameElement);
  return frame?.hasAttribute("data-uncertainty-maps") ? frame : null;
}

// Red, green and blue of any CSS colors, painted one over the other.
function painted(/** @type {string[]} */ colors) {
  for (const color of colors) {
    pixel.fillStyle = color;
    pixel.fillRect(0, 0, 1, 1);
  }
  return [...pixel.getImageData(0, 0, 1, 1).data.slice(0, 3)];
}

function takeColors(/** @type {HTMLElement} */ frame) {
  const layers = [];
  for (let /** @type {Element | null} */ node = frame; node; node = node.parentElement) {
    layers.unshift(parent.getComputedStyle(node).backgroundColor);
  }
  const { color } = parent.getComputedStyle(frame);
  const isDark = painted(["gray", color]).reduce((a, b) => a + b) > 3 * 128;
  // A notebook in an editor may leave the background to the editor.
  const background = `rgb(${painted([isDark ? "#1f1f1f" : "white", ...layers])})`;
  const { style } = document.documentElement;
  style.colorScheme = isDark ? "dark" : "light";
  style.setProperty("--st-background-color", background);
  style.setProperty("--st-text-color", `rgb(${painted([background, color])})`);
  style.setProperty("--st-primary-color", isDark ? ACCENTS.dark : ACCENTS.light);
}

// The viewer sizes its maps for the screen. A frame is none, since its height follows the maps.
// And a cell may grow, so where four maps abreast would be cramped, they stand as on a phone.
function standInForScreen() {
  const cramped = matchMedia("(width < 940px)"); // As in export.css.
  Object.defineProperties(window, {
    innerHeight: { value: SCREEN_HEIGHT },
    innerWidth: { get: () => (cramped.matches ? PHONE_WIDTH : document.body.clientWidth) },
  });
}

export function settleInCell(/** @type {HTMLElement} */ frame, /** @type {() => void} */ redraw) {
  document.documentElement.classList.add("in-cell");
  standInForScreen();
  frame.previousElementSibling?.remove();
  const fit = () => {
    const { height } = document.body.getBoundingClientRect();
    // A notebook hides the cells that are out of sight, and they should keep their place.
    if (height) frame.style.height = `${Math.ceil(height)}px`;
  };
  fit();
  new ResizeObserver(fit).observe(document.body);

  const recolor = () => {
    takeColors(frame);
    redraw();
  };
  recolor();
  // Notebooks announce a new theme in an attribute of their root or their body.
  const themes = new MutationObserver(recolor);
  const { documentElement, body } = frame.ownerDocument;
  for (const node of [documentElement, body]) themes.observe(node, { attributes: true });
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", recolor);
  addEventListener("pagehide", () => themes.disconnect());
}
