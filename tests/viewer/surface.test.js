import assert from "node:assert/strict";
import { test } from "node:test";
import { assertClose } from "./support.js";
import { surfaceOf } from "../../assets/viewer/surface.js";

test("pixels count from the upper left corner, and lead back to their point", () => {
  const { x, y, point } = surfaceOf([-2, 6, 10, 30], 200, 1);
  assertClose([x(0), y(25)], [50, 50]);
  assertClose(point([150, 200]), [4, 10]);
});

test("a place keeps the digits that its own axis needs", () => {
  const { tidy } = surfaceOf([0, 5, 0, 50000], 200, 1);
  assert.deepEqual(
    tidy([1.23456, 12345.6], (i) => i),
    [1.235, 12350],
  );
});
