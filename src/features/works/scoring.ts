// Prepares a table for scores and classifiers, so that no text is evidence for itself.
import type { GroupSettings, WorkSettings } from "../../corpus/work-options.ts";
import { normalizeKey } from "../../corpus/names.ts";
import { LabelSource, type TextInfo } from "../../corpus/types.ts";
import { formatNames } from "../../corpus/validation.ts";
import type { Job } from "../../engine/job.ts";
import { formatCount, formatList } from "../../utils/format.ts";
import { removeDocuments, replaceDocuments } from "./subset.ts";
import type { FrequencyTable } from "../types.ts";
import { assignGroups, checkLargestGroups } from "./groups.ts";
import { listCopyGroups } from "./identity.ts";

/** How an analysis uses the labels of a corpus. */
export interface Scoring {
  /** Whether it compares each work with the others, as cross-validation does and clustering does not. */
  holdsOutWorks: boolean;
  /** Whether the labels are the candidate authors of other texts. */
  hasCandidates?: boolean;
}

/** Directories and file names with these labels have texts whose authors are not known. */
const UNKNOWN_AUTHOR_PATTERN =
  /^(unknown|anon|anonym|anonyme|anonymous|anonymus|disputed|questioned|unattributed|unbekannt|inconnu|anonimo)$/;

/** Returns the indices of the documents that are copies of another with the same label, or that have no label. */
export function findRedundantCopies({ documents, identity }: FrequencyTable): Set<number> {
  const groups = identity ? listCopyGroups(documents, identity.copyIds) : [];
  return new Set(
    groups.flatMap(([original, ...copies]) => {
      const labels = new Set([documents[original].author, null]);
      return copies.filter((index) => labels.size === labels.add(documents[index].author).size);
    }),
  );
}

function excludeCopies(table: FrequencyTable, job: Job): FrequencyTable {
  const copyIndices = findRedundantCopies(table);
  if (copyIndices.size > 0) {
    const names = table.documents.filter((_, index) => copyIndices.has(index)).map(({ name }) => name);
    job.emitNotice(`Excluded ${formatCount(names.length, "copy", "copies")} of other texts: ${formatNames(names)}.`);
    table = removeDocuments(table, copyIndices);
  }
  const conflicts = listCopyGroups(table.documents, table.identity!.copyIds).map((indices) =>
    formatList(
      indices.map((index) => table.documents[index].name),
      "=",
      2,
    ),
  );
  if (conflicts.length > 0)
    job.emitNotice(`Copies with different labels, so one is mislabeled: ${formatNames(conflicts)}.`);
  return table;
}

function clearUnknownAuthors(table: FrequencyTable): FrequencyTable {
  const unknownAuthors = new Set(
    new Set(table.documents.map(({ author }) => author))
      .values()
      .filter((author) => author !== null && UNKNOWN_AUTHOR_PATTERN.test(normalizeKey(author))),
  );
  if (unknownAuthors.size === 0 || !hasInferredLabels(table)) return table;
  const clearAuthor = (text: TextInfo): TextInfo =>
    unknownAuthors.has(text.author) ? { ...text, author: null } : text;
  return replaceDocuments(table, table.documents.map(clearAuthor));
}

/** Whether every label was inferred from the file names, or every label from the directories. */
export function hasInferredLabels({ labelSources }: FrequencyTable): boolean {
  const [source] = labelSources;
  return labelSources.length === 1 && (source === LabelSource.FileName || source === LabelSource.Directory);
}

/** Keeps one of each set of copies, and groups the texts that must be held out together. */
export function prepareForScoring(
  table: FrequencyTable,
  { holdsOutWorks, hasCandidates }: Scoring,
  { keepCopies, groupBy }: WorkSettings & GroupSettings,
  job: Job,
): FrequencyTable {
  if (table.identity && hasCandidates) table = clearUnknownAuthors(table);
  if (table.identity && !keepCopies) table = excludeCopies(table, job);
  if (holdsOutWorks || hasCandidates || groupBy !== undefined) table = assignGroups(table, groupBy, job);
  if (holdsOutWorks) checkLargestGroups(table, job);
  return table;
}
