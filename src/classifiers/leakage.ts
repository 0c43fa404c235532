// Detects leakage: a test text that belongs to a work, or to a group of works, in the training set.
import { inferAuthors, removeSegmentNumber } from "../corpus/labels/layout.ts";
import type { WorkSettings } from "../corpus/work-options.ts";
import { inferWorks } from "../corpus/labels/works.ts";
import { normalizeKey } from "../corpus/names.ts";
import { getHoldOutGroup, LabelSource, type TextInfo } from "../corpus/types.ts";
import type { Job } from "../engine/job.ts";
import { concatShared } from "../features/shared-arrays.ts";
import { getDocumentLengths } from "../features/works/subset.ts";
import type { FrequencyTable, StringTable, Vocabulary } from "../features/types.ts";
import { findCopies } from "../features/works/find-copies.task.ts";
import { getAuthor, getMetadataValue } from "../features/works/identity.ts";
import { findSketchBlock, getSketch, haveSameWords, packSketches, sketchTable } from "../features/works/sketches.ts";
import { groupBy } from "../utils/lists.ts";

/** `wordCount` is null unless the work is a single text with the same name as the work. */
export type WorkIdentity = [name: string, wordCount: number | null];

/** The arrays are by document. */
export interface ReferenceDocuments {
  names: string[];
  /** Even if the class is something else. */
  authors: (string | null)[];
  works: string[];
  groups: string[];
  groupColumn: string | null;
  hasInferredWorks: boolean;
  /** Of all words. Null for an imported table. */
  wordSketches: Uint32Array | null;
  /** Of only the selected features, for comparison with a table. Null if no features are selected yet. */
  featureSketches: Uint32Array | null;
}

/** What identifies the texts of a training set. */
export interface Reference {
  works: WorkIdentity[];
  /** Null for a version 1 index or model, whose works are recognized only by their names and lengths. */
  documents: ReferenceDocuments | null;
}

function listWorkIdentities(table: FrequencyTable): WorkIdentity[] {
  const lengths = getDocumentLengths(table);
  const isSegmented = table.tokenization?.segment !== undefined;
  return table.documents.map(({ name, work }, index) => [
    work,
    (work === name && !isSegmented && lengths[index]) || null,
  ]);
}

function getSketchFeatures({ blocks }: Pick<Vocabulary, "blocks">): StringTable {
  return blocks[findSketchBlock(blocks)].featureNames;
}

/** Describes the documents of `table` that satisfy `isIncluded`. `vocabulary` has the features that were selected. */
export function describeReference(
  table: FrequencyTable,
  vocabulary: Pick<Vocabulary, "blocks"> | undefined,
  isIncluded = ({ author }: TextInfo): boolean => author !== null,
): Reference {
  const { identity, tokenization, groupColumn = null } = table;
  const indices = [...table.documents.keys()].filter((index) => isIncluded(table.documents[index]));
  const workIdentities = listWorkIdentities(table);
  const works = groupBy(indices, (index) => table.documents[index].work).map(([index]) => workIdentities[index]);
  if (!identity && !groupColumn) return { works, documents: null };
  const texts = indices.map((index) => table.documents[index]);
  const selectSketches = (sketches: Uint32Array): Uint32Array =>
    texts.length === table.documents.length
      ? sketches
      : packSketches(indices.map((index) => getSketch(sketches, index)));
  const documents = {
    names: texts.map(({ name }) => removeSegmentNumber(name)),
    authors: texts.map(getAuthor),
    works: texts.map(({ work }) => work),
    groups: texts.map(getHoldOutGroup),
    groupColumn,
    hasInferredWorks: Boolean(identity?.ambiguousWorks),
    wordSketches: identity && tokenization ? selectSketches(identity.sketches) : null,
    featureSketches: vocabulary ? selectSketches(sketchTable(table, getSketchFeatures(vocabulary))) : null,
  };
  return { works, documents };
}

/** Returns, for each of the `ids` after the first `referenceCount`, the indices of the references with the same id. */
function matchIds(ids: ArrayLike<unknown>, referenceCount: number): number[][] {
  const indicesById = Map.groupBy(Array(referenceCount).keys(), (index) => ids[index]);
  return Array.from(
    { length: ids.length - referenceCount },
    (_, index) => indicesById.get(ids[referenceCount + index]) ?? [],
  );
}

