import assert from "node:assert/strict";
import { test } from "node:test";
import { assertClose } from "./support.js";
import { axisTitle, logTicksOf, ticksOf } from "../../assets/viewer/ticks.js";

for (const [low, high, labels] of [
  [0, 1, "0 0.2 0.4 0.6 0.8 1"],
  [-9, 8.5, "−5 0 5"],
  [0, 35, "0 10 20 30"],
  [0.9e-7, 4.1e-7, "1e−7 2e−7 3e−7 4e−7"],
  [0, 4.5e6, "0 1e6 2e6 3e6 4e6"],
]) {
  test(`ticks from ${low} to ${high} are round`, () => {
    assert.equal(ticksOf(low, high).labels.join(" "), labels);
  });
}

test("a narrow range far from zero is counted from a round number, which the title names", () => {
  const ticks = ticksOf(1e9 - 2.5, 1e9 + 2.5);
  assert.deepEqual(ticks.labels, ["−2", "−1", "0", "1", "2"]);
  assertClose(ticks.values, [999999998, 999999999, 1e9, 1000000001, 1000000002]);
  assert.equal(axisTitle("mass", "x", ticks), "mass − 1000000000");
  assert.equal(axisTitle("", "y", { origin: -2.3 }), "y + 2.3");
  assert.equal(axisTitle("mass", "x", { origin: 0 }), "mass");
});

test("ticks thin out until they fit, but two remain", () => {
  assert.deepEqual(ticksOf(0, 10, (_, share) => share > 0.3).values, [0, 4, 8]);
  assert.deepEqual(ticksOf(0, 10, () => false).values, [0, 10]);
});

test("a logarithmic axis gets finer ticks only where it lacks two powers of ten", () => {
  assert.deepEqual(logTicksOf([0.21, null, 0, 0.29]).ticktext, ["0.22", "0.24", "0.26", "0.28"]);
  assert.deepEqual(logTicksOf([0.04, 0.3]).ticktext, ["0.05", "0.1", "0.2"]);
  assert.deepEqual(logTicksOf([0.009, 0.2]), { dtick: 1 });
  assert.deepEqual(logTicksOf([0.3]), { dtick: 1 });
});
