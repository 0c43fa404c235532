import { encodeUtf8Into } from "#platform";
import { FORMAT_OVERRUN_BYTES, MAX_FORMATTED_NUMBER_BYTES } from "../engine/generated/kernels.ts";
import { castPointer, offsetPointer } from "../engine/pointers.ts";
import { withWorkspace } from "../engine/workspace.ts";
import type { NumberArray } from "../utils/typed-arrays.ts";
import type { Chunks } from "./view.ts";

/** Text, or numbers to write with commas between them. */
export type Fragment = string | NumberArray;

/** The approximate number of values and characters per chunk, so that a chunk stays in the CPU cache. */
const CHUNK_LENGTH = 2 ** 14;

/** Like `encodeUtf8Into` at `offset`, but creates no view for a separator or a short ASCII name. */
function writeText(text: string, target: Uint8Array, offset: number): number {
  let index = 0;
  if (text.length <= 64)
    for (; index < text.length && text.charCodeAt(index) < 0x80; index++)
      target[offset + index] = text.charCodeAt(index);
  return index === text.length ? index : encodeUtf8Into(text, target.subarray(offset));
}

/** `length` is the sum of the fragments' lengths. */
function encodeChunk(fragments: Fragment[], length: number): string | Uint8Array {
  if (fragments.every((fragment) => typeof fragment === "string")) return fragments.join("");
  return withWorkspace((workspace) => {
    const { formatUint32Values, formatFloat64Values } = workspace.kernels;
    // A UTF-16 code unit takes fewer bytes than the longest number.
    const capacity = length * MAX_FORMATTED_NUMBER_BYTES + FORMAT_OVERRUN_BYTES;
    const floatsPointer = workspace.allocate(Float64Array, length);
    const integersPointer = castPointer<"u32">(floatsPointer);
    const outputPointer = workspace.allocate(Uint8Array, capacity);
    const floats = workspace.view(Float64Array, floatsPointer, length);
    const integers = workspace.view(Uint32Array, integersPointer, length);
    const output = workspace.view(Uint8Array, outputPointer, capacity);
    let byteCount = 0;
    for (const fragment of fragments) {
      if (typeof fragment === "string") byteCount += writeText(fragment, output, byteCount);
      else if (fragment.length > 0) {
        const isUint32 = fragment instanceof Uint32Array;
        const target = offsetPointer(Uint8Array, outputPointer, byteCount);
        (isUint32 ? integers : floats).set(fragment);
        byteCount += isUint32
          ? formatUint32Values(integersPointer, fragment.length, target)
          : formatFloat64Values(floatsPointer, fragment.length, target);
        // The kernels write a comma after the last number too.
        byteCount--;
      }
    }
    return output.slice(0, byteCount);
  });
}

/** Joins fragments into chunks. Each number has the fewest digits that parse back to the same value. */
export function* encodeFragments(fragments: Iterable<Fragment>): Chunks {
  let [pending, pendingLength] = [[] as Fragment[], 0];
  for (const fragment of fragments) {
    const isLongText = typeof fragment === "string" && fragment.length > CHUNK_LENGTH;
    if (isLongText || pendingLength >= CHUNK_LENGTH) {
      yield encodeChunk(pending, pendingLength);
      [pending, pendingLength] = [[], 0];
    }
    if (isLongText) yield fragment;
    else {
      pending.push(fragment);
      pendingLength += fragment.length;
    }
  }
  yield encodeChunk(pending, pendingLength);
}
