import assert from "node:assert/strict";
import { test } from "node:test";
import { assertClose } from "./support.js";
import { presentedLine, presentedRooms } from "../../assets/viewer/presenting.js";

globalThis.getComputedStyle = () => ({ fontSize: "10px" });

function viewerWith(width, height, charts) {
  const style = { getPropertyValue: () => `${height}px`, setProperty() {} };
  const root = { style, clientWidth: width, dataset: {}, matches: () => true, closest: () => null };
  return { root, scene: { charts: Array(charts) }, frame: { caption: "" } };
}

test("charts take a share of the width, or a strip below, unless a grid needs the screen", () => {
  const sizes = (isGrid) =>
    presentedRooms(viewerWith(1000, 600, 2), isGrid).map(({ width, height }) => [width, height]);
  assertClose(sizes(false), [
    [700, 600],
    [1000, 470],
  ]);
  assertClose(sizes(true), [[1000, 600]]);
});

test("charts go where they leave the larger maps", () => {
  const [one, four] = [1, 4].map((maps) => presentedLine(viewerWith(1000, 600, 2), maps));
  assert.deepEqual([one.place, four.place], ["beside", "below"]);
  assertClose([one.size, four.size], [600 - 36 - 16, 250 - 64]);
});

test("small maps give up their axes", () => {
  const { isBare, size } = presentedLine(viewerWith(600, 600, 0), 4);
  assert.equal(isBare, true);
  assertClose(size, 150 - 34);
});
