/* Maps in a daemon: lost matches, old copies, and a network that fails. */
import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { after, before, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { connect } from "../../build/npm/lib/index.js";
import { Daemon } from "../web/daemon.mjs";
import { Dice } from "./random_requests.mjs";

const ACROSS = { from: [16, 16], to: [20, 16] };
const wall = (id, x = 18) => [{ op: "place", id, rect: [x, 15, 1, 3] }];
let daemon, client;

before(async () => {
  daemon = await Daemon.start();
  client = connect(daemon.url);
});
after(() => daemon.stop());

/** A server in front of the daemon. `meddle` may answer in its place, or drop the answer. */
async function withProxy(meddle, use) {
  const server = createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray());
    const forward = () =>
      fetch(daemon.url + request.url.slice(1), {
        method: request.method,
        headers: request.headers,
        body: body.length ? body : undefined,
      });
    if (await meddle(request, response, forward)) return;
    const reply = await forward();
    response
      .writeHead(reply.status, Object.fromEntries(reply.headers))
      .end(Buffer.from(await reply.arrayBuffer()));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  try {
    await use(`http://127.0.0.1:${server.address().port}`, server);
  } finally {
    server.closeAllConnections();
    server.close();
  }
}

test("it uploads, lists and deletes", async () => {
  const map = await client.upload("yard", Buffer.from("..#\n...\n"), { tile_size: [64, 32] });
  assert.deepEqual([(await map.describe()).tile_size, map.warnings], [[64, 32], []]);
  assert.equal((await client.list()).find(({ name }) => name === "yard").checksum, map.checksum);
  await client.delete("yard");
  await assert.rejects(map.describe(), { code: "no_such_map", status: 404 });
  await assert.rejects(client.upload("a/b", "..."), { code: "invalid_name" });
  await assert.rejects(client.map("demo").sweep({ from: [0, 0] }), {
    code: "missing_field",
    field: "to",
  });
});

test("it sends its token", async () => {
  const folder = mkdtempSync(`${tmpdir()}/gridsweep-`);
  writeFileSync(`${folder}/token`, "a-token");
  const guarded = await Daemon.start(["--token-file", `${folder}/token`]);
  try {
    assert.deepEqual(await connect(guarded.url, { token: "a-token" }).list(), []);
    await assert.rejects(connect(guarded.url).list(), { code: "unauthorized" });
  } finally {
    await guarded.stop();
    rmSync(folder, { recursive: true });
  }
});

test("a match outlives a restart, with any history of edits", async () => {
  const dice = new Dice(3);
  const match = await client.clone("riverlands", "long");
  for (let i = 0; i < 200; i++)
    await (i % 2 ? match.edit([dice.edit()]) : match.batch({ edits: [dice.edit(), dice.edit()] }));
  await match.batch({ dry_run: true, edits: wall("never") });
  await assert.rejects(match.edit([...wall("never"), { op: "none" }]), { field: "edits[1].op" });
  const before = await match.export();
  await daemon.stop();
  daemon = await Daemon.start(undefined, daemon.address);
  assert.deepEqual(await Promise.all([match.export(), match.export()]), [before, before]);
});

test("an old copy never answers", async () => {
  const match = await client.clone("riverlands", "stale");
  const { version } = await match.edit(wall("a"));
  await daemon.call("/stale?clone_of=riverlands", "PUT");
  await assert.rejects(match.los(ACROSS, { at_version: version - 5 }), { code: "version_gone" });
  assert.equal((await match.los(ACROSS)).hit.obstacle, "a");
  await daemon.call("/stale", "DELETE");
  assert.equal((await match.edit(wall("b", 17))).obstacle_count, 2);
});

test("a match is not rebuilt on another template", async () => {
  await client.upload("shifting", "....\n");
  const match = await client.clone("shifting", "orphan");
  await client.upload("shifting", ".#..\n");
  await client.delete("orphan");
  for (let i = 0; i < 2; i++) await assert.rejects(match.describe(), { code: "template_changed" });
  await match.delete();
  await assert.rejects(match.describe(), { code: "no_such_map" });
});

