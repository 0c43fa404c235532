// Texts as token sequences, for analyses that read them once and then split them in many ways.
import type { TextInfo } from "../../corpus/types.ts";
import type { Handle } from "../../engine/generated/kernels.ts";
import type { Job } from "../../engine/job.ts";
import { withWorkspace, type Workspace } from "../../engine/workspace.ts";
import { UsageError } from "../../utils/errors.ts";
import { parseFeatures } from "../blocks.ts";
import { copyOutRows } from "../frequencies.ts";
import type { TableSettings, WordSettings } from "../options.ts";
import { concatShared } from "../shared-arrays.ts";
import { copyInStrings, createStringDecoder, createStringTable, getStringCount } from "../string-table.ts";
import type { Block, BlockSpec, FrequencyTable, StringTable, Tabulable, Tokenization } from "../types.ts";
import type { Scoring } from "../works/scoring.ts";
import { tabulate } from "./tabulate.ts";

export interface TokenStream {
  texts: TextInfo[];
  /** Every distinct token, in rank order unless copies were excluded. */
  vocabulary: StringTable;
  /** Indices into `vocabulary`, in shared memory. Text t has those from `starts[t]` to `starts[t + 1]`. */
  tokens: Uint32Array;
  starts: Uint32Array;
  spec: BlockSpec;
  tokenization: Tokenization;
  /** The same sequences as a table, with what identifies the texts. */
  table: FrequencyTable;
}

/** Renumbers the tokens of a block of sequences by their rank in its rows, and removes those that do not occur. */
function rerankSequences(block: Block): Block {
  const { width, columns: tokens } = block.rows;
  const counts = new Float64Array(width);
  for (const token of tokens) counts[token]++;
  const typeCount = counts.filter(Boolean).length;
  const rankedTokens = withWorkspace((workspace) => {
    const decoder = workspace.kernels.createFeatureNameDecoder(
      copyInStrings(workspace, block.featureNames),
      null,
      false,
    );
    const output = workspace.allocate(Uint32Array, width);
    workspace.kernels.rankFeatures(workspace.copyIn(counts), width, typeCount, decoder, output);
    return workspace.copyOut(Uint32Array, output, typeCount);
  });
  const ranks = new Uint32Array(width);
  rankedTokens.forEach((token, rank) => (ranks[token] = rank));
  const columns = concatShared(
    Uint32Array,
    tokens.map((token) => ranks[token]),
  );
  const featureNames = createStringTable(Array.from(rankedTokens, createStringDecoder(block.featureNames)));
  return { ...block, featureNames, rows: { ...block.rows, width: typeCount, columns } };
}

/** The tokens are the words or, if `features` is a block of n-grams, the n-gram that ends at each position. */
export async function tokenizeCorpus(
  input: Tabulable,
  settings: WordSettings & Partial<TableSettings>,
  job: Job,
  scoring?: Scoring,
): Promise<TokenStream> {
  const { features = "words", segment } = settings;
  const [spec, ...extraSpecs] = parseFeatures(features);
  if (extraSpecs.length > 0 || spec.kind === "collocations" || spec.kind === "surface")
    throw new UsageError(
      `\`features\` must be one block of words, chars or shapes for this analysis, but is ${features}.`,
    );
  const table = await tabulate(input, { ...settings, features, segment }, job, { keepsSequence: true, scoring });
  if (settings.where) table.blocks = table.blocks.map(rerankSequences);
  const [{ featureNames: vocabulary, rows }] = table.blocks;
  const { texts, tokenization } = table;
  return { texts, vocabulary, tokens: rows.columns, starts: rows.starts, spec, tokenization: tokenization!, table };
}

function countSpans(
  workspace: Workspace,
  tokens: Uint32Array,
  spans: ArrayLike<number>,
  lengths: number[],
  width: number,
): Handle<"SparseRows"> {
  const { kernels } = workspace;
  const cellCapacity = lengths.reduce((total, length) => total + Math.min(length, width), 0);
  const maxLength = lengths.reduce((a, b) => Math.max(a, b), 0);
  const rows = kernels.allocateSparseRows(lengths.length, width, cellCapacity);
  workspace.withScope(() => {
    const sorter = kernels.createCellSorter(width);
    const buffer = workspace.allocate(Uint32Array, maxLength);
    lengths.forEach((length, row) => {
      workspace.view(Uint32Array, buffer, length).set(tokens.subarray(spans[2 * row], spans[2 * row + 1]));
      kernels.appendTokenRow(rows, sorter, buffer, length, 1);
    });
  });
  return rows;
}

/** Counts spans of a stream into an unranked table. `spans` has a start and an end for each of `texts`. */
export function tabulateSpans(
  stream: Pick<TokenStream, "tokens" | "vocabulary" | "spec" | "tokenization">,
  spans: ArrayLike<number>,
  texts: TextInfo[],
): FrequencyTable {
  const { tokens, vocabulary, spec, tokenization } = stream;
  const width = getStringCount(vocabulary);
  const lengths = texts.map((_, row) => spans[2 * row + 1] - spans[2 * row]);
  const rows = withWorkspace((workspace) =>
    copyOutRows(workspace, countSpans(workspace, tokens, spans, lengths, width), texts.length, width),
  );
  const totals = concatShared(Float64Array, lengths);
  return {
    kind: "frequency-table",
    texts,
    tokenCounts: totals,
    documents: texts,
    documentIndices: Uint32Array.from(texts.keys()),
    labelSources: [],
    tokenization,
    blocks: [{ spec, featureNames: vocabulary, order: "unranked", rows, totals }],
  };
}
