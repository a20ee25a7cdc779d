import assert from "node:assert/strict";
import { test } from "node:test";
import { assertClose } from "./support.js";

import { cellAt, paintField } from "../../assets/viewer/fields.js";
import { surfaceOf } from "../../assets/viewer/surface.js";

// Its cells' centers are at x = 0, 2, 4 and y = 10, 11.
const payload = { extent: [0, 4, 10, 11], shape: [2, 3], values: [0, 1, 2, 3, 4, 5] };

test("a point belongs to the nearest cell", () => {
  assert.deepEqual(cellAt(payload, [2.9, 10.6]), { x: 2, y: 11, value: 4 });
  assert.deepEqual(cellAt(payload, [4.9, 9.6]), { x: 4, y: 10, value: 2 });
});

test("more than half a cell outside there is none", () => {
  for (const point of [
    [-1.1, 10],
    [5.1, 10],
    [0, 9.4],
    [0, 11.6],
  ])
    assert.equal(cellAt(payload, point), null);
});

test("a picture has its top row first, and its cells' centers on their points", () => {
  let [image, place] = [];
  globalThis.ImageData = class {
    constructor(width, height) {
      this.data = new Uint8ClampedArray(4 * width * height);
    }
  };
  document.createElement("canvas").getContext("2d").putImageData = (put) => {
    image = put;
  };
  const context = {
    drawImage: (_, ...box) => {
      place = box;
    },
  };
  const bar = { low: 0, high: 5, warp: "linear", colors: ["#000000", "#ff0000"] };
  paintField(context, surfaceOf(payload.extent, 100, 1), { payload, layer: { bar } });
  assert.deepEqual([...image.data.filter((_, i) => i % 4 === 0)], [153, 204, 255, 0, 51, 102]);
  assertClose(place, [-25, -50, 150, 200]);
});
