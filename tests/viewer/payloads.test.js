import assert from "node:assert/strict";
import { test } from "node:test";
import { deflateSync } from "node:zlib";

import { Payloads } from "../../assets/viewer/payloads.js";

const deflated = (...bytes) => deflateSync(Uint8Array.from(bytes)).toString("base64");

async function unpacked(item) {
  const payloads = new Payloads();
  await payloads.add({ key: { nested: [item] } });
  return [...payloads.at("key").nested[0]];
}

test("values are the upper bytes of floats, a plane at a time", async () => {
  // 1 is 3f800000, and −2.5 is c0200000.
  const data = deflated(0, 0, 0x80, 0x20, 0x3f, 0xc0);
  assert.deepEqual(await unpacked({ packed: "values", data }), [1, -2.5]);
});

test("positions are sums of differences, which wrap around at a break", async () => {
  // The steps are (256, 0), a break, and (512, 128).
  const data = deflated(0, 0, 0xff, 0xff, 1, 0x81, 1, 0, 0xfe, 0xff, 2, 0);
  const item = { packed: "positions", data, extent: [0, 4, 10, 18], steps: 512 };
  assert.deepEqual(await unpacked(item), [2, 10, Number.NaN, Number.NaN, 4, 12]);
});

test("the wanted payloads stay, and the latest of the others", async () => {
  const payloads = new Payloads();
  await payloads.add({ a: { n: 1 }, b: { n: 2 }, c: { n: 3 }, d: { n: 4 } });
  payloads.keep(["a"], 1);
  assert.deepEqual(payloads.keys(), ["a", "d"]);
  assert.deepEqual(payloads.at(["a", "d"], 1), { n: 4 });
});