test("calls that are not awaited keep their order and their arrays", async () => {
  const match = await client.clone("riverlands", "busy");
  const { version } = await match.describe();
  const rays = new Float32Array(4);
  const calls = [];
  for (let i = 0; i < 40; i++) {
    rays.set([16, 16, 20, 16]);
    calls.push(
      match.batch({ edits: wall(`w${i}`), queries: [{ op: "rays", rays }] }),
      match.describe(),
    );
    rays.fill(16);
  }
  (await Promise.all(calls)).forEach((reply, i) => {
    if (i % 2) assert(reply.obstacle_count > i >> 1);
    else assert.deepEqual([reply.version, [...reply.results[0].clear]], [version + 1 + i / 2, [1]]);
  });
  assert.equal((await match.describe({ at_version: version + 39 })).obstacle_count, 39);
});

test("an edit whose answer is lost is made once", () => {
  let drops = 1;
  const dropAnswer = async (request, response, forward) =>
    request.method === "PATCH" && drops-- > 0 && (await forward()) && response.destroy();
  return withProxy(dropAnswer, async (url) => {
    const match = await connect(url).clone("riverlands", "unsure");
    assert.equal((await match.edit(wall("a"))).obstacle_count, 1);
    await daemon.call("/unsure", "DELETE");
    assert.equal((await match.los(ACROSS)).hit.obstacle, "a");
  });
});

test("a read that its match's deletion overtakes does not bring it back", () => {
  let arrive, release;
  const arrived = new Promise((resolve) => (arrive = resolve));
  const released = new Promise((resolve) => (release = resolve));
  const holdReads = async (request) => {
    if (request.method !== "GET") return;
    arrive();
    await released;
  };
  return withProxy(holdReads, async (url) => {
    const match = await connect(url).clone("riverlands", "over");
    const late = match.describe();
    await arrived;
    await match.delete();
    release();
    await assert.rejects(late, { code: "no_such_map" });
    await assert.rejects(client.map("over").describe(), { code: "no_such_map" });
  });
});

test("a match is rebuilt from more tiles than one request holds", async () => {
  const match = await client.clone("riverlands", "dug");
  // Each tile counts once for each different cost.
  const cost = { ground: 2, sight: 3 };
  for (let x = 0; x < 2; x++)
    await match.edit([{ op: "fill", tiles: Array(270000).fill([x, 0]), cost }]);
  await daemon.call("/dug", "DELETE");
  assert.equal((await match.describe()).checksum, match.checksum);
});

test("a rebuilt match has all that min_version asks for", async () => {
  const match = await client.clone("riverlands", "patient");
  let version;
  for (let x = 10; x < 19; x++) ({ version } = await match.edit(wall("a", x)));
  await daemon.stop();
  daemon = await Daemon.start(undefined, daemon.address);
  assert.equal((await match.los(ACROSS, { min_version: version })).hit.obstacle, "a");
});

test("a timeout may be infinite", () =>
  withProxy(
    () => setTimeout(20),
    async (url) => assert((await connect(url, { timeout: Infinity }).list()).length > 0),
  ));

test("it waits for Retry-After, and keeps its connection", () => {
  const times = [];
  const refuseOnce = (_, response) =>
    times.push(performance.now()) === 1 &&
    response.writeHead(503, { "Retry-After": "1" }).end("busy");
  return withProxy(refuseOnce, async (url, server) => {
    let connections = 0;
    server.on("connection", () => connections++);
    const map = connect(url).map("demo");
    for (let i = 0; i < 20; i++) await map.describe();
    assert(times[1] - times[0] >= 990);
    assert(connections <= 2, `${connections} connections`);
  });
});

test("it gives up", async () => {
  let asked = 0;
  await withProxy(
    (_, response) => ++asked && response.writeHead(502).end("no"),
    (url) =>
      assert.rejects(connect(url, { retries: 2 }).list(), { code: "bad_gateway", status: 502 }),
  );
  assert.equal(asked, 3);
  let closed;
  await withProxy(
    () => true,
    async (url) => {
      await assert.rejects(connect(url, { timeout: 100 }).list(), { code: "timeout" });
      await assert.rejects(
        connect(url)
          .map("m")
          .describe({ signal: AbortSignal.timeout(50) }),
        { name: "TimeoutError" },
      );
      closed = url;
    },
  );
  await assert.rejects(connect(closed, { retries: 1 }).list(), { code: "no_connection" });
});
