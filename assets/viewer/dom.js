// Strings become text nodes here, so a user's words are never read as markup.

import { required } from "./required.js";

/** @template {keyof HTMLElementTagNameMap} Tag */
export function element(/** @type {Tag} */ tag, properties = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name === "role" || name.includes("-")) node.setAttribute(name, value);
    else node[name] = value;
  }
  node.append(...children);
  return node;
}

export function div(className, ...children) {
  return element("div", { className }, ...children);
}

export function button(text, title, onclick) {
  return element("button", { type: "button", title, "aria-label": title, onclick }, text);
}

export const byId = (/** @type {string} */ id) => required(document.getElementById(id));

/** @type {(canvas: HTMLCanvasElement, settings?: CanvasRenderingContext2DSettings) => CanvasRenderingContext2D} */
export const contextOf = (canvas, settings) => required(canvas.getContext("2d", settings));

// Editing the text node in place spares the page's styles from being matched anew.
export function setText(/** @type {Node} */ node, text) {
  if (node.textContent === text) return;
  if (text && node.firstChild) node.firstChild.nodeValue = text;
  else node.textContent = text;
}

// Returns a function that runs `action` only when it is given values that differ from the last.
/** @template {any[]} Values */
export function whenChanged(/** @type {(...values: Values) => void} */ action) {
  let last;
  return (/** @type {Values} */ ...values) => {
    const signature = JSON.stringify(values);
    if (signature === last) return;
    action(...values);
    last = signature;
  };
}

export function formatNumber(value, digits = 3) {
  const size = Math.abs(value);
  const isExtreme = size !== 0 && (size < 1e-4 || size >= 1e7);
  const text = isExtreme ? value.toExponential(1) : String(Number(value.toPrecision(digits)));
  return text.replaceAll("-", "−");
}
