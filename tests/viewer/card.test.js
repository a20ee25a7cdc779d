import assert from "node:assert/strict";
import { test } from "node:test";

import { read } from "../../assets/viewer/card.js";
import { clearlyBest } from "../../assets/viewer/spread.js";

const sample = (draws, parts = {}) => ({ draws, parts });

test("a cell has the mean and the standard deviation, once every draw is there", () => {
  const column = { pick: "a", format: "percent", digits: 1 };
  const draws = [0.5, 0.6, 0.7].map((a) => [{ a, "a@3": a / 2, "ab@0": 1 }]);
  const { text, detail, sample: found } = read(column, draws);
  assert.deepEqual([text, detail, Object.keys(found.parts)], ["60.0%", "± 10.0%", ["a@3"]]);
  assert.equal(read(column, [...draws, [undefined]]).text, "…");
  assert.equal(read(column, [...draws, [{ error: "failed" }]]).text, "–");
  const fall = read({ ...column, format: "fall" }, [[{ a: 0.5 }, { a: 0.1 }]]);
  assert.deepEqual([fall.text, fall.detail], ["80.0%", "0.5 → 0.1"]);
});

test("only a lead that is steady over the draws and the parts is the best", () => {
  // The differences 1, 2 and 3 have a mean of 3.46 standard errors.
  const [low, high] = [sample([10, 50, 90]), sample([11, 52, 93])];
  assert.equal(clearlyBest([low, undefined, high], 1, 3.4), 2);
  assert.equal(clearlyBest([low, high], -1, 3.4), 0);
  assert.equal(clearlyBest([low, high], 1, 3.5), -1);
  assert.equal(
    clearlyBest(
      [low, high, high].map((one) => ({ ...one })),
      1,
      3.4,
    ),
    -1,
  );
  assert.equal(clearlyBest([low, high], 1, null), -1);
  const uneven = [sample(low.draws, { a: 50, b: 50 }), sample(high.draws, { a: 49, b: 55 })];
  assert.equal(clearlyBest(uneven, 1, 3.4), -1);
});
