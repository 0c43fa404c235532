// Infers from the names of texts which of them are parts of one work.
import { removeCopyMarkers } from "./name-words.ts";
import type { WorkSettings } from "../work-options.ts";
import { Evidence } from "./titles.ts";
import { PathParser, type WorkCandidate } from "./work-candidates.ts";

export interface InferredWorks {
  works: string[];
  /** The works whose files could as well be separate works, such as numbered essays. */
  ambiguousWorks: Set<string>;
}

/** The texts that have one candidate key. */
interface Series {
  author: string | null;
  titleKey: string;
  partNumbers: Set<number>;
  textCount: number;
}

/** Parts II and IV are a sequence with gaps. Richard II and Richard III are none, nor are Henry IV and Henry V. */
function isSequence({ partNumbers }: Series): boolean {
  return partNumbers.has(1) ? partNumbers.has(0) || partNumbers.has(2) : partNumbers.has(2) && partNumbers.has(4);
}

/** Returns a predicate for whether the other texts' names confirm a candidate. */
function createCandidateTest(
  candidateLists: readonly WorkCandidate[][],
  authors: readonly (string | null)[],
): (candidate: WorkCandidate) => boolean {
  const seriesByKey = new Map<string, Series>();
  const textCountByAuthor = new Map<string | null, number>();
  candidateLists.forEach((candidates, index) => {
    const author = authors[index];
    textCountByAuthor.set(author, (textCountByAuthor.get(author) ?? 0) + 1);
    for (const { key, titleKey, partNumber, evidence } of candidates)
      if (evidence)
        seriesByKey.getOrInsertComputed(key, () => ({
          author,
          titleKey,
          partNumbers: new Set([partNumber]),
          textCount: 0,
        }));
  });
  for (const candidates of candidateLists) {
    for (const { key, partNumber } of candidates) {
      const series = seriesByKey.get(key);
      if (!series) continue;
      series.partNumbers.add(partNumber);
      series.textCount++;
    }
  }
  const seriesByTitle = Map.groupBy(seriesByKey.values(), ({ titleKey }) => titleKey);

  return ({ key, titleKey, evidence }) => {
    if (evidence === undefined || evidence === Evidence.Marker || evidence === Evidence.Number) return true;
    const series = seriesByKey.get(key)!;
    if (!isSequence(series)) return false;
    if (evidence === Evidence.Sequence) return true;
    const { author, textCount } = series;
    if (author === null || textCount === textCountByAuthor.get(author)) return false;
    return evidence === Evidence.Weak || seriesByTitle.get(titleKey)!.length === 1;
  };
}

/**
 * In a directory per author, a title that several authors have, such as ann/entry_1 and bob/entry_1, may name a kind of
 * text, so it is only weak evidence.
 */
function weakenSharedTitles(candidateLists: WorkCandidate[][], paths: readonly string[]): void {
  const numberedCandidates = candidateLists.flatMap(([candidate, ...others], index) =>
    candidate.evidence === Evidence.Number && others.length > 0 && paths[index].includes("/") ? [candidate] : [],
  );
  for (const candidates of Map.groupBy(numberedCandidates, ({ label }) => label).values()) {
    if (candidates.every(({ key }) => key === candidates[0].key)) continue;
    for (const candidate of candidates) candidate.evidence = Evidence.Weak;
  }
}

/** Returns a distinct name for each key: its label or, if other works have that label, a path that ends in it. */
function nameWorks(
  choices: readonly WorkCandidate[],
  paths: readonly string[],
  authors: readonly (string | null)[],
): Map<string, string> {
  const firstIndices = new Map<string, number>();
  choices.forEach(({ key }, index) => firstIndices.getOrInsert(key, index));
  const nameByKey = new Map<string, string>();
  for (const [label, indices] of Map.groupBy(firstIndices.values(), (index) => choices[index].label)) {
    for (const index of indices) {
      const [path, author] = [paths[index], authors[index]];
      const directory = label.includes("/") ? "" : path.slice(0, path.lastIndexOf("/") + 1);
      const prefix = author === null || directory.includes(author) ? directory : `${author}/${directory}`;
      nameByKey.set(choices[index].key, indices.length > 1 ? prefix + label : label);
    }
  }
  return nameByKey;
}

function computeWorks(
  names: readonly string[],
  authors: readonly (string | null)[],
  mode?: WorkSettings["works"],
): InferredWorks {
  if (mode === "files") return { works: [...names], ambiguousWorks: new Set() };
  const paths = names.map((name) => removeCopyMarkers(name.normalize()));
  const parsePaths = (isEveryWordTitle: boolean, shouldParse: (index: number) => boolean): WorkCandidate[][] => {
    const parsers = new Map<string | null, PathParser>();
    const getParser = (author: string | null): PathParser =>
      parsers.getOrInsertComputed(author, () => new PathParser(author, isEveryWordTitle));
    let candidates: WorkCandidate[] = [];
    return paths.map((path, index) => {
      // The segments of a text are consecutive rows of a table.
      if (path === paths[index - 1] && authors[index] === authors[index - 1]) return candidates;
      return (candidates = shouldParse(index) ? getParser(authors[index]).listCandidates(path) : []);
    });
  };
  const chooseCandidates = (lists: WorkCandidate[][]): WorkCandidate[] => {
    if (mode !== "titles") weakenSharedTitles(lists, paths);
    const isConfirmed = createCandidateTest(lists, authors);
    return lists.map((candidates) => candidates.find(isConfirmed)!);
  };
  const candidateLists = parsePaths(mode === "titles", () => true);
  let choices = chooseCandidates(candidateLists);
  // Where most files are parts of titled works, so is corelli_romance_2, although its title is a kind of text.
  const unsplitCount = choices.filter(({ evidence }) => !evidence).length;
  if (mode !== "titles" && unsplitCount > 0 && 2 * unsplitCount < paths.length) {
    const titledLists = parsePaths(true, (index) => !choices[index].evidence);
    choices = chooseCandidates(
      candidateLists.map((list, index) => (choices[index].evidence ? list : titledLists[index])),
    );
  }
  const nameByKey = nameWorks(choices, paths, authors);
  const works = choices.map(({ key }) => nameByKey.get(key)!);
  const ambiguousWorks = new Set(works.filter((_, index) => mode !== "titles" && choices[index].evidence));
  works.forEach((work, index) => choices[index].evidence === Evidence.Marker && ambiguousWorks.delete(work));
  return { works, ambiguousWorks };
}

/** A run infers the works of the same texts when it labels them, when it merges copies, and when it writes a table. */
let lastInference: { key: string; result: InferredWorks } | undefined;

/** Files are one work if their names have the same author and title, and differ only in the designation of a part. */
export function inferWorks(
  names: readonly string[],
  authors: readonly (string | null)[],
  mode?: WorkSettings["works"],
): InferredWorks {
  const key = JSON.stringify([names, authors, mode]);
  if (lastInference?.key !== key) lastInference = { key, result: computeWorks(names, authors, mode) };
  const { works, ambiguousWorks } = lastInference.result;
  return { works: [...works], ambiguousWorks: new Set(ambiguousWorks) };
}
