// The one definition of a work: texts that their names or a column assign to it, and the copies of those texts.
import type { Labeling } from "../../corpus/labels/assign.ts";
import { isSamePartition, removeSegmentNumber } from "../../corpus/labels/layout.ts";
import type { WorkSettings } from "../../corpus/work-options.ts";
import { inferWorks, type InferredWorks } from "../../corpus/labels/works.ts";
import { normalizeKey } from "../../corpus/names.ts";
import type { TextInfo } from "../../corpus/types.ts";
import type { Job } from "../../engine/job.ts";
import { groupBy } from "../../utils/lists.ts";
import type { DocumentIdentity, FrequencyTable } from "../types.ts";
import { findCopies } from "./find-copies.task.ts";
import { sketchTable } from "./sketches.ts";

/** Identical rows with this many nonzero counts are certain to be recognized as copies when a table is read. */
const MIN_RECOGNIZABLE_CELLS = 20;

/** Returns the value of a metadata column, whatever the case of its heading. */
export function getMetadataValue({ metadata = {} }: TextInfo, column: string): string | undefined {
  return Object.entries(metadata).find(([heading]) => normalizeKey(heading) === normalizeKey(column))?.[1];
}

/** Returns the author of a text, even if its class is something else. */
export function getAuthor(text: TextInfo): string | null {
  return getMetadataValue(text, "author") ?? text.author;
}

function inferTextWorks(texts: readonly TextInfo[], mode?: WorkSettings["works"]): InferredWorks {
  const names = texts.map(({ name }) => removeSegmentNumber(name));
  return inferWorks(names, texts.map(getAuthor), mode);
}

/** Returns `labels`, in which those of the texts in each of `groups` are merged into that of the group's first text. */
export function mergeLabels(labels: readonly string[], groups: Iterable<readonly number[]>): string[] {
  const parents = new Map<string, string>();
  const findRoot = (label: string): string => {
    const ancestors = [];
    for (; parents.has(label); label = parents.get(label)!) ancestors.push(label);
    for (const ancestor of ancestors) parents.set(ancestor, label);
    return label;
  };
  for (const group of groups) {
    const root = findRoot(labels[group[0]]);
    for (const index of group) if (findRoot(labels[index]) !== root) parents.set(findRoot(labels[index]), root);
  }
  return parents.size === 0 ? [...labels] : labels.map(findRoot);
}

/**
 * Returns the indices of each text that has copies and of those copies. The presumed original comes first: of the texts
 * with a label, the one with the shortest name.
 */
export function listCopyGroups(texts: readonly TextInfo[], copyIds: Uint32Array): number[][] {
  if (copyIds.every((copyId, index) => copyId === index)) return [];
  const compareTexts = (a: TextInfo, b: TextInfo): number =>
    Number(a.author === null) - Number(b.author === null) || a.name.length - b.name.length;
  return groupBy(texts.keys(), (index) => copyIds[index])
    .filter(({ length }) => length > 1)
    .map((indices) => indices.sort((a, b) => compareTexts(texts[a], texts[b])));
}

/** Returns `texts`, in which copies have the work of their original, and `identity` with those works. */
export function mergeCopies(
  texts: readonly TextInfo[],
  identity: DocumentIdentity,
): { texts: TextInfo[]; identity: DocumentIdentity } {
  const groups = listCopyGroups(texts, identity.copyIds);
  if (groups.length === 0) return { texts: [...texts], identity };
  const works = mergeLabels(
    texts.map(({ work }) => work),
    groups,
  );
  const ambiguousWorks = new Set(identity.ambiguousWorks);
  const mergedAmbiguousWorks = new Set(works.filter((_, index) => ambiguousWorks.has(texts[index].work)));
  return {
    texts: texts.map((text, index) => ({ ...text, work: works[index] })),
    identity: { ...identity, ambiguousWorks: identity.ambiguousWorks && [...mergedAmbiguousWorks] },
  };
}

/** Finds the copies among `texts` by their `sketches`, and merges their works. */
export async function identifyTexts(
  { texts, ambiguousWorks }: Pick<Labeling, "texts" | "ambiguousWorks">,
  sketches: Uint32Array,
  { keepCopies }: WorkSettings,
  job: Job,
): Promise<{ texts: TextInfo[]; identity: DocumentIdentity }> {
  const copyIds = keepCopies ? Uint32Array.from(texts.keys()) : await findCopies(sketches, job);
  return mergeCopies(texts, { sketches, copyIds, ambiguousWorks: ambiguousWorks && [...ambiguousWorks] });
}

/** Finds the copies among the rows of an imported table, each of which is a document. */
export async function identifyRows(table: FrequencyTable, settings: WorkSettings, job: Job): Promise<FrequencyTable> {
  const { works, ambiguousWorks } = inferTextWorks(table.texts, settings.works);
  const isInferred = settings.works !== "files" && table.texts.every(({ work }, row) => work === works[row]);
  const labeling = { texts: table.texts, ambiguousWorks: isInferred ? ambiguousWorks : null };
  const { texts, identity } = await identifyTexts(labeling, sketchTable(table), settings, job);
  return { ...table, texts, documents: texts, identity };
}

function isRecognizableCopy(a: ArrayLike<number>, b: ArrayLike<number>): boolean {
  let nonzeroCount = 0;
  for (let column = 0; column < a.length; column++) {
    if (a[column] !== b[column]) return false;
    if (a[column] > 0) nonzeroCount++;
  }
  return nonzeroCount >= MIN_RECOGNIZABLE_CELLS;
}

/** Whether a table with only the names, authors and `counts` of `texts` would be read back with the same works. */
export function canInferWorks(texts: readonly TextInfo[], counts: readonly ArrayLike<number>[]): boolean {
  const works = texts.map(({ work }) => work);
  const { works: inferredWorks } = inferTextWorks(texts.map(({ name, author, work }) => ({ name, author, work })));
  if (inferredWorks.every((work, row) => work === works[row])) return true;
  const copyGroups = groupBy(texts.keys(), (row) => works[row]).map(([firstRow, ...rows]) => [
    firstRow,
    ...rows.filter((row) => isRecognizableCopy(counts[firstRow], counts[row])),
  ]);
  return isSamePartition(mergeLabels(inferredWorks, copyGroups), works);
}