/** Returns each text's author as the reference spells it, if its labels or its path have one of those authors. */
function findKnownAuthors(texts: readonly TextInfo[], { authors }: ReferenceDocuments): (string | null)[] {
  const authorByKey = new Map(
    new Set(authors).values().flatMap((author) => (author ? [[normalizeKey(author), author]] : [])),
  );
  const { labels: prefixes } = inferAuthors(
    texts.map(({ name }) => name),
    LabelSource.FileName,
  );
  return texts.map((text, index) => {
    const labels = [getAuthor(text), prefixes[index], ...text.name.split("/").slice(0, -1)];
    return (
      labels
        .values()
        .map((label) => authorByKey.get(normalizeKey(label ?? "")))
        .find(Boolean) ?? null
    );
  });
}

/** Infers the works of both sides together, since part II is recognized only beside part I. */
function matchByTitle(texts: readonly TextInfo[], documents: ReferenceDocuments): number[][] {
  const authors = findKnownAuthors(texts, documents);
  if (authors.every((author) => author === null)) return [];
  // In a directory of its own, a name without a title, such as smith_01, matches no other.
  const names = texts.map(({ name }) => `-/${removeSegmentNumber(name)}`);
  const { works } = inferWorks([...documents.names, ...names], [...documents.authors, ...authors]);
  return matchIds(works, documents.names.length);
}

function matchByColumn(texts: readonly TextInfo[], documents: ReferenceDocuments, column: string): number[][] {
  const isAuthorColumn = normalizeKey(column) === "author";
  const referenceValues = isAuthorColumn ? documents.authors : documents.groups;
  const values = isAuthorColumn
    ? findKnownAuthors(texts, documents)
    : texts.map((text) => getMetadataValue(text, column));
  const keys = [...referenceValues, ...values].map((value, index) => (value ? normalizeKey(value) : index));
  return matchIds(keys, referenceValues.length);
}

/** Returns the sketches of both sides, of the same words if a table on either side lacks some. */
function getComparableSketches(
  table: FrequencyTable,
  { wordSketches, featureSketches }: ReferenceDocuments,
  vocabulary: Pick<Vocabulary, "blocks"> | undefined,
): [reference: Uint32Array, test: Uint32Array] | undefined {
  if (!table.identity) return undefined;
  if (wordSketches && (table.tokenization || !featureSketches)) return [wordSketches, table.identity.sketches];
  return featureSketches && vocabulary
    ? [featureSketches, sketchTable(table, getSketchFeatures(vocabulary))]
    : undefined;
}

/**
 * Returns, for each document of `table`, the groups of `reference` that contain its work: by its name, by its content, or
 * by its value in the column that defines the groups. `vocabulary` is that which `describeReference` received.
 */
export async function findOwnGroups(
  table: FrequencyTable,
  { works, documents }: Reference,
  vocabulary: Pick<Vocabulary, "blocks"> | undefined,
  { keepCopies }: WorkSettings,
  job: Job,
): Promise<string[][]> {
  const texts = table.documents;
  const lengthByWork = new Map(works);
  // Two directories may each have a smith_01, so single texts of the same name must also have the same length.
  const namedWorks = listWorkIdentities(table).map(([work, length]) => {
    const referenceLength = lengthByWork.get(work);
    const isSingle = referenceLength !== null && length !== null;
    return referenceLength !== undefined && (!isSingle || referenceLength === length) ? { work, isSingle } : undefined;
  });
  if (!documents) return namedWorks.map((namedWork) => (namedWork ? [namedWork.work] : []));

  const sketches = getComparableSketches(table, documents, vocabulary);
  const indexByWork = new Map(documents.works.map((work, index) => [work, index]));
  const matchesByName = namedWorks.map((namedWork, index) => {
    if (!namedWork) return [];
    const referenceIndex = indexByWork.get(namedWork.work)!;
    // Excerpts have the same length too.
    const isOtherText =
      namedWork.isSingle &&
      !keepCopies &&
      sketches?.[0] === documents.wordSketches &&
      table.tokenization !== null &&
      !haveSameWords(getSketch(sketches[0], referenceIndex), getSketch(sketches[1], index));
    return isOtherText ? [] : [referenceIndex];
  });
  const matchLists = [
    sketches && !keepCopies
      ? matchIds(await findCopies(concatShared(Uint32Array, ...sketches), job), documents.names.length)
      : [],
    matchesByName,
    documents.hasInferredWorks && table.identity?.ambiguousWorks ? matchByTitle(texts, documents) : [],
    documents.groupColumn ? matchByColumn(texts, documents, documents.groupColumn) : [],
  ];
  const groupsByWork = new Map<string, string[]>();
  for (const [work, indices] of Map.groupBy(texts.keys(), (index) => texts[index].work)) {
    const matches = new Set(matchLists.flatMap((matchList) => indices.map((index) => matchList[index] ?? [])));
    groupsByWork.set(work, [...new Set([...matches].flat().map((index) => documents.groups[index]))]);
  }
  return texts.map(({ work }) => groupsByWork.get(work)!);
}
