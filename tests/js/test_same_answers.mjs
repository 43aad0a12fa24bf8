/* The daemon, Node and Chromium answer alike. */
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { after, before, test } from "node:test";
import { connect, load } from "../../build/npm/lib/index.js";
import { QUERY_NAMES } from "../../build/npm/lib/queries.js";
import { launchBrowser } from "../web/browser.mjs";
import { Daemon } from "../web/daemon.mjs";
import { Dice, outcomesOf } from "./random_requests.mjs";

const [SEEDS, CALLS] = [6, 300];
let daemon, browser, page;

/** Serves the package as it is, with no bundler. */
const files = createServer(async ({ url }, response) => {
  const isFile = /^\/[a-z]+\.(js|wasm)$/.test(url);
  response.setHeader(
    "Content-Type",
    url.endsWith(".js") ? "text/javascript" : isFile ? "application/wasm" : "text/html",
  );
  response.end(isFile ? await readFile(`build/npm/lib${url}`) : "<!doctype html>");
});

before(async () => {
  await once(files.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${files.address().port}`;
  [daemon, browser] = await Promise.all([Daemon.start(["--cors-origin", origin]), launchBrowser()]);
  page = await browser.newPage();
  await page.goto(origin);
});

after(async () => {
  await browser?.close();
  await daemon?.stop();
  files.close();
});

function inChromium(open, calls) {
  const sent = JSON.stringify(calls);
  return page.evaluate(
    `(async () => { const gridsweep = await import("/index.js"); return (${outcomesOf})(await ${open}, ${sent}); })()`,
  );
}

const answered = new Map(QUERY_NAMES.map((name) => [name, 0]));

for (let seed = 1; seed <= SEEDS; seed++) {
  test(`seed ${seed}`, async () => {
    const dice = new Dice(seed * 2654435761);
    const [document, calls] = [dice.map(), dice.many(CALLS, () => dice.call())];
    const client = connect(daemon.url);
    await client.upload("template", document);
    const expected = await outcomesOf(await client.clone("template", "match"), calls);
    const others = {
      Node: await outcomesOf(await load(document), calls),
      Chromium: await inChromium(`gridsweep.load(${JSON.stringify(document)})`, calls),
      ...(seed === 1 && {
        "Chromium's client": await inChromium(
          `gridsweep.connect("${daemon.url}").clone("template", "page")`,
          calls,
        ),
      }),
    };
    for (const [place, outcomes] of Object.entries(others))
      expected.forEach((outcome, i) =>
        assert.equal(
          outcomes[i],
          outcome,
          `${place}, ${JSON.stringify(calls[i])}:\n${outcomes[i]}\n${outcome}`,
        ),
      );
    calls.forEach(
      ([method], i) =>
        expected[i].startsWith("{") && answered.set(method, (answered.get(method) ?? 0) + 1),
    );
  });
}

test("every kind of request was answered often", () => {
  for (const [method, count] of answered)
    assert(count >= 15, `${method} was answered ${count} times`);
});

test("a reply's typed arrays are those that the types declare", async () => {
  const { schemas } = JSON.parse(await readFile("build/wasm/schemas.json", "utf8"));
  const samples = JSON.parse(await readFile("tests/samples.json", "utf8"));
  const map = await load(samples.map);
  for (const { op, ...fields } of samples.queries) {
    const { properties } = schemas[`${op[0].toUpperCase()}${op.slice(1)}Result`];
    for (const [name, value] of Object.entries(map[op](fields))) {
      const declared = properties[name].contentEncoding ? "Uint8Array" : properties[name].$comment;
      assert.equal(
        ArrayBuffer.isView(value) ? value.constructor.name : undefined,
        declared,
        `${name} of ${op}`,
      );
    }
  }
});
