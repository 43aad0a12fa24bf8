/* Seeded maps and requests of every kind, made from the schemas and the samples. */
import { readFileSync } from "node:fs";

const { schemas } = JSON.parse(readFileSync("build/wasm/schemas.json", "utf8"));
const samples = JSON.parse(readFileSync("tests/samples.json", "utf8"));
const [WIDTH, HEIGHT] = [70, 40];
const IDS = ["hut", "gate", "wall"];

export class Dice {
  constructor(seed) {
    this.state = seed;
    this.tile = this.pick([
      [1, 1],
      [64, 32],
      [0.3, 0.2],
    ]);
    this.origin = this.pick([
      [0, 0],
      [-1.5, 0.25],
    ]);
  }

  unit() {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
    return this.state / 2 ** 32;
  }

  below = (count) => Math.floor(this.unit() * count);

  pick(items) {
    return items[Math.floor(this.unit() * items.length)];
  }

  many = (count, make) => Array.from({ length: count }, make);
  tileIndex = () => [this.below(WIDTH), this.below(HEIGHT)];
  rect = () => [
    this.below(WIDTH - 4),
    this.below(HEIGHT - 4),
    1 + this.below(4),
    1 + this.below(4),
  ];
  point = () =>
    this.tileIndex().map(
      (at, axis) => this.origin[axis] + (at + this.pick([0, 0.5, this.unit()])) * this.tile[axis],
    );

  map() {
    const grid = (make) => this.many(HEIGHT, () => this.many(WIDTH, make));
    return {
      tile_size: this.tile,
      origin: this.origin,
      outside: this.pick(["open", "blocked"]),
      rows: grid(() => (this.unit() < 0.08 ? this.pick("#~") : ".")).map((row) => row.join("")),
      heights: grid(() => (this.unit() < 0.1 ? this.unit() * 3 : 0)),
      ...(this.unit() < 0.5 && { costs: { ground: grid(() => this.pick([1, 1, 1, 6])) } }),
      obstacles: IDS.map((id) => ({ id, rect: this.rect(), open_to: id === "gate" ? [0, 1] : [] })),
    };
  }

  edit() {
    return this.pick([
      { op: "place", id: this.pick(IDS), rect: this.rect(), open_to: [this.below(3)] },
      { op: "place", id: `extra-${this.below(9)}`, rect: this.rect(), blocks: ["sight"] },
      { op: "remove", id: `extra-${this.below(9)}` },
      { op: "fill", rect: this.rect(), blocks: this.pick([[], ["ground"]]), height: this.below(2) },
      { op: "fill", tiles: [this.tileIndex()], cost: { ground: 1 + this.below(9) } },
    ]);
  }

  /** The sample's value with other places and sizes. */
  vary(name, value, count) {
    const [isList, size] = [Array.isArray(value), Math.min(...this.tile)];
    if (name === "rays") return this.many(count, () => [...this.point(), ...this.point()]);
    if (/^(from|to|at|points)(_tile)?$/.test(name)) {
      const make = name.endsWith("_tile") ? this.tileIndex : this.point;
      return typeof value[0] === "number" ? make() : this.many(count, make);
    }
    if (name.endsWith("rect") && Number.isInteger(value[0])) return this.rect();
    if (isList && /^(viewers|goals|orders|box|segment|other|ignore)$/.test(name))
      return value.map((item) => this.vary(name, item, count));
    if (isList) return this.many(count, () => this.vary(name, this.pick(value), count));
    if (value && typeof value === "object") return this.varyAll(value, count);
    if (/^(radius|box)$/.test(name)) return size * this.pick([0.3, 0.5, 0.7, 1.2]);
    return /range|max_distance|max_cost/.test(name) ? size * 15 * this.unit() : value;
  }

  varyAll(fields, count) {
    return Object.fromEntries(
      Object.entries(fields).map(([name, value]) => [name, this.vary(name, value, count)]),
    );
  }

  /** A varied sample, and some of the fields that it leaves out. */
  query() {
    const query = this.varyAll(this.pick(samples.queries), 2 + this.below(20));
    const { properties } = schemas[`${query.op[0].toUpperCase()}${query.op.slice(1)}Fields`];
    const extras = {
      team: this.below(3),
      ignore: [this.pick(IDS)],
      layer: this.pick(["ground", "sight"]),
      goal_range: this.tile[0] * 2,
    };
    for (const [name, schema] of Object.entries(properties)) {
      const extra = schema.enum
        ? this.pick(schema.enum)
        : schema.type === "boolean"
          ? this.unit() < 0.7
          : extras[name];
      if (!(name in query) && extra !== undefined && this.unit() < 0.2) query[name] = extra;
    }
    return query;
  }

  /** Each is [method, argument]. */
  call() {
    const { op, ...fields } = this.query();
    const luck = this.unit();
    if (luck < 0.05) return ["edit", this.many(1 + this.below(3), () => this.edit())];
    if (luck < 0.1)
      return [
        "batch",
        { edits: [this.edit()], dry_run: luck < 0.07, queries: this.many(4, () => this.query()) },
      ];
    return [op, fields];
  }
}

/** Makes the calls, and gives each outcome as text. It runs in a page too, so it stands alone. */
export async function outcomesOf(map, calls) {
  const outcomes = [];
  const differs = /^(version|name|durable)$/;
  const typed = (value) =>
    ArrayBuffer.isView(value) ? `${value.constructor.name} ${value}` : value;
  for (const [method, argument] of [...calls, ["describe"], ["export"]]) {
    try {
      outcomes.push(
        JSON.stringify(await map[method](argument), (name, value) =>
          differs.test(name) ? undefined : typed(value),
        ),
      );
    } catch ({ code, field, detail, stack }) {
      outcomes.push(code ? `refused: ${code} ${field} ${detail}` : stack);
    }
  }
  return outcomes;
}
