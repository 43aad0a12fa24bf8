// The part of CBOR (RFC 8949, 8746) that requests and replies use. It is here so that a page needs
// no bundler to resolve a dependency.
import { GridsweepError } from "./error.js";

const [UNSIGNED, NEGATIVE, BYTES, TEXT, LIST, OBJECT, TAG] = [0, 1, 2, 3, 4, 5, 6];
const [FALSE, TRUE, NULL, FLOAT64, BREAK] = [0xf4, 0xf5, 0xf6, 0xfb, 0xff];
const [ONE_BYTE_FOLLOWS, INDEFINITE] = [24, 31];
const MAX_DEPTH = 32;
const MOST_KEPT = 1 << 21;

/** By the arrays' own tags, which also hold for those of another frame. @type {Record<string, number>} */
const TAGS = {
  Uint8Array: 64,
  Uint8ClampedArray: 68,
  Uint16Array: 69,
  Uint32Array: 70,
  BigUint64Array: 71,
  Int8Array: 72,
  Int16Array: 77,
  Int32Array: 78,
  BigInt64Array: 79,
  Float16Array: 84,
  Float32Array: 85,
  Float64Array: 86,
};

/** @type {Record<number, new (buffer: ArrayBuffer) => ArrayBufferView>} */
const REPLY_ARRAYS = { 64: Uint8Array, 70: Uint32Array, 78: Int32Array, 86: Float64Array };

const [utf8Encoder, utf8Decoder] = [new TextEncoder(), new TextDecoder()];

class Encoder {
  bytes = new Uint8Array(4096);
  view = new DataView(this.bytes.buffer);
  length = 0;

  /** Returns where the room starts. @param {number} size */
  extend(size) {
    const start = this.length;
    this.length += size;
    if (this.length > this.bytes.length) {
      const larger = new Uint8Array(2 * this.length);
      larger.set(this.bytes);
      [this.bytes, this.view] = [larger, new DataView(larger.buffer)];
    }
    return start;
  }

  /** @param {number} byte */
  byte(byte) {
    const at = this.extend(1);
    this.bytes[at] = byte;
  }

  /** @param {number} major @param {number} argument below 2^32 */
  head(major, argument) {
    if (argument < ONE_BYTE_FOLLOWS) return this.byte((major << 5) | argument);
    this.byte((major << 5) | (ONE_BYTE_FOLLOWS + 2));
    const at = this.extend(4);
    this.view.setUint32(at, argument);
  }

  /** @param {number} major @param {Uint8Array} bytes */
  string(major, bytes) {
    this.head(major, bytes.length);
    const at = this.extend(bytes.length);
    this.bytes.set(bytes, at);
  }

  /** Names are short ASCII, for which TextEncoder is slow. @param {string} text */
  text(text) {
    if (text.length >= ONE_BYTE_FOLLOWS) return this.string(TEXT, utf8Encoder.encode(text));
    const start = this.extend(1 + text.length);
    let seen = 0;
    for (let i = 0; i < text.length; i++) seen |= this.bytes[start + 1 + i] = text.charCodeAt(i);
    this.bytes[start] = (TEXT << 5) | text.length;
    if (seen < 0x80) return;
    this.length = start;
    this.string(TEXT, utf8Encoder.encode(text));
  }

  /** @param {number} number */
  number(number) {
    if (number >>> 0 === number) return this.head(UNSIGNED, number);
    this.byte(FLOAT64);
    const at = this.extend(8);
    this.view.setFloat64(at, number);
  }

  /** @param {any} value @param {number} depth */
  object(value, depth) {
    if (depth > MAX_DEPTH) throw refusal("the fields are nested too deep, or refer to themselves");
    if (Array.isArray(value)) {
      this.head(LIST, value.length);
      for (const item of value) this.value(item, depth + 1);
    } else if (value[Symbol.toStringTag] in TAGS) {
      this.head(TAG, TAGS[value[Symbol.toStringTag]]);
      this.string(BYTES, new Uint8Array(value.buffer, value.byteOffset, value.byteLength));
    } else {
      const names = Object.keys(value).filter((name) => value[name] !== undefined);
      this.head(OBJECT, names.length);
      for (const name of names) {
        this.text(name);
        this.value(value[name], depth + 1);
      }
    }
  }

