import assert from "node:assert/strict";
import { test } from "node:test";

import { formatNumber, whenChanged } from "../../assets/viewer/dom.js";

test("numbers have three digits, a true minus, and an exponent only where they need one", () => {
  const texts = [0, 0.5, -1234.5, 0.00012345, 0.000012, 2.5e7].map((value) => formatNumber(value));
  assert.deepEqual(texts, ["0", "0.5", "−1230", "0.000123", "1.2e−5", "2.5e+7"]);
});

test("an action runs for new values only, and again after it has failed", () => {
  const seen = [];
  const run = whenChanged(({ n }) => {
    if (seen.push(n) === 2) throw new RangeError();
  });
  for (const n of [1, 1]) run({ n });
  assert.throws(() => run({ n: 2 }), RangeError);
  for (const n of [2, 2]) run({ n });
  assert.deepEqual(seen, [1, 2, 2]);
});
