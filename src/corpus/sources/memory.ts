// Texts that the library's caller passes in memory.
import { copyBytes, encodeUtf8Into, getUtf8Length } from "#platform";
import { InputError } from "../../utils/errors.ts";
import { sum } from "../../utils/lists.ts";
import { createSharedArray, isArrayOfType } from "../../utils/typed-arrays.ts";
import { getTextFields } from "../fields.ts";
import { removeExtension } from "../names.ts";
import type { Source, TextInput } from "../types.ts";

const ESTIMATED_BYTES_PER_TOKEN = 6;

/** Validates `input`, and returns the byte length of its `text`, or 0 for tokens. */
function measureText(input: TextInput, index: number): number {
  const { name, text, tokens } = (input ?? {}) as { name?: unknown; text?: unknown; tokens?: unknown };
  if (typeof name !== "string" || name === "") throw new InputError(`Text ${index + 1} needs a name.`);
  if (typeof text === "string") return getUtf8Length(text);
  if (isArrayOfType(text, Uint8Array)) return text.length;
  if (Array.isArray(tokens) && tokens.every((token) => typeof token === "string")) return 0;
  throw new InputError(`${name} needs a text (a string or bytes) or tokens (an array of strings).`);
}

/** Copies the texts into one shared buffer, which workers read without another copy. Bytes are a file, and are named like one. */
export function createTextSources(inputs: readonly TextInput[]): Source[] {
  const sizes = inputs.map(measureText);
  const buffer = createSharedArray(Uint8Array, sum(sizes));
  let end = 0;
  return inputs.map((input, index): Source => {
    const labels = { name: input.name, file: input.name, fields: getTextFields(input) };
    const {
      text,
      isDecoded,
      tokens = [],
    } = input as { text?: string | Uint8Array | null; isDecoded?: boolean; tokens?: readonly string[] };
    if (text === undefined || text === null)
      return { ...labels, kind: "tokens", tokens, size: tokens.length * ESTIMATED_BYTES_PER_TOKEN };
    const content = buffer.subarray(end, (end += sizes[index]));
    if (typeof text === "string") encodeUtf8Into(text, content);
    else copyBytes(content, text);
    if (typeof text === "string" || isDecoded) return { ...labels, kind: "string", content, size: content.length };
    return { ...labels, name: removeExtension(input.name), kind: "bytes", content, size: content.length };
  });
}
