// Corpora that are counted already: an imported table, a saved index, or the result of `tabulate`.
import { assertEncodingSupported } from "../../corpus/decoding/encoding.ts";
import { areColumnNumbers } from "../../corpus/tables/matrix.ts";
import { packRows } from "../../corpus/tables/packing.ts";
import { inferUnit } from "../../corpus/tables/units.ts";
import type { Corpus, PackedRows, TableInput, ValidatedTable } from "../../corpus/types.ts";
import type { Job } from "../../engine/job.ts";
import { mentionOption, resolveOptions } from "../../options/options.ts";
import { readFileShared } from "../../storage/files.ts";
import { InputError, UsageError } from "../../utils/errors.ts";
import { formatList } from "../../utils/format.ts";
import { findBlockName, getFeaturePrefix, parseFeatures, WORD_BLOCK } from "../blocks.ts";
import { resolveMfwSizes } from "../column-order.ts";
import { type TableSettings, tokenRuleOptions } from "../options.ts";
import { pickSampling, type Sampling, samplingOptions } from "../sampling.ts";
import { concatShared } from "../shared-arrays.ts";
import { createStringTable } from "../string-table.ts";
import { describeTokenization, isLegacyEquivalent, pickTokenization } from "../token-rules.ts";
import type { Block, FrequencyTable, Tokenization } from "../types.ts";
import { deserializeIndex, relabelTable } from "./saved-index.ts";
import { sortColumnsByFrequency } from "./table-order.ts";

const DEFAULT_TOKENIZATION: Tokenization = {
  ...resolveOptions(tokenRuleOptions),
  segment: undefined,
  features: "words",
};

/** Lists are sorted, so that equal settings are equal here. */
function normalizeSetting(value: Tokenization[keyof Tokenization]): unknown {
  return Array.isArray(value) ? value.map(String).sort().join() : value;
}

function describeSetting(settings: Tokenization, key: keyof Tokenization): string {
  const value = normalizeSetting(settings[key]);
  if (value && (key === "replace" || key === "stopwords"))
    return `with ${mentionOption(key)} of length ${settings[key]!.length}`;
  return value ? `with ${mentionOption(key, value)}` : `without ${mentionOption(key)}`;
}

/** Whether the columns of `table` are relative frequencies, which are ranked on import rather than on selection. */
function isRankedOnImport(table: ValidatedTable, packedRows: PackedRows, { tableOrder }: TableSettings): boolean {
  if (table.unit === "counts" || tableOrder === "stored") return false;
  // Named features may be frequencies in any unit, such as per million.
  return areColumnNumbers(table.features) ? Boolean(inferUnit(table, packedRows)) : !packedRows.hasNegatives;
}

/** Ranks the relative frequencies of `source` again, from only the texts that remain in `table`. */
export function rerankFrequencies(
  table: FrequencyTable,
  source: ValidatedTable,
  settings: TableSettings,
): FrequencyTable {
  if (table.blocks.length > 1 || !isRankedOnImport(source, source.getPackedRows(), settings)) return table;
  return { ...table, blocks: [sortColumnsByFrequency(table.blocks[0], false)] };
}

/** The table does not describe its columns, so they are assumed to be `settings.features` if that is one n-gram block. */
function importSingleBlock(table: ValidatedTable, settings: TableSettings): Block {
  const { texts, features, unit } = table;
  const requestedSpecs = parseFeatures(settings.features);
  const packedRows = table.getPackedRows();
  const isStoredOrder = settings.tableOrder === "stored";
  const totals = texts.map(({ tokens }) => tokens ?? (unit === "percent" ? 100 : 1));
  const block: Block = {
    spec: requestedSpecs.length === 1 && requestedSpecs[0].kind !== "collocations" ? requestedSpecs[0] : WORD_BLOCK,
    featureNames: createStringTable(features),
    order: unit === "counts" && !isStoredOrder ? "unranked" : "fixed",
    rows: packedRows.rows,
    totals: concatShared(Float64Array, totals),
  };
  return isRankedOnImport(table, packedRows, settings) ? sortColumnsByFrequency(block, table.isPreranked) : block;
}

/** Separates the blocks of a table that `count` wrote. */
function importNamedBlocks({ texts, features, counts }: TableInput, blockNames: string[]): Block[] {
  const blockNameByColumn = features.map((feature) => findBlockName(feature, blockNames));
  const unassignedFeature = features.find((_, column) => !blockNames.includes(blockNameByColumn[column]));
  if (unassignedFeature !== undefined) {
    throw new InputError(
      `The table's feature "${unassignedFeature}" belongs to none of its blocks, ${formatList(blockNames)}. Remove it.`,
    );
  }
  return blockNames.map((name): Block => {
    const [spec] = parseFeatures(name);
    const columns = [...features.keys()].filter((column) => blockNameByColumn[column] === name);
    const prefix = getFeaturePrefix(spec, blockNames.length);
    const denseRows = counts.map((row) => columns.map((column) => row[column]));
    const totals = texts.map((text) => text.totals![name]);
    return {
      spec,
      featureNames: createStringTable(columns.map((column) => features[column].slice(prefix.length))),
      order: spec.kind === "collocations" || spec.kind === "surface" ? "fixed" : "unranked",
      rows: packRows(denseRows, columns.length).rows,
      totals: spec.kind === "surface" ? null : concatShared(Float64Array, totals),
    };
  });
}

