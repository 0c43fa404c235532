import { type Handle, type Pointer, SurfaceMeasure } from "../../engine/generated/kernels.ts";
import { offsetPointer } from "../../engine/pointers.ts";
import type { Workspace } from "../../engine/workspace.ts";
import { getSymbolKind } from "../blocks.ts";
import type { BlockSpec, SymbolKind, Tokenization } from "../types.ts";
import { Sketcher } from "../works/sketches.ts";
import { MAX_RECURRING_NGRAM_LENGTH } from "./long-ngrams.ts";
import { NgramTrie, type SerializedTrie } from "./ngram-trie.ts";
import { RowCounter, type SerializedRowCounts } from "./row-counter.ts";
import { createSampleRandom, listPassageStarts } from "./sample-positions.ts";
import { createCharacterReader, createShapeReader, type Span, type SymbolReader } from "./text-symbols.ts";
import { Tokenizer } from "./tokenizer.ts";

export interface CountingPlan extends Omit<Tokenization, "features"> {
  foldsTypography: boolean;
  /** All blocks except `surface`. */
  ngramSpecs: BlockSpec[];
  hasSurface: boolean;
  /** Splits like `segment` but drops nothing: a remainder of under half this many words is merged into the previous row. */
  chunkLength?: number | undefined;
  /** Keeps the n-grams in text order instead of counting them. */
  keepsSequence: boolean;
  corpusBytes: number;
}

/** Everything that one thread counted. Its rows are in the order in which it read them. */
export interface SerializedCounts {
  tries: Partial<Record<SymbolKind, SerializedTrie>>;
  /** One for each of `ngramSpecs`. */
  blockCounts: SerializedRowCounts[];
  /** The number of tokens in each row. */
  rowLengths: number[];
  surfaceRows: number[][];
  /** One sketch per document, for `getBatchedSketch`. */
  sketchBatches: Uint32Array[];
}

/** Returns the largest n among the blocks with one kind of symbol, or 0 if there are none. */
export function getMaxNgramLength(specs: readonly BlockSpec[], symbolKind: SymbolKind): number {
  return Math.max(0, ...specs.filter((spec) => getSymbolKind(spec) === symbolKind).map(({ n }) => n));
}

/**
 * Counts all blocks of features in one pass, and splits documents into rows. Each thread has one for a whole run: pass
 * a document's text to `tokenizer`, and then call `finishDocument`.
 */
export class Counter {
  readonly tokenizer: Tokenizer;
  readonly #workspace: Workspace;
  readonly #plan: CountingPlan;
  readonly #maxWordNgramLength: number;
  readonly #isUnigramOnly: boolean;
  /** Whether the rows are overlapping segments or random samples, for which each document is one slice. */
  readonly #isSampled: boolean;
  readonly #maxRowLength: number;
  /** No row ends within this many tokens of a document's end, since the remainder would be merged back into it. */
  readonly #minRemainder: number;
  readonly #wordTrie: NgramTrie;
  /** One for each other kind of symbol that a block needs. */
  readonly #textTries: { kind: SymbolKind; trie: NgramTrie; readSymbols: SymbolReader }[];
  readonly #surfaceCounter: Handle<"SurfaceCounter"> | null;
  readonly #rowCounters: RowCounter[];
  readonly #sketcher: Sketcher;
  /** Whether a document's only row has all its words. Sketching that row is faster than sketching the tokens. */
  readonly #sketchesRows: boolean;
  readonly #rowLengths: number[] = [];
  readonly #surfaceRows: number[][] = [];
  #bag: Pointer<"u32">;
  #bagCapacity = 0;
  #documentTokenCount = 0;
  #documentFirstRow = 0;
  #openRowLength = 0;
  /** Whether the next n-grams extend back into the previous tokens. */
  #isContinuation = false;

