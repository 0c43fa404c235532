import type { TextInfo } from "../../corpus/types.ts";
import type { Job } from "../../engine/job.ts";
import type { FrequencyTable } from "../../features/types.ts";
import { findCopies } from "../../features/works/find-copies.task.ts";
import { listCopyGroups } from "../../features/works/identity.ts";
import { getSketch, haveSameWords, sketchTable } from "../../features/works/sketches.ts";
import { formatList } from "../../utils/format.ts";
import { findSimilarLabels } from "./similar-labels.ts";
import type { CorpusWarning } from "./types.ts";

const MAX_NAMES_PER_WARNING = 5;

/** Returns one warning, or none if `texts` is empty. `formatMessage` receives the texts' names as a phrase. */
export function createWarnings(
  kind: CorpusWarning["kind"],
  texts: readonly TextInfo[],
  formatMessage: (nameList: string) => string,
): CorpusWarning[] {
  const names = texts.map(({ name }) => name);
  if (names.length === 0) return [];
  return [{ kind, message: formatMessage(formatList(names, "and", MAX_NAMES_PER_WARNING)), texts: names }];
}

export async function findDuplicateWarnings(table: FrequencyTable, job: Job): Promise<CorpusWarning[]> {
  const { documents, identity } = table;
  const sketches = identity?.sketches ?? sketchTable(table);
  const copyIds = identity?.copyIds ?? (await findCopies(sketches, job));
  return listCopyGroups(documents, copyIds).flatMap((indices) => {
    const isExact = indices.every((index) =>
      haveSameWords(getSketch(sketches, index), getSketch(sketches, indices[0])),
    );
    const texts = indices.toSorted((a, b) => a - b).map((index) => documents[index]);
    return createWarnings(
      "duplicate",
      texts,
      (nameList) => `${nameList} have ${isExact ? "" : "almost "}the same words.`,
    );
  });
}

export function findLabelWarnings(texts: readonly TextInfo[]): CorpusWarning[] {
  const labeledTexts = texts.filter(({ author }) => author !== null);
  const textsByAuthor = Map.groupBy(labeledTexts, ({ author }) => author!);
  const singleWorkGroups = [...textsByAuthor.values()].filter((group) =>
    group.every(({ work }) => work === group[0].work),
  );
  const singleWorkAuthors = singleWorkGroups.map(([{ author }]) => `"${author}"`);
  const authorList = formatList(singleWorkAuthors, "and", MAX_NAMES_PER_WARNING);
  const unlabeledTexts = textsByAuthor.size > 0 ? texts.filter(({ author }) => author === null) : [];
  return [
    ...findSimilarLabels([...textsByAuthor.keys()]).flatMap(([a, b]) =>
      createWarnings("similar", textsByAuthor.get(b)!, () => `"${a}" and "${b}" may be one author, but count as two.`),
    ),
    ...createWarnings(
      "single",
      singleWorkGroups.flat(),
      () => `Only one work each, so none to compare it with: ${authorList}.`,
    ),
    ...createWarnings("unlabelled", unlabeledTexts, (nameList) => `No author: ${nameList}.`),
  ];
}
