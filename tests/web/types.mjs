/* types.mjs FILE: writes the API's types, against which the viewer is checked. */
import { mkdir, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import openapiTS, { astToString } from "openapi-typescript";
import ts from "typescript";
import { Daemon } from "./daemon.mjs";

/** A list of so many numbers, such as a point, becomes a tuple. The generator's own option for
 * that takes a list of points for one point.
 * @param {any} schema */
function transform({ items, minItems, maxItems }) {
  if (!minItems || minItems !== maxItems || !["number", "integer"].includes(items?.type))
    return undefined;
  const number = ts.factory.createKeywordTypeNode(ts.SyntaxKind.NumberKeyword);
  return ts.factory.createParenthesizedType(
    ts.factory.createTupleTypeNode(Array(minItems).fill(number)),
  );
}

const daemon = await Daemon.start([]);
try {
  const document = await (await fetch(`${daemon.url}openapi.json`)).json();
  const types = await openapiTS(document, { transform });
  await mkdir(dirname(process.argv[2]), { recursive: true });
  await writeFile(process.argv[2], astToString(types));
} finally {
  await daemon.stop();
}
