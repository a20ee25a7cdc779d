import assert from "node:assert/strict";
import { test } from "node:test";
import { fitCharts, roomOnFirstScreen } from "../../assets/viewer/fit.js";

globalThis.innerHeight = 800;
const placed = (box) => ({ getBoundingClientRect: () => box });

test("the first screen's room starts at the maps, however far the page is scrolled", () => {
  const room = (top) =>
    roomOnFirstScreen({ ...placed({ top }), closest: () => placed({ top: -50 }) });
  assert.equal(room(150), 596);
  assert.equal(room(900), 466); // Maps that start this low are scrolled to.
});

// What charts of 200 pixels give up on a page of this height.
function squeeze(height) {
  const style = new Map([["--squeeze", "from before"]]);
  fitCharts({
    style: { removeProperty: (name) => style.delete(name), setProperty: style.set.bind(style) },
    dataset: { shape: "rows" },
    matches: () => false,
    closest: () => placed({ height }),
    querySelector: (selector) => (selector.includes(".chart") ? { offsetHeight: 200 } : null),
  });
  return style.get("--squeeze");
}

test("charts shrink to spare a scroll bar, down to their least height", () => {
  assert.deepEqual([830, 900].map(squeeze), ["30px", "65px"]);
});

test("charts stay on a page that fits, or that is far too long", () => {
  assert.deepEqual([800, 966].map(squeeze), [undefined, undefined]);
});
