import assert from "node:assert/strict";
import { test } from "node:test";
import { assertClose } from "./support.js";
import { channels, describe, mixed, palette, position } from "../../assets/viewer/scales.js";

test("a color is read from hex and from a computed style", () => {
  assert.deepEqual(channels("#0f76ff"), [15, 118, 255]);
  assert.deepEqual(channels("rgba(1, 20, 255, 0.5)"), [1, 20, 255]);
});

test("colors mix channel by channel", () => {
  assert.deepEqual(mixed([0, 100, 255], [100, 0, 0], 0.25), [25, 75, 191]);
});

test("a palette passes through its colors, as opaque pixels", () => {
  const shades = palette(["#000000", "#ff0000", "#ff00ff", "#ffffff"]);
  const bytes = (i) => [...new Uint8Array(shades.buffer, 4 * i, 4)];
  assert.equal(shades.length, 256);
  assert.deepEqual([0, 17, 85, 170, 255].map(bytes).map(String), [
    "0,0,0,255",
    "51,0,0,255",
    "255,0,0,255",
    "255,0,255,255",
    "255,255,255,255",
  ]);
});

for (const [bar, values, places] of [
  [{ warp: "linear", low: 1, high: 5 }, [0, 2, 9], [0, 0.25, 1]],
  [{ warp: "sqrt", low: 0, high: 4 }, [-1, 1, 9], [0, 0.5, 1]],
  [{ warp: "log", low: 1e-4, high: 1 }, [0, 1e-3, 0.1, 2], [0, 0.25, 0.75, 1]],
  [{ warp: "gap", low: 0, high: 2, decades: 4 }, [0, 1.8, 1.998, 2], [0, 0.25, 0.75, 1]],
]) {
  test(`a ${bar.warp} bar places values, and holds those beyond it at its ends`, () => {
    assertClose(
      values.map((value) => position(bar, value)),
      places,
    );
  });
}

test("classes and sets are named", () => {
  const shared = { classes: [{ name: "A" }, { name: "B" }], payload: { sets: [[], [0, 1]] } };
  const words = (type, value) => describe(value, { ...shared, layer: { type } });
  assert.equal(words("class", 1), "B");
  assert.equal(words("set", 1), "A or B");
  assert.equal(words("set", 0), "none of these");
});

test("numbers have their unit, and a count outlasts its underflow", () => {
  const words = (warp, unit, value) => describe(value, { layer: { bar: { warp }, unit } });
  assert.equal(words("linear", "bits", 0.12345), "0.123 bits");
  assert.equal(words("linear", "", -2), "−2");
  assert.equal(words("power", "points", 2), "100 points");
  assert.equal(words("power", "points", -400.2), "1e−400 points");
});
