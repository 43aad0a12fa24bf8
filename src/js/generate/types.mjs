// node types.mjs SCHEMAS FOLDER: writes queries.js and queries.d.ts from the daemon's own tables.
import { readFileSync, writeFileSync } from "node:fs";
import process from "node:process";

/** @typedef {Record<string, any>} Schema */

const [source, folder] = process.argv.slice(2);
/** @type {Record<string, Schema>} */
const schemas = JSON.parse(readFileSync(source, "utf8")).schemas;

/** @param {Schema} schema */
const holdsNumbers = (schema) => /^(number|integer)$/.test(schema.type);

/** @param {Schema} schema @returns {boolean} */
function isMadeOfNumbers(schema) {
  if (schema.anyOf) return schema.anyOf.some(isMadeOfNumbers);
  return (
    holdsNumbers(schema) ||
    (schema.type === "array" && holdsNumbers(schema.items.anyOf?.[0] ?? schema.items))
  );
}

/** @param {Schema} schema @param {boolean} isInput */
function arrayType(schema, isInput) {
  if (schema.$comment) return schema.$comment;
  const item = typeOf(schema.items, isInput);
  const isTuple = schema.minItems > 0 && schema.minItems === schema.maxItems;
  if (!isInput)
    return isTuple ? `[${Array(schema.minItems).fill(item).join(", ")}]` : `(${item})[]`;
  // Columns have a limit, and `rays` is the one list of tuples that may be objects too.
  const mayBeTyped = schema.maxItems
    ? isMadeOfNumbers(schema.items)
    : schema.items.anyOf?.[0].minItems;
  return `readonly (${item})[]${mayBeTyped ? " | Numbers" : ""}`;
}

/** @param {Schema} schema @param {boolean} isInput */
function objectType(schema, isInput) {
  if (!schema.properties) return `Record<string, ${typeOf(schema.additionalProperties, isInput)}>`;
  const members = Object.entries(schema.properties).map(([name, part]) => {
    const help = part.description ? `  /** ${part.description} */\n` : "";
    return `${help}  ${name}${schema.required?.includes(name) ? "" : "?"}: ${typeOf(part, isInput)};\n`;
  });
  const choices = (schema.allOf ?? []).map((/** @type {Schema} */ choice) => {
    const needs = (choice.oneOf ?? choice.anyOf).map(
      (/** @type {Schema} */ { required }) =>
        `{ ${required.map((/** @type {string} */ name) => `${name}: {}`).join("; ")} }`,
    );
    return ` & (${needs.join(" | ")})`;
  });
  return `{\n${members.join("")}}${choices.join("")}`;
}

/** @param {Schema} schema @param {boolean} isInput @returns {string} */
function typeOf(schema, isInput) {
  if (schema.$ref) return schema.$ref.split("/").pop();
  if (schema.const) return JSON.stringify(schema.const);
  if (schema.enum)
    return schema.enum.map((/** @type {string} */ text) => JSON.stringify(text)).join(" | ");
  const choices = schema.oneOf ?? schema.anyOf;
  if (choices && !schema.type)
    return choices.map((/** @type {Schema} */ choice) => typeOf(choice, isInput)).join(" | ");
  if (schema.type === "array") return arrayType(schema, isInput);
  if (schema.type === "object") return objectType(schema, isInput);
  if (schema.contentEncoding) return "Uint8Array";
  return holdsNumbers(schema) ? "number" : schema.type;
}

/** @type {string[]} */
const titles = schemas.Query.oneOf.map((/** @type {Schema} */ query) =>
  typeOf(query, true).replace(/Query$/, ""),
);
const isReply = /(Result|^Hit|^Map|^Obstacle|^Problem|^Failure)$/;
const types = Object.entries(schemas).map(([name, schema]) => {
  // JavaScript has a Map of its own.
  return `export type ${name === "Map" ? "Description" : name} = ${typeOf(schema, !isReply.test(name))};\n`;
});

writeFileSync(
  `${folder}/queries.js`,
  `export const QUERY_NAMES = ${JSON.stringify(titles.map((title) => title.toLowerCase()))};\n`,
);
writeFileSync(
  `${folder}/queries.d.ts`,
  `// Generated from the daemon's tables of fields.
export const QUERY_NAMES: readonly (keyof Queries)[];

/** A typed array. Points are flat in it: x, y, x, y. */
export type Numbers = Float64Array | Float32Array | Int32Array | Int16Array | Int8Array | Uint32Array | Uint16Array | Uint8Array;

export interface Queries {
${titles.map((title) => `  ${title.toLowerCase()}: { fields: ${title}Fields; result: ${title}Result };\n`).join("")}}

${types.join("\n")}`,
);
