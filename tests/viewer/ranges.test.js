import assert from "node:assert/strict";
import { test } from "node:test";
import { assertClose } from "./support.js";
import { steadyRange } from "../../assets/viewer/ranges.js";

test("neighbors share a range as long as each fills enough of it", () => {
  const stops = [[0.5, 1], [0.6, 1], [0.88, 1], [], [0.9, 1]];
  const [wide, narrow] = [
    [0.48, 1.02],
    [0.8752, 1.0048],
  ];
  assertClose(
    stops.map((_, step) => steadyRange(stops, step)),
    [wide, wide, narrow, narrow, narrow],
  );
});

test("a flat curve gets some room, and no curve no range", () => {
  assertClose(steadyRange([[1, 1]], 0), [0.996, 1.004]);
  assert.equal(steadyRange([[], []], 1), undefined);
});
