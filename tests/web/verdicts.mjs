/* What the page must say of each reply. This shares no code with the page. */

/** @typedef {import("../../build/viewer/openapi.js").components["schemas"]} Schemas */

/** @param {Schemas["SweepResult"]} reply */
const ofLine = ({ clear }) => (clear ? "Clear" : "Blocked");

/** @param {Schemas["MoveResult"]} reply
 * @param {URLSearchParams} fields */
function ofMove({ position, contacts }, fields) {
  if (!position) return "No free place";
  if (contacts.length === 0) return "Moves freely";
  return `${fields.get("response")}s`.replace(/^./, (letter) => letter.toUpperCase());
}

/** @param {Schemas["PathResult"]} reply */
function ofPath({ status, pushed_out: pushedOut }) {
  const words = {
    direct: "Direct",
    found: "Path found",
    partial: "Partial path",
    unreachable: "Unreachable",
    budget: "Out of budget",
  }[status];
  return pushedOut && status !== "unreachable" ? `Pushed out, then ${words.toLowerCase()}` : words;
}

/** @param {Schemas["FovResult"]} reply */
const ofView = ({ tiles = [] }) =>
  `${tiles.length.toLocaleString("en")} ${tiles.length === 1 ? "tile" : "tiles"} in view`;

/** @param {{results: [Schemas["CrowdResult"]]}} reply */
function ofArmy({ results: [{ status }] }) {
  if (status.includes(0)) return "On the move";
  return status.includes(2) ? "No way" : "At rest";
}

/** @type {Record<string, (reply: any, fields: URLSearchParams) => string>} */
const VERDICTS = {
  sweep: ofLine,
  los: ofLine,
  move: ofMove,
  path: ofPath,
  fov: ofView,
  batch: ofArmy,
};

/** @param {URL} url
 * @param {unknown} reply */
export const verdictOf = (url, reply) =>
  VERDICTS[url.pathname.split("/").at(-1) ?? ""](reply, url.searchParams);
