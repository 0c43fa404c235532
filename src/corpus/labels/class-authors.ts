// Infers the authors of texts whose class is something else, such as a genre. They only keep texts together in folds.
import { sum } from "../../utils/lists.ts";
import { LabelSource } from "../types.ts";
import { inferAuthors, isSamePartition } from "./layout.ts";
import { isTitle, tokenizeName } from "./titles.ts";

type Labels = readonly (string | null)[];

/** Returns the labels of one source, without those that cannot be names, such as 1850 or "letter". */
function listLayoutAuthors(names: readonly string[], source: LabelSource): Labels {
  const isNameByLabel = new Map<string, boolean>();
  return inferAuthors(names, source).labels.map((label) =>
    label !== null && isNameByLabel.getOrInsertComputed(label, () => isTitle(tokenizeName(label))) ? label : null,
  );
}

/** Returns the distinct `values` of the texts with each of `keys`. */
export function collectDistinctValues(keys: Labels, values: Labels): Map<string, Set<string>> {
  const valuesByKey = new Map<string, Set<string>>();
  keys.forEach((key, index) => {
    const value = values[index];
    if (key !== null && value !== null) valuesByKey.getOrInsertComputed(key, () => new Set()).add(value);
  });
  return valuesByKey;
}

/** Whether some of `authors` have several texts, and two classes have several authors. */
function canGroupClasses(authors: Labels, classes: Labels): boolean {
  const namedAuthors = authors.filter((author) => author !== null);
  const mixedClasses = [...collectDistinctValues(classes, authors).values()].filter(({ size }) => size > 1);
  return new Set(namedAuthors).size < namedAuthors.length && mixedClasses.length > 1;
}

/** Whether most of `authors` have one class. */
function isMostlyNested(authors: Labels, classes: Labels): boolean {
  const classesByAuthor = collectDistinctValues(authors, classes);
  return 2 * sum(classesByAuthor.values().map(({ size }) => Number(size === 1))) > classesByAuthor.size;
}

/** Returns the authors that the layout indicates, if `classes` come from a column other than the author. */
export function inferUnlabeledAuthors(names: readonly string[], classes: Labels): Labels | undefined {
  const byDirectory = listLayoutAuthors(names, LabelSource.Directory);
  const byFileName = listLayoutAuthors(names, LabelSource.FileName);
  // Where both qualify, as in austen/emma_1, each file name prefix is in one directory, and is a title.
  const isDirectoryFirst = [...collectDistinctValues(byFileName, byDirectory).values()].every(({ size }) => size === 1);
  const candidates = isDirectoryFirst ? [byDirectory, byFileName] : [byFileName, byDirectory];
  return candidates.find((authors) => canGroupClasses(authors, classes));
}

/** Returns authors that subdivide `classes`, as in female/austen_emma, if they are not simply the `works`. */
export function inferNestedAuthors(
  names: readonly string[],
  classes: Labels,
  works: readonly string[],
  statedAuthors: Labels,
): Labels | undefined {
  if (canGroupClasses(statedAuthors, classes)) return statedAuthors;
  return [LabelSource.FileName, LabelSource.Directory]
    .values()
    .map((source) => listLayoutAuthors(names, source))
    .find(
      (authors) =>
        canGroupClasses(authors, classes) &&
        isMostlyNested(authors, classes) &&
        !isSamePartition(
          authors.map((author, index) => author ?? works[index]),
          works,
        ),
    );
}
