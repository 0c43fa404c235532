import { decode, getDecoder } from "iconv-lite";
import { InputError } from "../../utils/errors.ts";
import { assertParsableSize } from "../limits.ts";
import { Utf8Writer } from "./utf8-writer.ts";

/** The strings from chunks of this size stay in V8's young generation, and need no new pages. */
const CHUNK_BYTES = 2 ** 15;
/** Conversion to UTF-8 at most doubles the size, except for a few scripts such as Thai. */
const EXPECTED_SIZE_RATIO = 2;
/** A zero, or a cluster of control characters, replacement characters and unpaired surrogates. */
// oxlint-disable-next-line no-control-regex -- control characters indicate binary content
const BINARY_PATTERN = /\0|(?:[\x01-\x08\x0e-\x19\uFFFD\p{Cs}][^]{0,100}?){4}/u;
/** The result of decoding one UTF-8 character that contains an invalid byte. */
const INVALID_CHARACTER_PATTERN = /\uFFFD{2,5}/g;

export function createBinaryError(): InputError {
  return new InputError("it is binary, not text. Remove it or, if it is text, set `encoding`");
}

/** Throws an InputError if the first `checkedBytes` are binary in `encoding`. */
export function transcodeToUtf8(bytes: Uint8Array, encoding: string, checkedBytes: number): Uint8Array {
  const head = decode(bytes.subarray(0, checkedBytes), encoding);
  if (BINARY_PATTERN.test(encoding === "UTF-8" ? head.replace(INVALID_CHARACTER_PATTERN, "\uFFFD") : head))
    throw createBinaryError();
  assertParsableSize(bytes.length);

  const decoder = getDecoder(encoding);
  const writer = new Utf8Writer(EXPECTED_SIZE_RATIO * bytes.length);
  let pendingSurrogate = "";
  for (let start = 0; start < bytes.length; start += CHUNK_BYTES) {
    const text = pendingSurrogate + decoder.write(bytes.subarray(start, start + CHUNK_BYTES));
    // A chunk may end inside a surrogate pair.
    pendingSurrogate = /[\uD800-\uDBFF]/.test(text.slice(-1)) ? text.slice(-1) : "";
    writer.writeText(pendingSurrogate ? text.slice(0, -1) : text);
  }
  writer.writeText(pendingSurrogate + (decoder.end() ?? ""));
  return writer.bytes;
}
