// String tables, and their transfer into and out of a workspace.
import { decodeUtf8, encodeUtf8, getUtf8Length } from "#platform";
import type { Handle, Pointer } from "../engine/generated/kernels.ts";
import { castPointer } from "../engine/pointers.ts";
import type { Workspace } from "../engine/workspace.ts";
import { copyOutList } from "./shared-arrays.ts";
import type { StringTable } from "./types.ts";

export function createStringTable(strings: readonly string[]): StringTable {
  const offsets = new Uint32Array(strings.length + 1);
  // Unpaired surrogates of adjacent strings would otherwise combine into one character.
  const text = strings.map((string) => string.toWellFormed()).join("");
  const bytes = encodeUtf8(text);
  const isAscii = bytes.length === text.length;
  strings.forEach((string, index) => {
    offsets[index + 1] = offsets[index] + (isAscii ? string.length : getUtf8Length(string));
  });
  return { bytes, offsets };
}

export function getStringCount({ offsets }: StringTable): number {
  return offsets.length - 1;
}

/** Strings are decoded one at a time, since most are never needed. */
export function createStringDecoder({ bytes, offsets }: StringTable): (index: number) => string {
  return (index) => decodeUtf8(bytes, offsets[index], offsets[index + 1]);
}

export function copyInStrings(workspace: Workspace, strings: StringTable): Handle<"StringTable"> {
  const { bytes, offsets } = strings;
  return workspace.kernels.wrapStringTable(workspace.copyIn(bytes), workspace.copyIn(offsets), getStringCount(strings));
}

/** The result is in shared memory. */
export function copyOutStrings(workspace: Workspace, strings: Handle<"StringTable">): StringTable {
  return {
    bytes: copyOutList(workspace, Uint8Array, workspace.kernels.getStringTableBytes(strings)),
    offsets: copyOutList(workspace, Uint32Array, workspace.kernels.getStringTableOffsets(strings)),
  };
}

/** If the strings are distinct, each one's id in the lexicon is its index. */
export function copyInLexicon(workspace: Workspace, strings: StringTable): Handle<"Lexicon"> {
  const lexicon = workspace.kernels.createLexicon();
  const ids = workspace.allocate(Uint32Array, getStringCount(strings));
  workspace.kernels.internStrings(lexicon, copyInStrings(workspace, strings), ids);
  return lexicon;
}

/** Returns the index in `dictionary` of each of the `queryCount` strings in `queries`, or -1. */
export function findStringIndices(
  workspace: Workspace,
  dictionary: StringTable,
  queries: Handle<"StringTable">,
  queryCount: number,
): Pointer<"i32"> {
  const ids = workspace.allocate(Uint32Array, queryCount);
  workspace.kernels.findStringIds(copyInLexicon(workspace, dictionary), queries, ids);
  // The kernels' ABSENT id is -1 as an i32.
  return castPointer(ids);
}
