/* Maps in process: documents, memory and limits. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { deflateSync } from "node:zlib";
import { GridsweepError, load } from "../../build/npm/lib/index.js";
import { wasm } from "../../build/npm/lib/wasm.js";
import { Dice, outcomesOf } from "./random_requests.mjs";

const packed = (array) => deflateSync(array).toString("base64");
const ACROSS = { from: [0.5, 0.5], to: [2.5, 0.5] };
const WALL = [{ op: "place", id: "wall", rect: [1, 0, 1, 1] }];

test("a document may be an object, text, bytes or packed", async () => {
  const plain = { rows: ["#~."], heights: [[0, 1.5, -2]], costs: { ground: [[1, 2, 255]] } };
  const tight = {
    width: 3,
    height: 1,
    tiles: packed(new Uint16Array([3, 1, 0])),
    heights: packed(new Int32Array([0, 98304, -131072])),
    costs: { ground: packed(new Uint8Array([1, 2, 255])) },
  };
  const { checksum } = await load(plain);
  for (const form of [tight, JSON.stringify(plain), Buffer.from(JSON.stringify(tight))])
    assert.equal((await load(form)).checksum, checksum);
  assert.equal(typeof tight.heights, "string");
});

test("an export that must be packed loads again", async () => {
  const layers = ["a", "b", "c", "d", "e", "f", "g"];
  const map = await load({
    width: 300,
    height: 200,
    layers,
    tiles: packed(Uint16Array.from({ length: 60000 }, (_, i) => i % 128)),
  });
  assert.equal(typeof map.export().tiles, "string");
  assert.equal((await load(map.export())).checksum, map.checksum);
});

test("a bad document names its fault", async () => {
  const faults = [
    [{ rows: ["..", "."] }, { code: "unreadable_map", detail: /row 2 has 1 tiles/ }],
    [
      { rows: ["."], colour: 1 },
      { code: "unreadable_map", field: "colour" },
    ],
    [
      { rows: ["."], heights: "AAAA" },
      { code: "unreadable_map", field: "heights" },
    ],
    [
      { rows: ["."], heights: packed(new Int32Array(2)) },
      { code: "unreadable_map", field: "heights" },
    ],
    [{ rows: [".\0"] }, { code: "unreadable_map" }],
    ["<map/>", { code: "unreadable_map", detail: /not JSON/ }],
    [undefined, { code: "unreadable_map" }],
    [{ width: 16384, height: 16384, tiles: packed(new Uint16Array(1)) }, { code: "map_too_large" }],
  ];
  for (const [document, problem] of faults)
    await assert.rejects(load(document), { name: "GridsweepError", ...problem });
});

test("a bad request throws its problem, and changes nothing", async () => {
  const map = await load(["..."]);
  const circular = { ...ACROSS };
  circular.ignore = [circular];
  assert.throws(() => map.sweep({ ...ACROSS, radius: -1 }), {
    code: "invalid_field",
    field: "radius",
    status: 400,
  });
  assert.throws(() => map.moves({ from: new Float32Array(3), to: [0, 0] }), { field: "from" });
  assert.throws(() => map.edit([...WALL, { op: "place", id: "b", rect: [9, 9, 1, 1] }]), {
    field: "edits[1].rect",
  });
  for (const fields of [
    undefined,
    7,
    circular,
    { ...ACROSS, radius: 1n },
    { ...ACROSS, layer: "ground\0" },
  ])
    assert.throws(() => map.sweep(fields), GridsweepError);
  assert.deepEqual(map.sweep(ACROSS), { version: 1, clear: true });
});

test("a clone is apart from its template, and outlives it", async () => {
  const template = await load(["..."]);
  const clone = template.clone();
  clone.edit(WALL);
  assert.equal(template.los(ACROSS).clear, true);
  template[Symbol.dispose]();
  template.free();
  assert.throws(() => template.los(ACROSS), { code: "no_such_map" });
  assert.equal(clone.los(ACROSS).hit.obstacle, "wall");
});

test("a long loop of edits and queries holds its memory flat", async () => {
  const dice = new Dice(7);
  const template = await load(dice.map());
  const sizes = [];
  for (let round = 0; round < 60; round++) {
    const match = template.clone();
    await outcomesOf(
      match,
      dice.many(200, () => dice.call()),
    );
    match.free();
    (await load(template.export())).free();
    sizes.push(wasm.memory.buffer.byteLength);
  }
  assert(sizes[59] <= sizes[19] * 1.1, sizes.join(" "));
});

test("a map that the memory does not hold is an error, and the others go on", async () => {
  const small = await load(["..."]);
  const large = { width: 2048, height: 2048, tiles: packed(new Uint16Array(2048 * 2048)) };
  const hoard = [];
  for (let block; (block = wasm.allocate(4 << 20));) hoard.push(block);
  await assert.rejects(load(large), { code: "out_of_memory" });
  hoard.splice(0, 4).forEach(wasm.release);
  await assert.rejects(load(large), { code: "out_of_memory" });
  assert.equal(small.los(ACROSS).clear, true);
  hoard.forEach(wasm.release);
  assert.equal((await load(large)).describe().width, 2048);
});
