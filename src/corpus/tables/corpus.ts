// Validates and labels a frequency table, from a file or from memory.
import type { Job } from "../../engine/job.ts";
import { LazyMatrixView } from "../../matrix/transpose.ts";
import { InputError } from "../../utils/errors.ts";
import { formatCount } from "../../utils/format.ts";
import { getTextFields, removeTextExtension } from "../fields.ts";
import { labelTexts } from "../labels/assign.ts";
import { removeSegmentNumber } from "../labels/layout.ts";
import type { CorpusSettings } from "../options.ts";
import type { Corpus, PackedRows, ValidatedTable } from "../types.ts";
import { formatNames, validateDocuments } from "../validation.ts";
import { areColumnNumbers } from "./matrix.ts";
import { packRows } from "./packing.ts";
import { getAllRows, type Table } from "./table.ts";
import { inferUnit } from "./units.ts";

function validateShape({ texts, features, counts }: Table): void {
  const isLazy = counts instanceof LazyMatrixView;
  if (![texts, features, isLazy ? [] : counts].every(Array.isArray) || texts.length !== counts.length)
    throw new InputError("A frequency table needs lists of texts and features, and a row of counts for each text.");
  const seenFeatures = new Set<string>();
  for (const feature of features) {
    if (typeof feature !== "string") throw new InputError("The table's features must be strings.");
    if (seenFeatures.size === seenFeatures.add(feature).size)
      throw new InputError(`The table has the feature "${feature}" twice. Keep one.`);
  }
  const blockNames = Object.keys(texts[0]?.totals ?? {});
  texts.forEach((text, row) => {
    if (typeof text?.name !== "string" || text.name === "")
      throw new InputError(`Text ${row + 1} of the table needs a name.`);
    const valueCount = isLazy ? features.length : counts[row]?.length;
    if (valueCount !== features.length) {
      throw new InputError(
        `The table has ${formatCount(features.length, "feature")}, but ${formatCount(valueCount ?? 0, "value")} for ${text.name}.`,
      );
    }
    const tokenCount = text.tokens ?? 0;
    if (!Number.isInteger(tokenCount) || tokenCount < 0)
      throw new InputError(`The length of ${text.name} in the table is not a non-negative integer.`);
    const invalidBlock = blockNames.find((name) => !(Number.isFinite(text.totals?.[name]) && text.totals![name] >= 0));
    if (invalidBlock !== undefined)
      throw new InputError(`The table needs a total of ${invalidBlock} for ${text.name}, of at least 0.`);
  });
}

function packAndValidateRows({ texts, features, counts }: Table, allowsNegatives: boolean): PackedRows {
  const minValue = allowsNegatives || areColumnNumbers(features) ? -Infinity : 0;
  const validateRow = (row: number): void => {
    const values = counts.at(row)!;
    const column = Array.prototype.findIndex.call(values, (value) => !(Number.isFinite(value) && value >= minValue));
    if (column < 0) return;
    throw new InputError(
      `The table has ${values[column]} for "${features[column]}" in ${texts[row].name}. A frequency is a number of at least 0.`,
    );
  };
  // Only a typed array of numbers is certain to contain nothing else.
  if (!(counts instanceof LazyMatrixView))
    counts.forEach((values, row) => (ArrayBuffer.isView(values) && typeof values[0] === "number") || validateRow(row));
  const packedRows = packRows(counts, features.length);
  if (!packedRows.isAllFinite || (packedRows.hasNegatives && minValue === 0)) texts.keys().forEach(validateRow);
  return packedRows;
}

/** Throws if only some texts have `tokens`, since a sum of counts would put the others on a different scale. */
function hasTokenCounts({ texts }: Table): boolean {
  const missingNames = texts.filter(({ tokens }) => typeof tokens !== "number").map(({ name }) => name);
  if (missingNames.length === 0 || missingNames.length === texts.length) return missingNames.length === 0;
  throw new InputError(`The table has no length for ${formatNames(missingNames)}. Provide all lengths or none.`);
}

export function createTableCorpus(input: Table, settings: CorpusSettings, job: Job): Corpus {
  const declaredUnit = settings.tableValues ?? input.unit;
  validateShape(input);
  if (Array.isArray(input.notices)) for (const notice of input.notices) job.emitNotice(String(notice));
  // Values declared as shares may be distances, which are never made sparse and are validated elsewhere.
  const canBeDistances = declaredUnit === "shares" && !input.texts[0]?.totals;
  const packedRows = canBeDistances ? undefined : packAndValidateRows(input, declaredUnit === "shares");
  const inferredUnit = packedRows && inferUnit(input, packedRows);
  const unit = declaredUnit ?? inferredUnit ?? "shares";
  if (declaredUnit === "counts" && inferredUnit !== "counts") {
    throw new InputError(
      "The table's values are not all non-negative integers, so they are not counts. Set `tableValues` to shares or percent.",
    );
  }
  const hasLengths = unit === "counts" && hasTokenCounts(input);
  // A text can have words even if it has none of the table's features.
  const lengths = input.texts.map(({ tokens }, row) =>
    hasLengths ? tokens! : unit === "counts" ? packedRows!.rowSums[row] : 1,
  );
  if (unit === "counts" && !hasLengths)
    job.emitNotice("The table has no _tokens column, so a text's length is the sum of its counts.");
  if (unit !== "counts" && !declaredUnit)
    job.emitNotice(`The table's values are read as ${unit}. \`tableValues\` overrides that.`);

  const infos = input.texts.map((text) => ({
    name: removeTextExtension(removeSegmentNumber(text.name)),
    file: text.name,
    format: "table",
    encoding: null,
    fields: getTextFields(text),
  }));
  const rowIndices = validateDocuments(infos, lengths, job);
  const includedInfos = rowIndices.map((row) => infos[row]);
  const { texts: labeledTexts, labelSources } = labelTexts(includedInfos, settings, job);
  const texts = labeledTexts.map((text, index) => ({ ...text, name: input.texts[rowIndices[index]].name }));
  const table: ValidatedTable = {
    texts: texts.map((text, index) => ({
      ...text,
      tokens: unit === "counts" ? lengths[rowIndices[index]] : null,
      totals: input.texts[rowIndices[index]].totals,
    })),
    features: input.features,
    unit,
    get counts() {
      const rows = getAllRows(input);
      return rowIndices.map((row) => rows[row]);
    },
    isPreranked: input.isPreranked ?? input.texts.every(({ tokens, work }) => tokens === null && work !== undefined),
    getPackedRows() {
      if (rowIndices.length === input.texts.length) return packedRows ?? packAndValidateRows(input, true);
      const includedRows = { length: rowIndices.length, at: (index: number) => input.counts.at(rowIndices[index]) };
      return packRows(includedRows, input.features.length);
    },
  };
  return { kind: "table", table, texts, labelSources };
}