function importTable(
  { table, texts, labelSources }: Corpus & { kind: "table" },
  settings: TableSettings,
): FrequencyTable {
  const blockNames = Object.keys(table.texts[0].totals ?? {});
  const tokenCounts = table.unit === "counts" ? table.texts.map(({ tokens }) => tokens!) : null;
  return {
    kind: "frequency-table",
    texts,
    tokenCounts: tokenCounts && concatShared(Float64Array, tokenCounts),
    documents: texts,
    documentIndices: Uint32Array.from(texts.keys()),
    labelSources,
    tokenization: null,
    blocks: blockNames.length > 0 ? importNamedBlocks(table, blockNames) : [importSingleBlock(table, settings)],
  };
}

/** Returns `table` with only the blocks in `features`, at the sizes given there, or `undefined` if it lacks one. */
function selectBlocks(table: FrequencyTable, features: string): FrequencyTable | undefined {
  const specs = parseFeatures(features);
  const blocks = specs.flatMap((spec) =>
    table.blocks.filter((block) => block.spec.name === spec.name).map((block) => ({ ...block, spec })),
  );
  if (blocks.length < specs.length) return undefined;
  return { ...table, tokenization: pickTokenization({ ...table.tokenization!, features }), blocks };
}

/**
 * Returns the table of a counted corpus. A setting must match the table's tokenization if it is not the default, or if
 * its key is in `requiredKeys`.
 */
export async function loadPrecomputedTable(
  corpus: Exclude<Corpus, { kind: "texts" }> | FrequencyTable,
  settings: TableSettings & Pick<Tokenization, "stopwords">,
  job: Job,
  requiredKeys: readonly (keyof Tokenization)[] = [],
): Promise<FrequencyTable> {
  await assertEncodingSupported(settings.encoding);
  if (corpus.kind === "index")
    corpus = relabelTable(deserializeIndex(corpus.content ?? readFileShared(corpus.path), corpus.path), settings, job);
  const table = corpus.kind === "table" ? importTable(corpus, settings) : corpus;
  const explicitKeys = (Object.keys(DEFAULT_TOKENIZATION) as (keyof Tokenization)[]).filter(
    (key) => settings[key] !== DEFAULT_TOKENIZATION[key],
  );
  const { tokenization } = table;
  // With `requiredKeys` these are unknown texts, and the settings in effect are those of the known texts.
  const reportSettings = (values: Record<string, unknown>): void => {
    if (requiredKeys.length === 0) job.reportSettings(values);
  };
  if (!tokenization) {
    if (explicitKeys.includes("segment"))
      throw new UsageError("`segment` needs the texts, and this corpus is a table of their counts.");
    if (explicitKeys.length > 0) {
      const mentions = formatList(explicitKeys.map((key) => mentionOption(key)));
      job.emitNotice(`This corpus is a table, so ${mentions} cannot change what was counted.`);
    }
    if (settings.stopwords && table.blocks.some(({ spec }) => spec.kind === "chars"))
      job.emitNotice("This corpus is a table, so `stopwords` cannot remove words from its character n-grams.");
    const [mfw] = resolveMfwSizes(table, settings, [0]);
    reportSettings({ ...describeTokenization(null), ...(mfw > 0 && { mfw }) });
    return table;
  }

  const samplingKeys = (Object.keys(pickSampling(settings)) as (keyof Sampling)[]).filter(
    (key) => settings[key] !== samplingOptions[key].defaultValue,
  );
  const checkedKeys = [
    ...requiredKeys,
    ...explicitKeys,
    ...samplingKeys,
    ...(settings.stopwords ? (["stopwords"] as const) : []),
  ];
  const selectedTable = checkedKeys.includes("features") ? selectBlocks(table, settings.features) : table;
  const isConflicting = (key: keyof Tokenization): boolean =>
    key !== "features" &&
    // Stop words are part of the counts only where they would be removed from the texts.
    (key !== "stopwords" ||
      pickTokenization({ ...selectedTable!.tokenization!, stopwords: [] }).stopwords !== undefined) &&
    !(key === "tokenizer" && isLegacyEquivalent(settings, tokenization, parseFeatures(settings.features))) &&
    normalizeSetting(settings[key]) !== normalizeSetting(tokenization[key]);
  const conflictingKey = selectedTable ? checkedKeys.find(isConflicting) : "features";
  if (conflictingKey === undefined) {
    reportSettings(describeTokenization(selectedTable!.tokenization));
    return selectedTable!;
  }
  const tableSetting = describeSetting(tokenization, conflictingKey);
  if (requiredKeys.includes(conflictingKey)) {
    throw new InputError(
      `The unknown texts were counted ${tableSetting}, and the known texts ${describeSetting(settings, conflictingKey)}. Pass the texts, or count both with the same options.`,
    );
  }
  throw new UsageError(`This corpus was counted ${tableSetting}. Omit that option, or count the texts again.`, {
    code: "CONFLICTING_OPTIONS",
  });
}
