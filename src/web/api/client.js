/* Calls the daemon. Paths are relative to the page, so that a proxy may serve it under a prefix. */

/** @typedef {Record<string, string | number | boolean | number[] | null | undefined>} Fields */

const PATIENCE_MILLISECONDS = 30000;

let token = "";

export class ApiError extends Error {
  /**
   * @param {number} status 0 if no reply came.
   * @param {string} code
   * @param {string} message
   * @param {{field?: string, choices?: string[]}} [about]
   */
  constructor(status, code, message, { field = "", choices = [] } = {}) {
    super(message);
    this.status = status;
    this.code = code;
    this.field = field;
    this.choices = choices;
  }

  /** Whether the same request might succeed later. */
  get mayPass() {
    return [0, 408, 429, 500, 502, 503, 504].includes(this.status);
  }
}

/** @param {Partial<import("./types.js").Problem> & {status: number}} problem */
export function errorOf(problem) {
  const { status, code, line, column, detail = `HTTP ${status}` } = problem;
  const named = !line || String(detail).includes(`line ${line}`);
  const place = named ? "" : ` (line ${line}${column ? `, column ${column}` : ""})`;
  return new ApiError(status, String(code), detail + place, problem);
}

/** @param {string} base64 */
export const bytesOf = (base64) => Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));

/** Passes on anything but a failed call, which would be a fault in the viewer.
 * @param {unknown} error */
export function asApiError(error) {
  if (error instanceof ApiError) return error;
  throw error;
}

/** @param {string} value */
export function useToken(value) {
  token = value;
}

export const hasToken = () => token !== "";

/** @returns {Record<string, string>} */
const authorization = () => (token ? { Authorization: `Bearer ${token}` } : {});

const noReply = () => new ApiError(0, "no_reply", "The daemon does not answer.");

/** Leaves out fields that are false, empty or absent.
 * @param {string} path
 * @param {Fields} fields */
function withFields(path, fields) {
  const pairs = Object.entries(fields)
    .filter(([, value]) => value !== undefined && value !== null && value !== false && value !== "")
    .map(([name, value]) => [name, String(value)]);
  const text = new URLSearchParams(pairs).toString().replaceAll("%2C", ",");
  return text ? `${path}?${text}` : path;
}

/**
 * @param {string} map
 * @param {string} [route]
 * @param {Fields} [fields]
 */
export function mapPath(map, route = "", fields = {}) {
  return withFields(`v1/maps/${encodeURIComponent(map)}${route && "/"}${route}`, fields);
}

/** @param {string} path */
export const urlOf = (path) => new URL(path, location.href).href;

/** The body of a good reply; throws for any other.
 * @param {number} status
 * @param {string} text */
function readReply(status, text) {
  let body;
  try {
    body = status === 204 ? {} : JSON.parse(text);
  } catch {
    throw new ApiError(status, "not_json", `The reply was HTTP ${status}, and not the API's.`);
  }
  if (status < 300) return body;
  throw errorOf({ ...body, status });
}

/** The browser's own record leaves out the time that the page spent drawing meanwhile.
 * @param {string} url
 * @param {number} started */
function roundTrip(url, started) {
  const entry = performance.getEntriesByName(url).at(-1);
  const recorded = entry instanceof PerformanceResourceTiming && entry.startTime >= started;
  return recorded ? entry.responseEnd - entry.requestStart : performance.now() - started;
}
performance.addEventListener("resourcetimingbufferfull", () => performance.clearResourceTimings());

/**
 * @template [Body=any]
 * @param {string} path
 * @param {{method?: string, json?: object, headers?: Record<string, string>}} [options]
 * @returns {Promise<{body: Body, text: string, milliseconds: number}>}
 */
export async function call(path, { method = "GET", json, headers } = {}) {
  const started = performance.now();
  let response, text;
  try {
    response = await fetch(path, {
      method,
      headers: {
        ...authorization(),
        ...(json && { "Content-Type": "application/json" }),
        ...headers,
      },
      body: json && JSON.stringify(json),
      cache: "no-store",
      signal: AbortSignal.timeout(PATIENCE_MILLISECONDS),
    });
    text = await response.text();
  } catch {
    throw noReply();
  }
  const milliseconds = roundTrip(response.url, started);
  return { body: readReply(response.status, text), text, milliseconds };
}

/** Every item of a paged list.
 * @template Item
 * @param {string} path
 * @param {string} member
 * @returns {Promise<Item[]>} */
export async function listAll(path, member) {
  const items = [];
  let after = "";
  do {
    const { body } = await call(withFields(path, { after }));
    items.push(...body[member]);
    after = body.next;
  } while (after);
  return items;
}

/** Creates a map from a file, and never replaces one. fetch cannot report an upload's progress.
 * @param {string} path
 * @param {Blob} file
 * @param {(fraction: number) => void} onProgress
 * @returns {Promise<import("./types.js").Uploaded>} */
export async function createFromFile(path, file, onProgress) {
  const request = new XMLHttpRequest();
  request.open("PUT", path);
  const headers = { ...authorization(), "If-None-Match": "*" };
  for (const [name, value] of Object.entries(headers)) request.setRequestHeader(name, value);
  request.upload.onprogress = (event) => onProgress(event.loaded / (event.total || 1));
  await new Promise((resolve) => {
    request.onloadend = resolve;
    request.send(file);
  });
  if (request.status) return readReply(request.status, request.responseText);
  throw new ApiError(0, "no_reply", "it is not a readable file, or the connection was lost");
}

/** Linux refuses an argument of 128 KiB, which an army's step can exceed. */
const LONGEST_ARGUMENT = 100000;

/** The token itself stays out of the clipboard.
 * @param {{path: string, json?: object}} request */
export function curlCommand({ path, json }) {
  const header = token ? ' -H "Authorization: Bearer $TOKEN"' : "";
  const command = `curl${header} '${urlOf(path).replaceAll("'", "%27")}'`;
  if (!json) return command;
  const body = JSON.stringify(json).replaceAll("'", "\\u0027");
  if (body.length <= LONGEST_ARGUMENT) return `${command} -d '${body}'`;
  return `${command} -d @- <<'END'\n${body}\nEND\n`;
}
