// The little of a browser that the viewer's arithmetic touches. Import it before the viewer's code.

import assert from "node:assert/strict";

// Every letter is 6 pixels wide.
const context = { measureText: (text) => ({ width: 6 * text.length }) };
globalThis.document = { createElement: () => ({ append() {}, getContext: () => context }) };

// Keeps its polygons, each as a list of corners.
globalThis.Path2D = class {
  rings = [];

  moveTo(x, y) {
    this.rings.push([[x, y]]);
  }

  lineTo(x, y) {
    this.rings.at(-1).push([x, y]);
  }
};

export function assertClose(actual, expected) {
  const [found, wanted] = [[actual].flat(2), [expected].flat(2)];
  const isClose = found.every((value, i) => Math.abs(value - wanted[i]) < 1e-9);
  assert.ok(isClose && found.length === wanted.length, `${found} is not ${wanted}`);
}