  /** @param {unknown} value @param {number} depth */
  value(value, depth) {
    if (typeof value === "number") this.number(value);
    else if (typeof value === "string") this.text(value);
    else if (typeof value === "boolean") this.byte(value ? TRUE : FALSE);
    else if (value === null || value === undefined) this.byte(NULL);
    else if (typeof value === "object") this.object(value, depth);
    else throw refusal(`a field cannot hold a ${typeof value}`);
  }
}

/** @param {string} detail */
const refusal = (detail) => new GridsweepError({ status: 400, code: "invalid_field", detail });

let encoder = new Encoder();

/** The bytes are valid until the next call. @param {unknown} value */
export function encode(value) {
  if (encoder.bytes.length > MOST_KEPT) encoder = new Encoder();
  encoder.length = 0;
  encoder.value(value, 0);
  return encoder.bytes.subarray(0, encoder.length);
}

/** Short ASCII texts, by a hash. Replies repeat the same few names, and making a string is slow. */
const recentTexts = Array(512).fill("");

class Decoder {
  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
    this.at = 0;
  }

  /** Returns where they start. @param {number} size */
  take(size) {
    this.at += size;
    if (this.at > this.bytes.length) throw new RangeError("the CBOR ends too soon");
    return this.at - size;
  }

  /** @param {number} detail */
  argument(detail) {
    if (detail < ONE_BYTE_FOLLOWS) return detail;
    if (detail === INDEFINITE) return Infinity;
    const size = 1 << (detail - ONE_BYTE_FOLLOWS);
    let argument = 0;
    for (let at = this.take(size); at < this.at; at++) argument = argument * 256 + this.bytes[at];
    return argument;
  }

  /** @param {number} done @param {number} count */
  hasMore(done, count) {
    if (count < Infinity) return done < count;
    if (this.bytes[this.at] !== BREAK) return true;
    this.at++;
    return false;
  }

  /** @param {number} length */
  text(length) {
    const { bytes } = this;
    const start = this.take(length);
    const slot = (length + 7 * bytes[start] + 31 * bytes[this.at - 1]) & (recentTexts.length - 1);
    const recent = recentTexts[slot];
    let same = 0;
    while (same < length && recent.charCodeAt(same) === bytes[start + same]) same++;
    if (same === length && recent.length === length) return recent;
    const text = utf8Decoder.decode(bytes.subarray(start, this.at));
    if (length < ONE_BYTE_FOLLOWS && /^[ -~]*$/.test(text)) recentTexts[slot] = text;
    return text;
  }

  /** @param {number} count */
  list(count) {
    // A point. Growing an array would give it room for 17.
    if (count === 2) return [this.value(), this.value()];
    const items = [];
    while (this.hasMore(items.length, count)) items.push(this.value());
    return items;
  }

  /** @param {number} count */
  object(count) {
    /** @type {Record<string, unknown>} */
    const members = {};
    for (let done = 0; this.hasMore(done, count); done++) members[this.value()] = this.value();
    return members;
  }

  /** @returns {any} */
  value() {
    const first = this.bytes[this.take(1)];
    if (first === FLOAT64) return this.view.getFloat64(this.take(8));
    if (first >= FALSE && first <= NULL) return first === NULL ? null : first === TRUE;
    const major = first >> 5;
    const argument = this.argument(first & 31);
    if (major === UNSIGNED) return argument;
    if (major === NEGATIVE) return -1 - argument;
    if (major === BYTES) return this.bytes.slice(this.take(argument), this.at);
    if (major === TEXT) return this.text(argument);
    if (major === LIST) return this.list(argument);
    if (major === OBJECT) return this.object(argument);
    if (major === TAG && argument in REPLY_ARRAYS)
      return new REPLY_ARRAYS[argument](this.value().buffer);
    throw new RangeError(`the CBOR has the byte ${first}, which no reply has`);
  }
}

/** Nothing in the result points into `bytes`. @param {Uint8Array} bytes @returns {any} */
export const decode = (bytes) => new Decoder(bytes).value();
