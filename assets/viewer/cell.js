// Makes an exported page part of a notebook: as tall as its content, and in the notebook's colors.

import { contextOf, element } from "./dom.js";

// Of the frame that `exports/notebook.py` puts around this page.
const NAME = "uncertainty-maps";
const SCREEN_HEIGHT = 800;
const PHONE_WIDTH = 400;
const ACCENTS = { light: "#0f766e", dark: "#1fa896" };
const pixel = contextOf(element("canvas"), { willReadFrequently: true });

export const isInCell = window.name === NAME;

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

// In a sandbox, the frame is out of reach. So it hands over a port, on which it hears its height.
function reportHeight(/** @type {MessageEvent} */ { source, data, ports: [port] }) {
  if (source !== parent || data !== NAME) return;
  const report = () => {
    const { height } = document.body.getBoundingClientRect();
    // A notebook hides the cells that are out of sight, and they should keep their place.
    if (height) port.postMessage(Math.ceil(height));
  };
  report();
  new ResizeObserver(report).observe(document.body);
}

export function settleInCell(/** @type {() => void} */ redraw) {
  document.documentElement.classList.add("in-cell");
  standInForScreen();
  addEventListener("message", reportHeight);

  // A sandbox hides the notebook's colors too, and the page keeps its own.
  const frame = /** @type {HTMLElement | null} */ (frameElement);
  if (!frame) return;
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
