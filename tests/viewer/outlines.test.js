import assert from "node:assert/strict";
import { test } from "node:test";
import "./support.js";

import { outlinesOf } from "../../assets/viewer/outlines.js";

const [ROWS, COLUMNS] = [30, 40];
// A disk across a slanted border, and below them six rows of specks.
const values = Array.from({ length: ROWS * COLUMNS }, (_, cell) => {
  const [row, column] = [Math.floor(cell / COLUMNS), cell % COLUMNS];
  if (row < 6) return Math.floor(1e4 * Math.abs(Math.sin(cell))) % 4;
  return (Math.hypot(row - 14, column - 18) < 11) + 2 * (row > 0.2 * column + 17);
});
const outlines = outlinesOf({ values, shape: [ROWS, COLUMNS] });

// By the canvas's rule: the outline winds around the point.
function contains({ rings }, x, y) {
  let turns = 0;
  for (const ring of rings) {
    ring.forEach(([x0, y0], i) => {
      const [x1, y1] = ring[(i + 1) % ring.length];
      const crosses = y0 <= y !== y1 <= y && x < x0 + ((y - y0) * (x1 - x0)) / (y1 - y0);
      if (crosses) turns += Math.sign(y1 - y0);
    });
  }
  return turns !== 0;
}

// For each cell, the values whose outlines hold this place in it.
function owners(dx, dy) {
  return values.map((_, cell) => {
    const [x, y] = [(cell % COLUMNS) + dx, Math.floor(cell / COLUMNS) + dy];
    return [...outlines.keys()].filter((value) => contains(outlines.get(value), x, y));
  });
}

test("every cell's center keeps its own value", () => {
  assert.deepEqual(
    owners(0.5, 0.5),
    values.map((value) => [value]),
  );
});

test("corners are evened out, without a gap or an overlap", () => {
  const nearCorners = owners(0.93, 0.87);
  assert.notDeepEqual(nearCorners.flat(), values);
  assert.ok(nearCorners.every(({ length }) => length === 1));
});

test("a single cell keeps its whole square", () => {
  const { rings } = outlinesOf({ values: [0, 0, 0, 0, 1, 0, 0, 0, 0], shape: [3, 3] }).get(1);
  assert.equal(rings.flat().join(" "), "1,1 2,1 2,2 1,2 1,1");
});
