import type { CorpusInput, LabelSource, TextInfo } from "../corpus/types.ts";
import type { SparseRows } from "../utils/typed-arrays.ts";
import type { TokenRules } from "./options.ts";
import type { Sampling } from "./sampling.ts";

/** Concatenated UTF-8 strings: string i is the bytes from `offsets[i]` to `offsets[i + 1]`. */
export interface StringTable {
  bytes: Uint8Array;
  offsets: Uint32Array;
}

export type SymbolKind = "words" | "chars" | "shapes";

/** One term of the `features` option. */
export interface BlockSpec {
  /** The term without its size: `words`, `chars:4`. */
  name: string;
  kind: SymbolKind | "collocations" | "surface";
  /** The length of its n-grams. */
  n: number;
  /** For collocations, the minimum number of letters in each word. */
  minWordLength?: number | undefined;
  /** The number of features to select from it, which overrides `mfw`. */
  size?: number | undefined;
}

/** The settings that determine what is counted. They cannot be changed once a table is counted. */
export interface Tokenization extends TokenRules, Sampling {
  segment: number | undefined;
  features: string;
  /** The words that were removed from the texts before character n-grams were formed. */
  stopwords?: readonly string[] | undefined;
}

/** The counts of one kind of feature. All arrays are in shared memory. */
export interface Counts {
  rows: SparseRows<Uint32Array | Float64Array>;
  /** The denominator of each row's relative frequencies. Null if the values are used as they are. */
  totals: Float64Array | null;
}

export interface Block extends Counts {
  spec: BlockSpec;
  /** One per column. */
  featureNames: StringTable;
  /** Its columns are in rank order, or must still be ranked by their counts, or keep their order regardless of counts. */
  order: "ranked" | "unranked" | "fixed";
  /** For collocations, the counts of all single words, from which t-scores are computed. */
  unigrams?: Block | undefined;
}

/** A counted corpus. It is plain data, and every analysis that needs only counts accepts it instead of texts. */
export interface FrequencyTable {
  kind: "frequency-table";
  /** A text or a segment per row. */
  texts: TextInfo[];
  /** The number of tokens in each row. Null for an imported table without raw counts. */
  tokenCounts: Float64Array | null;
  /** The texts before they were split into rows, and each row's index among them. */
  documents: TextInfo[];
  documentIndices: Uint32Array;
  /** The sources of the texts' labels, in order of first use. */
  labelSources: LabelSource[];
  /** Null for an imported table. */
  tokenization: Tokenization | null;
  blocks: Block[];
  /** Absent in a version 1 index, whose works are used as they are stored. */
  identity?: DocumentIdentity | undefined;
  /** The column of each text's `group`, if the texts have one. */
  groupColumn?: string | undefined;
}

/** What the content and the names of a table's documents show about their works. The arrays are by document. */
export interface DocumentIdentity {
  /** Of all the words of a text or, for an imported table, of its counts. */
  sketches: Uint32Array;
  /** Equal for copies and near-copies of one text. */
  copyIds: Uint32Array;
  /** Null unless the works are inferred from names. Otherwise, those whose files could as well be separate works. */
  ambiguousWorks: string[] | null;
}

/** Any input that `tabulate` accepts. */
export type Tabulable = CorpusInput | FrequencyTable;

export interface SelectedBlock extends Counts {
  /** The output column of each source column, or -1 if it is not selected. Columns past its end are not selected. */
  columnMap: Int32Array;
}

/**
 * A choice of columns from one or more blocks of counts. It copies no cells, so it is cheap to create and to send to a
 * worker, where `loadFrequencies` builds the matrix that it describes.
 */
export interface Selection {
  textCount: number;
  /** Each text's row in the blocks. By default, text i is row i. */
  rowIndices?: Uint32Array | undefined;
  /**
   * The first `widths[i]` columns are the features for the i-th MFW size. Ascending, and the last is the full width.
   * Sizes beyond the vocabulary repeat a width. The columns that each size adds are ordered by block.
   */
  widths: number[];
  blocks: SelectedBlock[];
  /** With several blocks, each selected column's rank within its block, from 0 after `skip`. */
  ranks?: Uint32Array | undefined;
  /** A factor for each selected column's frequencies: the t-score of a collocation, and otherwise 1. */
  weights?: Float64Array | undefined;
}

/** Selected features without their counts, so that other texts can be counted into the same columns. Plain data. */
export interface Vocabulary {
  tokenization: Tokenization | null;
  /** The columns are those of the first block, then those of the second, and so on. */
  blocks: { spec: BlockSpec; featureNames: StringTable }[];
  weights?: Float64Array | undefined;
}
