// Sketches: the fixed-size summaries of word counts that assembly/features/works/sketch.ts describes.
import { type Handle, type Pointer, SKETCH_BUCKET_COUNT, SKETCH_LENGTH } from "../../engine/generated/kernels.ts";
import { withWorkspace, type Workspace } from "../../engine/workspace.ts";
import { createSharedArray } from "../../utils/typed-arrays.ts";
import { RowWindow } from "../frequencies.ts";
import { copyInStrings, findStringIndices, getStringCount } from "../string-table.ts";
import type { Block, FrequencyTable, StringTable } from "../types.ts";

/** Sketches are copied out in batches of this many, so that the workspace stays small. */
const BATCH_SIZE = 1024;

/** Builds the sketches of consecutive documents. */
export class Sketcher {
  readonly handle: Handle<"Sketcher">;
  readonly #workspace: Workspace;
  readonly #batches: Uint32Array[] = [];
  #pendingCount = 0;

  /** A word's id is its index in `words`, which may grow. */
  constructor(workspace: Workspace, words: Handle<"StringTable">) {
    this.#workspace = workspace;
    this.handle = workspace.kernels.createSketcher(words);
  }

  addTokens(tokens: Pointer<"u32">, tokenCount: number): void {
    this.#workspace.kernels.addTokensToSketch(this.handle, tokens, tokenCount);
  }

  /** `counter` must count single words. */
  addLastRow(counter: Handle<"RowCounter">): void {
    this.#workspace.kernels.addLastRowToSketch(this.handle, counter);
  }

  finishDocument(): void {
    this.#workspace.kernels.finishSketch(this.handle);
    if (++this.#pendingCount === BATCH_SIZE) this.flushBatches();
  }

  /** Returns the sketches of all finished documents, for `getBatchedSketch`. */
  flushBatches(): Uint32Array[] {
    const { kernels } = this.#workspace;
    const length = this.#pendingCount * SKETCH_LENGTH;
    this.#batches.push(this.#workspace.copyOutShared(Uint32Array, kernels.getSketches(this.handle), length));
    kernels.clearSketches(this.handle);
    this.#pendingCount = 0;
    return this.#batches;
  }
}

export function getSketch(sketches: Uint32Array, index: number): Uint32Array {
  return sketches.subarray(index * SKETCH_LENGTH, (index + 1) * SKETCH_LENGTH);
}

export function getBatchedSketch(batches: readonly Uint32Array[], index: number): Uint32Array {
  return getSketch(batches[Math.floor(index / BATCH_SIZE)], index % BATCH_SIZE);
}

/** Returns the sketch of a text from those of two parts of it. */
export function addSketches(a: Uint32Array | undefined, b: Uint32Array): Uint32Array {
  return a ? a.map((value, index) => value + b[index]) : b;
}

/** The result is in shared memory. */
export function packSketches(sketches: readonly Uint32Array[]): Uint32Array {
  const packedSketches = createSharedArray(Uint32Array, sketches.length * SKETCH_LENGTH);
  sketches.forEach((sketch, index) => packedSketches.set(sketch, index * SKETCH_LENGTH));
  return packedSketches;
}

export function isValidSketchArray(sketches: unknown, sketchCount: number): boolean {
  return sketches instanceof Uint32Array && sketches.length === sketchCount * SKETCH_LENGTH;
}

/** Whether a text has any token other than punctuation. */
export function hasWords(sketch: Uint32Array): boolean {
  return sketch.findIndex((count) => count > 0) >>> 0 < SKETCH_BUCKET_COUNT;
}

/** Whether two texts have the same words, each equally often. */
export function haveSameWords(a: Uint32Array, b: Uint32Array): boolean {
  // The checksum follows the buckets.
  return a.subarray(0, SKETCH_BUCKET_COUNT + 1).every((value, index) => value === b[index]);
}

/** Returns the index of the block that identifies texts best: that of single words, or else the first. */
export function findSketchBlock(blocks: readonly Pick<Block, "spec">[]): number {
  return Math.max(
    0,
    blocks.findIndex(({ spec }) => spec.name === "words"),
  );
}

/** Returns a sketch of each document of `table` from its counts of `featureNames`, or of all its features. */
export function sketchTable(table: FrequencyTable, featureNames?: StringTable): Uint32Array {
  const block = table.blocks[findSketchBlock(table.blocks)];
  const isCounts = table.tokenCounts !== null && block.totals !== null;
  const { documents, documentIndices } = table;
  const batches = withWorkspace((workspace) => {
    const { kernels } = workspace;
    const words = copyInStrings(workspace, block.featureNames);
    const sketcher = new Sketcher(workspace, words);
    if (featureNames) {
      const columnMap = findStringIndices(workspace, featureNames, words, getStringCount(block.featureNames));
      kernels.excludeSketchFeatures(sketcher.handle, columnMap);
    }
    const window = new RowWindow(workspace, block.rows, true);
    documentIndices.forEach((documentIndex, row) => {
      const { columns, values, cellCount } = window.loadRow(row);
      kernels.addCountsToSketch(sketcher.handle, columns, values, window.isFloat64, cellCount, isCounts);
      if (documentIndices[row + 1] !== documentIndex) sketcher.finishDocument();
    });
    return sketcher.flushBatches();
  });
  return packSketches(documents.map((_, index) => getBatchedSketch(batches, index)));
}
