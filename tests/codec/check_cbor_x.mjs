// node check_cbor_x.mjs URL: with npm's cbor-x, every sample gets in CBOR the answer it gets in JSON.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { decode, encode } from "cbor-x";

const map = `${process.argv[2]}/v1/maps/cbor-x`;
const samples = JSON.parse(await readFile(new URL("../samples.json", import.meta.url), "utf8"));

async function send(method, url, body, type) {
  const reply = await fetch(url, { method, body, headers: { "Content-Type": type, Accept: type } });
  const bytes = Buffer.from(await reply.arrayBuffer());
  assert(reply.ok, `${url}: ${bytes}`);
  return bytes;
}

/** Lists of numbers as the narrowest typed arrays that hold them. */
function packed(fields) {
  const result = { ...fields, absent: undefined };
  for (const [name, value] of Object.entries(fields)) {
    const numbers = Array.isArray(value) && name !== "points" ? value.flat() : [null];
    const isOnePair = /^(from|to|at|box)/.test(name) && typeof value[0] === "number";
    if (isOnePair || !numbers.every((number) => typeof number === "number")) continue;
    result[name] = [Uint8Array, Int16Array, Int32Array, Float32Array, Float64Array]
      .map((Type) => Type.from(numbers))
      .find((array) => array.every((number, i) => number === numbers[i]));
  }
  return result;
}

function column(numbers, like, name) {
  if (name === "clear") return numbers.map((verdict) => [true, false, null][verdict]);
  if (typeof like[0] === "boolean") return numbers.map(Boolean);
  if (numbers.length === like.length) return numbers.map((n) => (Number.isFinite(n) ? n : null));
  return like.map((_, i) =>
    Number.isNaN(numbers[2 * i]) ? null : numbers.slice(2 * i, 2 * i + 2),
  );
}

function asJson(value, like, name) {
  if (Buffer.isBuffer(value)) return value.toString("base64");
  if (ArrayBuffer.isView(value)) return column([...value], like, name);
  if (Array.isArray(value)) return value.map((item, i) => asJson(item, like[i]));
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(
    Object.entries(value).map(([k, part]) => [k, asJson(part, like[k], k)]),
  );
}

async function compare(url, fields, typed) {
  const expected = JSON.parse(await send("POST", url, JSON.stringify(fields), "application/json"));
  for (const form of [fields, typed]) {
    const reply = decode(await send("POST", url, encode(form), "application/cbor"));
    assert.deepEqual(asJson(reply, expected), expected);
  }
}

await send("PUT", map, JSON.stringify(samples.map), "application/json");
for (const { op, ...fields } of samples.queries) {
  const url = op === "intersect" ? `${process.argv[2]}/v1/intersect` : `${map}/${op}`;
  await compare(url, fields, packed(fields));
}
await compare(
  `${map}/batch`,
  { queries: samples.queries },
  { queries: samples.queries.map(packed) },
);
console.log(`cbor-x gets the answers of JSON for ${samples.queries.length} samples.`);
