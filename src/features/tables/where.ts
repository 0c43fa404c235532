// Selects the documents of a table by the option `where`.
import { parseCondition } from "../../corpus/conditions.ts";
import { listColumns } from "../../corpus/fields.ts";
import { normalizeKey } from "../../corpus/names.ts";
import type { TextInfo } from "../../corpus/types.ts";
import { formatNames } from "../../corpus/validation.ts";
import type { Job } from "../../engine/job.ts";
import { mentionOption } from "../../options/options.ts";
import { parseNumberOrKeep } from "../../options/values.ts";
import { InputError, UsageError } from "../../utils/errors.ts";
import { formatCount, formatInteger, formatList } from "../../utils/format.ts";
import type { FrequencyTable } from "../types.ts";
import { removeDocuments } from "../works/subset.ts";

const MAX_LISTED_VALUES = 10;

/** Returns the indices of the texts that fail any of `conditionTexts`. Throws if that is all of them. */
export function findExcludedTexts(
  texts: readonly TextInfo[],
  conditionTexts: readonly string[],
  job: Job,
): Set<number> {
  // If the class is another label than the author, the author is in the metadata.
  const records = texts.map(({ name, author, work, metadata }): Record<string, string | null> => {
    return { name, author, work, ...metadata };
  });
  const columns = listColumns(records);
  const excludedIndices = new Set<number>();
  for (const conditionText of conditionTexts) {
    const condition = parseCondition(conditionText);
    const column = columns.findLast((name) => normalizeKey(name) === normalizeKey(condition.column));
    if (column === undefined) {
      throw new UsageError(
        `\`where\` expects the column ${formatList(columns, "or", MAX_LISTED_VALUES)}, but got "${condition.column}". Add columns with \`metadata\` or \`names\`.`,
      );
    }
    const values = records.map((record) => (Object.hasOwn(record, column) && record[column]) || "");
    values.forEach((value, index) => condition.matches(value) || excludedIndices.add(index));
    if (excludedIndices.size === texts.length) {
      const valueList = formatList([...new Set(values)].filter(Boolean).sort(), "and", MAX_LISTED_VALUES);
      throw new InputError(
        `No text is left after ${mentionOption("where", conditionText)}. The column ${column} has ${valueList || "no values"}.`,
      );
    }
    const nonNumericNames = texts
      .filter((_, index) => condition.hasRange && typeof parseNumberOrKeep(values[index]) === "string")
      .map(({ name }) => name);
    if (nonNumericNames.length > 0)
      job.emitNotice(`In no range of \`where\`, since ${column} is not a number: ${formatNames(nonNumericNames)}.`);
  }
  job.emitNotice(
    `\`where\` selects ${formatInteger(texts.length - excludedIndices.size)} of ${formatCount(texts.length, "text")}.`,
  );
  return excludedIndices;
}

/** Returns `table` with only the documents that satisfy every condition. Its features must then be ranked again. */
export function selectDocuments(
  table: FrequencyTable,
  conditionTexts: readonly string[] | undefined,
  job: Job,
): FrequencyTable {
  if (!conditionTexts) return table;
  const excludedIndices = findExcludedTexts(table.documents, conditionTexts, job);
  return excludedIndices.size > 0 ? removeDocuments(table, excludedIndices) : table;
}
