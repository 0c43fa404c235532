// Groups: the texts that are held out together. A group is a work, unless the texts are grouped by a column.
import { collectDistinctValues } from "../../corpus/labels/class-authors.ts";
import { removeSegmentNumber } from "../../corpus/labels/layout.ts";
import { normalizeKey } from "../../corpus/names.ts";
import { listColumns } from "../../corpus/fields.ts";
import { getHoldOutGroup } from "../../corpus/types.ts";
import { formatNames } from "../../corpus/validation.ts";
import type { Job } from "../../engine/job.ts";
import { mentionOption } from "../../options/options.ts";
import { InputError, UsageError } from "../../utils/errors.ts";
import { formatCount, formatInteger, formatList, formatPercent } from "../../utils/format.ts";
import { groupBy, sum } from "../../utils/lists.ts";
import { getDocumentLengths, replaceDocuments } from "./subset.ts";
import type { FrequencyTable } from "../types.ts";
import { getMetadataValue, mergeLabels } from "./identity.ts";

/** A group with more than this fraction of an author's words is most of that author. One of two equal works is not. */
const MAJORITY_FRACTION = 2 / 3;
/** Without a group that has this fraction of an author's words, too little remains to represent the author. */
export const DOMINANT_FRACTION = 0.9;

/** Returns "author" if the classes are something else, and some class has several authors. */
function findDefaultColumn({ documents, identity }: FrequencyTable): string | undefined {
  if (!identity || !documents.some(({ metadata }) => metadata)) return undefined;
  const authorsByClass = collectDistinctValues(
    documents.map(({ author }) => author),
    documents.map((text) => getMetadataValue(text, "author") ?? null),
  );
  const authors = new Set(authorsByClass.values().flatMap((classAuthors) => classAuthors));
  return authors.size > 1 && authorsByClass.values().some(({ size }) => size > 1) ? "author" : undefined;
}

function assertGroupColumnExists({ documents }: FrequencyTable, column: string): void {
  const columns = listColumns(documents.map(({ metadata }) => metadata));
  if (columns.some((heading) => normalizeKey(heading) === normalizeKey(column))) return;
  const cause = normalizeKey(column) === "author" ? ", which is the class" : "";
  throw new UsageError(`\`groupBy\` expects ${formatList(["work", ...columns], "or")}, but got "${column}"${cause}.`);
}

/** Gives each text a `group` by `requestedColumn`, or by its author if its class is something else. No work is split. */
export function assignGroups(table: FrequencyTable, requestedColumn: string | undefined, job: Job): FrequencyTable {
  const groupColumn = requestedColumn ?? findDefaultColumn(table);
  if (groupColumn === undefined || normalizeKey(groupColumn) === "work") return table;
  assertGroupColumnExists(table, groupColumn);
  const { documents } = table;
  const valueByKey = new Map<string, string>();
  const values = documents.map((text) => {
    const value = getMetadataValue(text, groupColumn);
    return value === undefined ? text.work : valueByKey.getOrInsert(normalizeKey(value), value);
  });
  const groups = mergeLabels(
    values,
    groupBy(documents.keys(), (index) => documents[index].work),
  );
  const classes = documents.map(({ author }) => author);
  if (
    collectDistinctValues(classes, groups)
      .values()
      .every(({ size }) => size === 1)
  ) {
    throw new InputError(
      `Each class has only one ${groupColumn}, so none can be held out. Set \`groupBy\` to work or to another column.`,
    );
  }
  job.emitNotice(
    `Grouped by ${groupColumn} into ${formatCount(new Set(groups).size, "group")}, each held out as a whole.`,
  );
  const groupedDocuments = documents.map((text, index) => ({ ...text, group: groups[index] }));
  return { ...replaceDocuments(table, groupedDocuments), groupColumn };
}

interface LargestGroup {
  author: string;
  name: string;
  fileCount: number;
  /** Of the author's words or, in a table without lengths, of the author's texts. */
  fraction: number;
}

/** Returns the largest group of each author. */
function listLargestGroups(table: FrequencyTable): LargestGroup[] {
  const { documents } = table;
  const lengths = getDocumentLengths(table);
  const sumLengths = (indices: number[]): number => sum(indices.map((index) => lengths[index] || 1));
  const labeledIndices = documents.keys().filter((index) => documents[index].author !== null);
  return groupBy(labeledIndices, (index) => documents[index].author).map((authorIndices) => {
    const groups = groupBy(authorIndices, (index) => getHoldOutGroup(documents[index]));
    const groupLengths = groups.map(sumLengths);
    const maxLength = groupLengths.reduce((a, b) => Math.max(a, b));
    const indices = groups[groupLengths.indexOf(maxLength)];
    const [author, name] = [documents[indices[0]].author!, getHoldOutGroup(documents[indices[0]])];
    const fileCount = new Set(indices.map((index) => removeSegmentNumber(documents[index].name))).size;
    return { author, name, fileCount, fraction: maxLength / sum(groupLengths) };
  });
}

/**
 * Throws if nearly all of an author's text is numbered files that may or may not be one work. Otherwise emits a notice
 * about the groups without which little of their author remains.
 */
export function checkLargestGroups(table: FrequencyTable, job: Job): void {
  if (!table.identity) return;
  const ambiguousWorks = new Set(table.groupColumn ? [] : table.identity.ambiguousWorks);
  const groups = listLargestGroups(table);
  const ambiguousGroup = groups.find(
    ({ name, fileCount, fraction }) => fileCount > 1 && fraction >= DOMINANT_FRACTION && ambiguousWorks.has(name),
  );
  if (ambiguousGroup) {
    const { name, author, fileCount, fraction } = ambiguousGroup;
    throw new InputError(
      `The ${formatInteger(fileCount)} numbered files of ${name} may be parts of one work or separate works. As one work, they leave ${fraction < 1 ? "almost " : ""}nothing by ${author} to compare them with. ` +
        `Set ${mentionOption("works", "files")} if they are separate, or ${mentionOption("works", "titles")} if they are parts, or assign works in \`metadata\`.`,
    );
  }
  const descriptions = groups
    .filter(
      ({ fileCount, fraction }) => fraction < 1 && fraction > (fileCount > 1 ? MAJORITY_FRACTION : DOMINANT_FRACTION),
    )
    .map(({ name, author, fraction }) => `${name} (${formatPercent(fraction)} of ${author})`);
  if (descriptions.length > 0)
    job.emitNotice(`Holding these out removes most of their class: ${formatNames(descriptions)}.`);
}
