// One request to the daemon, with its timeout and retries. `fetch` keeps connections alive.
import { decode, encode } from "./cbor.js";
import { GridsweepError } from "./error.js";

/** @import { ConnectOptions } from "./index.js" */

/**
 * @typedef {object} Request
 * @property {string} method
 * @property {string} path
 * @property {Record<string, unknown>} [parameters]
 * @property {unknown} [fields] sent as CBOR
 * @property {BodyInit} [body] sent as it is
 * @property {string} [etag] the state that the map must be in
 * @property {AbortSignal} [signal]
 */

/** @typedef {{value: any, etag: string}} Reply */

const CBOR = "application/cbor";
const FIRST_PAUSE_MS = 100;
/** A timer that is set for longer fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Takes a copy of the fields now, as the caller may reuse its arrays before they are sent.
 * @param {Request} request @returns {Request} */
export function encoded({ fields, ...request }) {
  return fields === undefined
    ? request
    : { ...request, fields: null, body: encode(fields).slice() };
}

/** @param {Response} response @param {Uint8Array} bytes */
function problemOf(response, bytes) {
  const text = new TextDecoder().decode(bytes);
  if (response.headers.get("Content-Type") === "application/problem+json") return JSON.parse(text);
  return {
    status: response.status,
    code: "bad_gateway",
    detail: `status ${response.status}, not from the daemon: ${text.slice(0, 200)}`,
  };
}

/** @param {Response} response @param {Uint8Array} bytes */
function valueOf(response, bytes) {
  const type = response.headers.get("Content-Type");
  if (response.status === 204) return undefined;
  if (type === CBOR) return decode(bytes);
  if (type === "application/json") return JSON.parse(new TextDecoder().decode(bytes));
  throw new GridsweepError(problemOf(response, bytes));
}

/** Retry-After is in seconds, or a date. @param {string | null | undefined} header @param {number} attempt */
function pauseMs(header, attempt) {
  const asked = /^\d+$/.test(header ?? "")
    ? Number(header) * 1000
    : Date.parse(header ?? "") - Date.now();
  return asked >= 0 ? asked : attempt && FIRST_PAUSE_MS * 2 ** (attempt - 1);
}

/** @param {number} ms @param {AbortSignal} signal */
function pause(ms, signal) {
  return new Promise((resolve) => {
    const end = () => {
      clearTimeout(timer);
      signal.removeEventListener("abort", end);
      resolve(undefined);
    };
    const timer = setTimeout(end, ms);
    signal.addEventListener("abort", end);
  });
}

export class Transport {
  #base;
  #options;

  /** @param {string | URL} url @param {ConnectOptions} options */
  constructor(url, { token, timeout = 10000, retries = 3 }) {
    this.#base = String(url).replace(/\/+$/, "");
    this.#options = { token, timeout: Math.min(timeout, LONGEST_TIMER_MS), retries };
  }

  /** @param {Request} request @param {AbortSignal} signal */
  async #fetch({ method, path, parameters = {}, fields, body, etag }, signal) {
    const given = Object.entries(parameters).filter(([, value]) => value !== undefined);
    const search = given.length
      ? `?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}`
      : "";
    /** @type {Record<string, string>} */
    const headers = { Accept: CBOR };
    if (fields !== undefined) headers["Content-Type"] = CBOR;
    if (this.#options.token) headers.Authorization = `Bearer ${this.#options.token}`;
    if (etag) headers["If-Match"] = etag;
    const response = await fetch(this.#base + path + search, {
      method,
      headers,
      body,
      signal,
      cache: "no-store",
    });
    return { response, bytes: new Uint8Array(await response.arrayBuffer()) };
  }

  /** Every request of the daemon is safe to repeat.
   * @param {Request} request @param {AbortSignal} signal @returns {Promise<Reply>} */
  async #retry(request, signal) {
    const deadline = performance.now() + this.#options.timeout;
    for (let attempt = 0; ; attempt++) {
      let failure, retryAfter;
      try {
        const { response, bytes } = await this.#fetch(request, signal);
        if (response.ok)
          return { value: valueOf(response, bytes), etag: response.headers.get("ETag") ?? "" };
        retryAfter = response.headers.get("Retry-After");
        failure = new GridsweepError(problemOf(response, bytes));
      } catch (cause) {
        signal.throwIfAborted();
        if (cause instanceof GridsweepError) throw cause;
        failure = new GridsweepError(
          { code: "no_connection", detail: `no answer from ${this.#base}` },
          { cause },
        );
      }
      const mayPass = [undefined, 502, 503, 504].includes(failure.status);
      const ms = pauseMs(retryAfter, attempt);
      if (!mayPass || attempt >= this.#options.retries || performance.now() + ms > deadline)
        throw failure;
      await pause(ms, signal);
    }
  }

  /** @param {Request} request whose fields are encoded */
  async send(request) {
    request.signal?.throwIfAborted();
    const { timeout } = this.#options;
    const stopper = new AbortController();
    const passOn = () => stopper.abort(request.signal?.reason);
    const timer = setTimeout(
      () =>
        stopper.abort(
          new GridsweepError({ code: "timeout", detail: `no answer within ${timeout} ms` }),
        ),
      timeout,
    );
    request.signal?.addEventListener("abort", passOn);
    try {
      return await this.#retry(request, stopper.signal);
    } finally {
      clearTimeout(timer);
      request.signal?.removeEventListener("abort", passOn);
    }
  }
}
