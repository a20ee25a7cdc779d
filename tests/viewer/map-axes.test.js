import assert from "node:assert/strict";
import { test } from "node:test";
import "./support.js";

import { bareGeometryOf, geometryOf, sharing } from "../../assets/viewer/map-axes.js";

const [THEME, EXTENT, UNTITLED] = [{ fontSize: 12 }, [0, 10, 0, 10], { titles: ["", ""] }];
const box = ({ size, width, height }) => [size, width, height];

test("a map is the largest square that leaves room for its axes and its color bar", () => {
  const wide = geometryOf(300, 400, UNTITLED, EXTENT, THEME);
  assert.deepEqual(wide.margin, { l: 24, r: 60, t: 6, b: 18 });
  assert.deepEqual(box(wide), [216, 300, 240]);
  assert.deepEqual(box(geometryOf(300, 124, UNTITLED, EXTENT, THEME)), [100, 184, 124]);
});

test("a narrow map has its color bar below, and none shrinks out of sight", () => {
  assert.deepEqual(geometryOf(200, 400, UNTITLED, EXTENT, THEME).margin, {
    l: 24,
    r: 8,
    t: 6,
    b: 52,
  });
  assert.equal(geometryOf(50, 50, UNTITLED, EXTENT, THEME).size, 60);
});

test("long labels widen the margin", () => {
  assert.equal(geometryOf(300, 400, UNTITLED, [0, 1, 0, 0.005], THEME).margin.l, 5 + 5 * 6);
});

test("a title that is too long is cut after a column, or else between whole letters", () => {
  const titles = ["length, width, height, mass", "&amp;".repeat(30)];
  // A side of 100 pixels and its shared margins have room for 18 letters.
  const geometry = geometryOf(400, 140, { titles }, EXTENT, THEME);
  assert.equal(geometry.size, 100);
  assert.deepEqual(geometry.titles, ["length, width, …", `${"&amp;".repeat(17)}…`]);
});

test("a map that leaves its axes and its bar to neighbors keeps its size", () => {
  const whole = geometryOf(300, 400, UNTITLED, EXTENT, THEME);
  const inner = sharing(whole, { x: false, y: false, bar: false });
  assert.deepEqual(box(inner), [216, 224, 228]);
  assert.deepEqual(
    inner.ticks.flatMap(({ labels }) => labels),
    [],
  );
  assert.deepEqual(sharing(whole, { x: true, y: true, bar: true }), whole);
});

test("a bare map keeps room for its color bar only", () => {
  assert.deepEqual(box(bareGeometryOf(145, 400, THEME)), [100, 145, 112]);
});
