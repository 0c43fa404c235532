// Removes documents from a table.
import type { TextInfo } from "../../corpus/types.ts";
import { type ArrayType, createSharedArray, isArrayOfType, type NumberArray } from "../../utils/typed-arrays.ts";
import { concatShared } from "../shared-arrays.ts";
import type { Block, DocumentIdentity, FrequencyTable } from "../types.ts";
import { getSketch, packSketches } from "./sketches.ts";

function selectValues(values: Float64Array, rows: readonly number[]): Float64Array {
  return concatShared(
    Float64Array,
    rows.map((row) => values[row]),
  );
}

/** The columns keep their order, which is then no longer that of their counts. */
function selectBlockRows(block: Block, rows: readonly number[]): Block {
  const { width, starts: sourceStarts, columns, values } = block.rows;
  const starts = createSharedArray(Uint32Array, rows.length + 1);
  rows.forEach((row, index) => (starts[index + 1] = starts[index] + sourceStarts[row + 1] - sourceStarts[row]));
  const selectCells = <T extends NumberArray>(arrayType: ArrayType<T>, cells: T): T => {
    // A token sequence has no values.
    const selectedCells = createSharedArray(arrayType, cells.length > 0 ? starts[rows.length] : 0);
    if (cells.length === 0) return selectedCells;
    rows.forEach((row, index) =>
      selectedCells.set(cells.subarray(sourceStarts[row], sourceStarts[row + 1]), starts[index]),
    );
    return selectedCells;
  };
  return {
    ...block,
    order: block.order === "ranked" ? "unranked" : block.order,
    rows: {
      width,
      starts,
      columns: selectCells(Uint32Array, columns),
      values: isArrayOfType(values, Uint32Array) ? selectCells(Uint32Array, values) : selectCells(Float64Array, values),
    },
    totals: block.totals && selectValues(block.totals, rows),
    ...(block.unigrams && { unigrams: selectBlockRows(block.unigrams, rows) }),
  };
}

/** Returns the counts of only `rows`. */
function selectCountRows<T extends Pick<FrequencyTable, "tokenCounts" | "blocks">>(
  counts: T,
  rows: readonly number[],
): T {
  return {
    ...counts,
    tokenCounts: counts.tokenCounts && selectValues(counts.tokenCounts, rows),
    blocks: counts.blocks.map((block) => selectBlockRows(block, rows)),
  };
}

/** Returns the identity of only the documents at `indices`. */
export function selectIdentity(identity: DocumentIdentity, indices: readonly number[]): DocumentIdentity {
  if (indices.length === identity.copyIds.length) return identity;
  return {
    ...identity,
    sketches: packSketches(indices.map((index) => getSketch(identity.sketches, index))),
    copyIds: Uint32Array.from(indices, (index) => identity.copyIds[index]),
  };
}

/** Returns a copy of `table` without the documents at `removedIndices`. */
export function removeDocuments(table: FrequencyTable, removedIndices: ReadonlySet<number>): FrequencyTable {
  const indices = [...table.documents.keys()].filter((index) => !removedIndices.has(index));
  const newIndices = new Map(indices.map((index, newIndex) => [index, newIndex]));
  const rows = [...table.texts.keys()].filter((row) => newIndices.has(table.documentIndices[row]));
  return {
    ...selectCountRows(table, rows),
    texts: rows.map((row) => table.texts[row]),
    documents: indices.map((index) => table.documents[index]),
    documentIndices: Uint32Array.from(rows, (row) => newIndices.get(table.documentIndices[row])!),
    identity: table.identity && selectIdentity(table.identity, indices),
  };
}

/** Returns `table` with other labels for its documents, and so for their rows. */
export function replaceDocuments(table: FrequencyTable, documents: TextInfo[]): FrequencyTable {
  const texts = table.texts.map(({ name }, row) => ({ ...documents[table.documentIndices[row]], name }));
  return { ...table, texts, documents };
}

/** Returns the number of tokens in each document, or 0 for a table without lengths. */
export function getDocumentLengths({ documents, documentIndices, tokenCounts }: FrequencyTable): Float64Array {
  const lengths = new Float64Array(documents.length);
  tokenCounts?.forEach((tokenCount, row) => (lengths[documentIndices[row]] += tokenCount));
  return lengths;
}
