// Converts problems to a reference set and queries. Problems that share a known text count as one author.
import { encodeLabels } from "../../../clustering/labels.ts";
import { OPENED_CORPUS } from "../../../corpus/types.ts";
import type { Job } from "../../../engine/job.ts";
import { concatShared } from "../../../features/shared-arrays.ts";
import { tokenizeCorpus, type TokenStream } from "../../../features/tables/tokens.ts";
import { findCopies } from "../../../features/works/find-copies.task.ts";
import { mergeLabels } from "../../../features/works/identity.ts";
import { InputError } from "../../../utils/errors.ts";
import type { VerificationSettings } from "../../shared/verification/options.ts";
import {
  concatStreams,
  createReferenceSet,
  listTextSpans,
  type Query,
  type ReferenceSet,
  type TextSpan,
} from "../../shared/verification/core/reference-set.ts";
import type { Problem } from "./problems.ts";

/** The texts of some problems, and then any impostors. */
interface ProblemTexts {
  stream: TokenStream;
  spans: TextSpan[];
  /** By text: the index of the first text of which it is a copy. */
  copyIds: Uint32Array;
  /** By problem: the copy ids of its texts. */
  knownIds: number[][];
  unknownIds: number[];
  impostorIds: number[];
}

async function readProblemTexts(
  problems: Problem[],
  impostorStream: TokenStream | undefined,
  settings: VerificationSettings,
  job: Job,
): Promise<ProblemTexts> {
  const sources = [
    ...problems.flatMap(({ knownSources }) => knownSources),
    ...problems.map(({ unknownSource }) => unknownSource),
  ];
  // The problems determine the labels and the works, and copies are found together with the impostors.
  const readSettings = {
    ...settings,
    metadata: undefined,
    names: undefined,
    label: undefined,
    works: "files",
    keepCopies: true,
  } as const;
  const problemStream = await tokenizeCorpus(
    { [OPENED_CORPUS]: { kind: "texts", sources } },
    readSettings,
    job.withoutNotices(),
  );
  if (problemStream.texts.length !== sources.length) {
    const names = new Set(problemStream.texts.map(({ name }) => name));
    const { file } = sources.find(({ name }) => !names.has(name)) ?? sources[0];
    throw new InputError(`Each file of \`pairs\` must be one text with words, and ${file} is not.`);
  }
  const streams = impostorStream ? [problemStream, impostorStream] : [problemStream];
  const stream = streams.reduce((first, second) => concatStreams(first, second));
  const copyIds = await findCopies(
    concatShared(Uint32Array, ...streams.map(({ table }) => table.identity!.sketches)),
    job,
  );
  let end = 0;
  const takeIds = (count: number): number[] => [...copyIds.subarray(end, (end += count))];
  const knownIds = problems.map(({ knownSources }) => takeIds(knownSources.length));
  const unknownIds = takeIds(problems.length);
  return {
    stream,
    spans: listTextSpans(stream),
    copyIds,
    knownIds,
    unknownIds,
    impostorIds: takeIds(copyIds.length - end),
  };
}

/**
 * Returns a query for each of `problems`. Its reference is the impostors or, without any, the other problems' known
 * texts. An author who has a copy of the unknown text is left out of it. `authorCount` counts its authors and the candidate.
 */
export async function buildProblemQueries(
  problems: Problem[],
  impostorStream: TokenStream | undefined,
  settings: VerificationSettings,
  job: Job,
): Promise<{ referenceSet: ReferenceSet; queries: Query[]; authorCount: number }> {
  const { stream, spans, knownIds, unknownIds, impostorIds } = await readProblemTexts(
    problems,
    impostorStream,
    settings,
    job,
  );
  const firstImpostor = spans.length - impostorIds.length;
  const authorLabels = spans.map(({ author, work }, index) =>
    index < firstImpostor ? `text ${index}` : author === null ? `work ${work}` : `author ${author}`,
  );
  const impostorCopies = impostorIds.map((id, index) => [id, firstImpostor + index]);
  const authors = encodeLabels(mergeLabels(authorLabels, [...knownIds, ...impostorCopies]));
  const poolIds = [...new Set([...knownIds.flat(), ...impostorIds])];
  const referenceSet = createReferenceSet(
    stream,
    poolIds.map((id) => {
      const { name, start, end } = spans[id];
      return { name, start, end, author: String(authors[id]), work: String(id) };
    }),
  );
  const { authorIds, textIndicesByAuthor } = referenceSet;
  const textIndexById = new Map(poolIds.map((id, textIndex) => [id, textIndex]));
  const listAuthorTexts = (id: number): number[] =>
    textIndexById.has(id) ? textIndicesByAuthor[authorIds[textIndexById.get(id)!]] : [];
  const unusedIds = impostorStream ? new Set(knownIds.flat()) : [];
  const queries = problems.map((_, index): Query => {
    const [[firstKnownId], unknownId] = [knownIds[index], unknownIds[index]];
    const ownIds = new Set(knownIds[index]).difference(new Set([unknownId]));
    const relatedTexts = new Set([firstKnownId, unknownId, ...unusedIds].flatMap(listAuthorTexts));
    return {
      span: spans[unknownId],
      excludedTextIndices: [...relatedTexts].filter((textIndex) => !ownIds.has(poolIds[textIndex])),
      candidateIds: [authorIds[textIndexById.get(firstKnownId)!]],
    };
  });
  const unusedAuthorCount = new Set([...unusedIds].map((id) => authors[id])).size;
  return { referenceSet, queries, authorCount: textIndicesByAuthor.length - Math.max(0, unusedAuthorCount - 1) };
}
