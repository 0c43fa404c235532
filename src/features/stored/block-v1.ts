// A block of counts in version 1 of the saved index and of the count part. Keys and their order must never change.
import type { Block } from "../types.ts";

export interface StoredBlockV1 {
  spec: {
    name: string;
    kind: "words" | "chars" | "shapes" | "collocations" | "surface";
    n: number;
    shortestWord?: number | undefined;
    size?: number | undefined;
  };
  spellings: { bytes: Uint8Array; offsets: Uint32Array };
  rows: { width: number; starts: Uint32Array; columns: Uint32Array; values: Uint32Array | Float64Array };
  totals: Float64Array | null;
  order: "ranked" | "unranked" | "fixed";
  words?: StoredBlockV1 | undefined;
}

/** `order` precedes `rows` in a surface block and in the blocks of an imported table, and otherwise follows `totals`. */
export function serializeBlockV1(block: Block, isImported = false): StoredBlockV1 {
  const { spec, featureNames, rows, totals, order, unigrams } = block;
  const description = {
    spec: { name: spec.name, kind: spec.kind, n: spec.n, shortestWord: spec.minWordLength, size: spec.size },
    spellings: { bytes: featureNames.bytes, offsets: featureNames.offsets },
  };
  const counts = {
    rows: { width: rows.width, starts: rows.starts, columns: rows.columns, values: rows.values },
    totals,
  };
  return isImported || spec.kind === "surface"
    ? { ...description, order, ...counts }
    : { ...description, ...counts, order, words: unigrams && serializeBlockV1(unigrams) };
}

export function deserializeBlockV1({ spec, spellings, rows, totals, order, words }: StoredBlockV1): Block {
  return {
    spec: {
      name: spec.name,
      kind: spec.kind,
      n: spec.n,
      ...(spec.shortestWord !== undefined && { minWordLength: spec.shortestWord }),
      ...(spec.size !== undefined && { size: spec.size }),
    },
    featureNames: { bytes: spellings.bytes, offsets: spellings.offsets },
    rows: { width: rows.width, starts: rows.starts, columns: rows.columns, values: rows.values },
    totals,
    order,
    ...(words && { unigrams: deserializeBlockV1(words) }),
  };
}

export function isValidBlockV1({ spec, rows, totals, spellings, words }: StoredBlockV1, rowCount: number): boolean {
  const { starts, columns, values, width } = rows;
  return (
    typeof spec.name === "string" &&
    starts.length === rowCount + 1 &&
    starts.every((start, row) => start >= (starts[row - 1] ?? 0)) &&
    [columns, values].every(({ length }) => length === starts[rowCount]) &&
    (totals === null || totals.length === rowCount) &&
    spellings.offsets.length === width + 1 &&
    spellings.offsets[width] === spellings.bytes.length &&
    (words === undefined || isValidBlockV1(words, rowCount))
  );
}
