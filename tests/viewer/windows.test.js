import assert from "node:assert/strict";
import { test } from "node:test";
import { centered, isWithin, pinchOf, stepped } from "../../assets/viewer/windows.js";
import { assertClose } from "./support.js";

const WHOLE = [0, 10, 100, 300];

test("a step is a share of the window along its axis, and ends at the whole map's edge", () => {
  assertClose(stepped([5, 200], [0, 1], 0.1, WHOLE, WHOLE), [5, 220]);
  assertClose(stepped([0.5, 200], [-1, 0], 0.1, WHOLE, WHOLE), [0, 200]);
  assertClose(stepped([4, 200], [1, 0], 0.5, [2, 4, 180, 220], WHOLE), [5, 200]);
});

test("a window that juts out of the map can be probed to its own edge", () => {
  assertClose(stepped([-1.5, 200], [-1, 0], 0.5, [-2, 2, 160, 240], WHOLE), [-2, 200]);
});

test("a window keeps its shape around a new center", () => {
  assertClose(centered(WHOLE, [1, 0], 0.5), [-1.5, 3.5, -50, 50]);
  assert.ok(isWithin(WHOLE, [10, 100]) && !isWithin(WHOLE, [5, 99]) && !isWithin(WHOLE, []));
});

test("a pinch keeps what was under each finger under it", () => {
  const fingers = (x, y, gap) => [0, 1].map((i) => [x + i * gap, y + 2 * i * gap]);
  const [before, after] = [fingers(10, 20, 5), fingers(4, 50, 15)];
  const { scale, shift } = pinchOf(before, after);
  const moved = before.map((finger) => finger.map((pixel, i) => scale * pixel + shift[i]));
  assertClose(moved, after);
});