  constructor(workspace: Workspace, plan: CountingPlan) {
    const { kernels } = workspace;
    const { ngramSpecs, hasSurface, segment, chunkLength } = plan;
    const textKinds = (["chars", "shapes"] as const).filter((kind) => getMaxNgramLength(ngramSpecs, kind) > 0);
    const keepsText = hasSurface || textKinds.length > 0;
    this.#workspace = workspace;
    this.#plan = plan;
    this.#isSampled = plan.samples !== undefined || plan.overlap !== undefined;
    const tokenizerSettings = { ...plan, keepsText, needsWholeText: this.#isSampled };
    this.tokenizer = new Tokenizer(workspace, tokenizerSettings, this.#addSlice.bind(this));
    this.#maxWordNgramLength = getMaxNgramLength(ngramSpecs, "words");
    this.#isUnigramOnly = ngramSpecs.length === 1 && this.#maxWordNgramLength === 1 && !hasSurface;
    this.#maxRowLength = segment ?? chunkLength ?? Infinity;
    // Surface measures are not additive, so for them a row does end there, and the two are averaged.
    this.#minRemainder = segment === undefined && chunkLength !== undefined && !hasSurface ? chunkLength / 2 : 0;
    this.#wordTrie = new NgramTrie(
      workspace,
      this.#maxWordNgramLength,
      kernels.getSplitterLexicon(this.tokenizer.splitter),
    );
    this.#textTries = textKinds.map((kind) => {
      const trie = new NgramTrie(workspace, getMaxNgramLength(ngramSpecs, kind));
      const readSymbols =
        kind === "chars"
          ? createCharacterReader(workspace, trie.lexicon, this.tokenizer, plan)
          : createShapeReader(workspace, trie.lexicon);
      return { kind, trie, readSymbols };
    });
    this.#surfaceCounter = hasSurface ? kernels.createSurfaceCounter(this.tokenizer.passage) : null;
    this.#rowCounters = ngramSpecs.map(() => new RowCounter(workspace, plan.keepsSequence));
    this.#bag = workspace.allocate(Uint32Array, 0);
    this.#sketcher = new Sketcher(workspace, kernels.getLexiconStrings(this.#wordTrie.lexicon));
    this.#sketchesRows = this.#isUnigramOnly && this.#maxRowLength === Infinity && !plan.keepsSequence;
  }

  finishDocument(): { tokenCount: number; rowCount: number } {
    this.tokenizer.finishText();
    const tokenCount = this.#documentTokenCount;
    if (this.#plan.segment === undefined && tokenCount > 0) {
      const shouldMerge = tokenCount >= this.#maxRowLength && this.#openRowLength < this.#maxRowLength / 2;
      for (const rowCounter of this.#rowCounters) rowCounter.closeRow(shouldMerge);
      this.#recordRow(shouldMerge);
      if (this.#sketchesRows) this.#sketcher.addLastRow(this.#rowCounters[0].handle);
    } else this.#finishSurfaceMeasures();
    this.#sketcher.finishDocument();
    for (const rowCounter of this.#rowCounters) rowCounter.discardRow();
    const rowCount = this.#rowLengths.length - this.#documentFirstRow;
    this.#documentFirstRow = this.#rowLengths.length;
    this.#documentTokenCount = this.#openRowLength = 0;
    this.#isContinuation = false;
    return { tokenCount, rowCount };
  }

  /** Returns the number of distinct word n-grams longer than `MAX_RECURRING_NGRAM_LENGTH`. */
  getLongNgramCount(): number {
    let ngramCount = 0;
    for (let n = this.#maxWordNgramLength; n > MAX_RECURRING_NGRAM_LENGTH; n--)
      ngramCount += this.#wordTrie.getTypeCount(n);
    return ngramCount;
  }

  serialize(): SerializedCounts {
    return {
      tries: {
        words: this.#wordTrie.serialize(),
        ...Object.fromEntries(this.#textTries.map(({ kind, trie }) => [kind, trie.serialize()])),
      },
      blockCounts: this.#rowCounters.map((rowCounter) => rowCounter.serialize()),
      rowLengths: this.#rowLengths,
      surfaceRows: this.#surfaceRows,
      sketchBatches: this.#sketcher.flushBatches(),
    };
  }

  /** Adds a slice of tokens to the open row, and closes that whenever it has `#maxRowLength` tokens. */
  #addSlice(tokens: Pointer<"u32">, tokenCount: number, isLast: boolean): void {
    this.#documentTokenCount += tokenCount;
    if (!this.#sketchesRows) this.#sketcher.addTokens(tokens, tokenCount);
    if (this.#isSampled) return this.#addSamples(tokens, tokenCount);
    if (this.#isUnigramOnly) return this.#addUnigrams(tokens, tokenCount);
    const maxRowEnd = isLast ? tokenCount - this.#minRemainder : tokenCount;
    let bounds = [0];
    for (let rowEnd = this.#maxRowLength - this.#openRowLength; rowEnd <= maxRowEnd; rowEnd += this.#maxRowLength) {
      bounds.push(rowEnd);
      if (this.#plan.segment === undefined) continue;
      // N-grams span the boundaries between chunks, but not those between segments.
      this.#addSpans(tokens, bounds, false);
      this.#isContinuation = false;
      bounds = [rowEnd];
    }
    this.#addSpans(tokens, [...bounds, tokenCount], true);
    this.#isContinuation = true;
  }

  /** `tokens` are a whole document. */
  #addSamples(tokens: Pointer<"u32">, tokenCount: number): void {
    const rowLength = this.#maxRowLength;
    if (tokenCount < rowLength) return;
    if (this.#plan.sample !== "bag") {
      for (const start of listPassageStarts(this.#plan, tokenCount, rowLength))
        this.#addSpans(tokens, [start, start + rowLength], false);
      return;
    }
    this.#addBags("words", this.#wordTrie, tokens, tokenCount, tokenCount);
    for (const { kind, trie, readSymbols } of this.#textTries) {
      const { kernels } = this.#workspace;
      const symbols = readSymbols(this.#findSpans([0, tokenCount], 0)[0], 0);
      this.#addBags(kind, trie, kernels.getListItems(symbols), kernels.getListLength(symbols), tokenCount);
    }
    for (let row = 0; row < this.#plan.samples!; row++) this.#rowLengths.push(rowLength);
  }

  /** A bag has the same fraction of a document's n-grams as of its tokens. */
  #addBags(kind: SymbolKind, trie: NgramTrie, symbols: Pointer<"u32">, symbolCount: number, tokenCount: number): void {
    const idsByLength = trie.addSymbols(symbols, symbolCount, false);
    this.#plan.ngramSpecs.forEach((spec, index) => {
      if (getSymbolKind(spec) !== kind) return;
      const { ids, length } = idsByLength[spec.n - 1];
      const bagSize = Math.round((length * this.#maxRowLength) / tokenCount);
      if (bagSize > this.#bagCapacity) {
        this.#bagCapacity = 2 * bagSize;
        this.#bag = this.#workspace.allocate(Uint32Array, this.#bagCapacity);
      }
      const random = createSampleRandom(this.#plan, tokenCount);
      for (let row = 0; row < this.#plan.samples!; row++) {
        this.#workspace.kernels.drawBagOfWords(ids, length, bagSize, random.nextFloat(), this.#bag);
        this.#rowCounters[index].addIds(this.#bag, bagSize, trie.getTypeCount(spec.n));
        this.#rowCounters[index].closeRow(false);
      }
    });
  }

  /** Makes one kernel call per slice. With a call per row, V8 would spend the cores on optimizing this class. */
  #addUnigrams(tokens: Pointer<"u32">, tokenCount: number): void {
    const rowLength = this.#maxRowLength;
    const rowCount = this.#rowCounters[0].addIdsInRows(tokens, tokenCount, this.#wordTrie.getTypeCount(1), rowLength);
    for (let row = 0; row < rowCount; row++) this.#rowLengths.push(rowLength);
    this.#openRowLength = (this.#openRowLength + tokenCount) % rowLength;
  }

  /**
   * Adds the tokens between each two consecutive `bounds` with their text, and closes the row after them. With
   * `isSliceEnd`, the last span includes the text after its tokens, and its row stays open.
   */
  #addSpans(tokens: Pointer<"u32">, bounds: number[], isSliceEnd: boolean): void {
    const { kernels } = this.#workspace;
    const closedCount = bounds.length - 1 - Number(isSliceEnd);
    const hasText = this.#surfaceCounter !== null || this.#textTries.length > 0;
    const spans = hasText ? this.#findSpans(bounds, closedCount) : [];
    for (let index = 0; index < bounds.length - 1; index++) {
      if (this.#surfaceCounter !== null)
        kernels.countSurfaceFeatures(this.#surfaceCounter, bounds[index], bounds[index + 1], spans[index].textEnd);
      this.#openRowLength += bounds[index + 1] - bounds[index];
      if (index < closedCount) this.#recordRow(false);
    }
    this.#countNgrams("words", this.#wordTrie, tokens, bounds, closedCount);
    for (const { kind, trie, readSymbols } of this.#textTries) {
      const symbolBounds = [0];
      let symbols: Handle<"List", "u32"> | undefined;
      for (const span of spans) {
        symbols = readSymbols(span, symbolBounds.at(-1)!);
        symbolBounds.push(kernels.getListLength(symbols));
      }
      this.#countNgrams(kind, trie, kernels.getListItems(symbols!), symbolBounds, closedCount);
    }
  }

  /** Each of the first `closedCount` spans ends with its last token, and any other at the end of the slice. */
  #findSpans(bounds: number[], closedCount: number): Span[] {
    const { kernels } = this.#workspace;
    const { passage } = this.tokenizer;
    const textBounds = bounds.map((tokenCount, index) =>
      index <= closedCount ? kernels.findTokenBoundary(passage, tokenCount) : kernels.getPassageEnd(passage),
    );
    return bounds.slice(1).map((endToken, index) => ({
      startToken: bounds[index],
      endToken,
      textStart: textBounds[index],
      textEnd: textBounds[index + 1],
      isContinuation: this.#isContinuation || index > 0,
    }));
  }

  /** Counts one block at a time through all spans, since the blocks' tables would evict each other from the CPU cache. */
  #countNgrams(
    kind: SymbolKind,
    trie: NgramTrie,
    symbols: Pointer<"u32">,
    bounds: number[],
    closedCount: number,
  ): void {
    const symbolEnd = bounds.at(-1)!;
    const firstSymbol = offsetPointer(Uint32Array, symbols, bounds[0]);
    const idsByLength = trie.addSymbols(firstSymbol, symbolEnd - bounds[0], this.#isContinuation);
    this.#plan.ngramSpecs.forEach((spec, index) => {
      if (getSymbolKind(spec) !== kind) return;
      const { ids, length } = idsByLength[spec.n - 1];
      const [rowCounter, typeCount] = [this.#rowCounters[index], trie.getTypeCount(spec.n)];
      for (let span = 0, start = 0; span < bounds.length - 1; span++) {
        // No n-gram ends at one of the first n - 1 symbols of a text, so positions are measured from the end.
        const end = Math.max(0, length - (symbolEnd - bounds[span + 1]));
        rowCounter.addIds(offsetPointer(Uint32Array, ids, start), end - start, typeCount);
        if (span < closedCount) rowCounter.closeRow(false);
        start = end;
      }
    });
  }

  /** Records the length and surface measures of the open row, or with `shouldMerge` adds them to the previous row's. */
  #recordRow(shouldMerge: boolean): void {
    const previousLength = shouldMerge ? this.#rowLengths.pop()! : 0;
    const length = previousLength + this.#openRowLength;
    const measures = this.#finishSurfaceMeasures();
    if (measures) {
      // A merged row has the mean of the two rows' measures, weighted by length.
      const previousMeasures = shouldMerge ? this.#surfaceRows.pop()! : measures;
      this.#surfaceRows.push(
        measures.map((value, i) => value + ((previousMeasures[i] - value) * previousLength) / length),
      );
    }
    this.#rowLengths.push(length);
    this.#openRowLength = 0;
  }

  #finishSurfaceMeasures(): number[] | undefined {
    const workspace = this.#workspace;
    const surfaceCounter = this.#surfaceCounter;
    if (surfaceCounter === null) return undefined;
    return workspace.withScope(() => {
      const measures = workspace.allocate(Float64Array, SurfaceMeasure.Length);
      workspace.kernels.finishSurfaceMeasures(surfaceCounter, measures);
      return [...workspace.view(Float64Array, measures, SurfaceMeasure.Length)];
    });
  }
}
