// Features that are selected once, and then counted in other texts.
import type { Job } from "../../engine/job.ts";
import { castPointer } from "../../engine/pointers.ts";
import { withWorkspace } from "../../engine/workspace.ts";
import { InputError } from "../../utils/errors.ts";
import { sum } from "../../utils/lists.ts";
import { formatFeatures, getFeaturePrefix } from "../blocks.ts";
import type { TableSettings, TokenRules, WordSettings } from "../options.ts";
import { createIndexSequence } from "../select.ts";
import {
  copyInStrings,
  copyOutStrings,
  createStringDecoder,
  findStringIndices,
  getStringCount,
} from "../string-table.ts";
import { pickTokenRules } from "../token-rules.ts";
import type { FrequencyTable, SelectedBlock, Selection, StringTable, Tabulable, Vocabulary } from "../types.ts";
import { tabulate } from "./tabulate.ts";

/** `selection` must have a single MFW size. */
export function buildVocabulary(table: FrequencyTable, selection: Selection): Vocabulary {
  const width = selection.widths.at(-1)!;
  const blocks = selection.blocks.map(({ columnMap }, blockIndex) =>
    withWorkspace((workspace): Vocabulary["blocks"][number] => {
      const { kernels } = workspace;
      const block = table.blocks[blockIndex];
      const columns = workspace.allocate(Int32Array, width);
      const columnCount = kernels.invertColumnMap(workspace.copyIn(columnMap), columnMap.length, width, columns);
      const decoder = kernels.createFeatureNameDecoder(copyInStrings(workspace, block.featureNames), null, false);
      const selectedNames = kernels.decodeFeatureNames(decoder, castPointer<"u32">(columns), columnCount);
      return { spec: block.spec, featureNames: copyOutStrings(workspace, selectedNames) };
    }),
  );
  return { tokenization: table.tokenization, blocks, weights: selection.weights };
}

export function getBlockWidths({ blocks }: Vocabulary): number[] {
  return blocks.map((block) => getStringCount(block.featureNames));
}

export function getVocabularyNames(vocabulary: Vocabulary, columns: readonly number[]): string[] {
  const { blocks } = vocabulary;
  const widths = getBlockWidths(vocabulary);
  const decoders = blocks.map((block) => createStringDecoder(block.featureNames));
  return columns.map((column) => {
    let blockIndex = 0;
    while (column >= widths[blockIndex]) column -= widths[blockIndex++];
    return getFeaturePrefix(blocks[blockIndex].spec, blocks.length) + decoders[blockIndex](column);
  });
}

/** Maps each of `sourceNames` to `offset` plus its index in `targetNames`, or to -1. */
function buildColumnMap(sourceNames: StringTable, targetNames: StringTable, offset: number): Int32Array {
  const width = getStringCount(sourceNames);
  if (sourceNames === targetNames) return new Int32Array(width).map((_, column) => offset + column);
  return withWorkspace((workspace) => {
    const indices = findStringIndices(workspace, targetNames, copyInStrings(workspace, sourceNames), width);
    return workspace.view(Int32Array, indices, width).map((index) => (index < 0 ? index : offset + index));
  });
}

/**
 * Counts texts into the columns of `vocabulary`, with its tokenization. Frequencies are still relative to all of a
 * text's n-grams. A table is matched by feature name, and the features that it lacks are 0. `where` does not apply.
 */
export async function countWithVocabulary(
  input: Tabulable,
  vocabulary: Vocabulary,
  settings: WordSettings & Partial<TableSettings>,
  job: Job,
  { chunkLength }: { chunkLength?: number | undefined } = {},
): Promise<{ table: FrequencyTable; selection: Selection }> {
  const rules = pickTokenRules(vocabulary.tokenization ?? settings);
  const features = formatFeatures(vocabulary.blocks.map(({ spec }) => spec));
  const ruleKeys = vocabulary.tokenization ? (Object.keys(rules) as (keyof TokenRules)[]) : [];
  const { stopwords } = vocabulary.tokenization ?? {};
  const table = await tabulate(
    input,
    { ...settings, ...rules, segment: settings.segment, where: undefined, features, stopwords },
    job,
    {
      getRequestedFeatures: (_, blockIndex) => vocabulary.blocks[blockIndex].featureNames,
      chunkLength,
      requiredKeys: ["features", "stopwords", ...ruleKeys],
    },
  );
  if (formatFeatures(table.blocks.map(({ spec }) => spec)) !== features)
    throw new InputError(
      `The features are ${features}, which this table does not have as separate blocks. Pass the texts.`,
    );

  const columnCounts = getBlockWidths(vocabulary);
  const ranks = columnCounts.length > 1 ? new Uint32Array(sum(columnCounts)) : undefined;
  let width = 0;
  const blocks = table.blocks.map((block, index): SelectedBlock => {
    const columnMap = buildColumnMap(block.featureNames, vocabulary.blocks[index].featureNames, width);
    ranks?.set(createIndexSequence(columnCounts[index]), width);
    width += columnCounts[index];
    return { rows: block.rows, totals: block.totals, columnMap };
  });
  return {
    table,
    selection: { textCount: table.texts.length, widths: [width], blocks, ranks, weights: vocabulary.weights },
  };
}
