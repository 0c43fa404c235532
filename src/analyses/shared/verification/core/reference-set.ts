// The texts that an unknown text is compared with: those of the candidates and of the impostors, as one token stream.
import { encodeLabels } from "../../../../clustering/labels.ts";
import { getHoldOutGroup, type TextInfo } from "../../../../corpus/types.ts";
import { withWorkspace } from "../../../../engine/workspace.ts";
import { copyInLexicon, copyInStrings, copyOutStrings, getStringCount } from "../../../../features/string-table.ts";
import { tabulateSpans, type TokenStream } from "../../../../features/tables/tokens.ts";
import type { FrequencyTable, StringTable } from "../../../../features/types.ts";
import { groupBy } from "../../../../utils/lists.ts";
import { createSharedArray } from "../../../../utils/typed-arrays.ts";

/** The tokens of a stream from `start` up to `end`. */
export interface Span {
  start: number;
  end: number;
}

export type TextSpan = TextInfo & Span;

/** Asks whether each of `candidateIds` wrote `span`, as if the reference set lacked `excludedTextIndices`. */
export interface Query {
  span: Span;
  excludedTextIndices: number[];
  candidateIds: number[];
  /** The other known authors, who are scored only to find the best. */
  rivalIds?: number[];
}

export interface ReferenceSet {
  stream: TokenStream;
  /** Consecutive files of one work are one text. */
  texts: TextSpan[];
  /** `authorIds` and `workIds` are indexed by text. */
  authorIds: Uint32Array;
  workIds: Uint32Array;
  textIndicesByAuthor: number[][];
  textIndicesByWork: number[][];
}

/** Appends the texts of `second` to those of `first`. The merged vocabulary is not in rank order. */
export function concatStreams(first: TokenStream, second: TokenStream): TokenStream {
  const offset = first.starts[first.texts.length];
  const starts = Uint32Array.from([...first.starts, ...second.starts.subarray(1).map((start) => offset + start)]);
  const tokens = createSharedArray(Uint32Array, starts.at(-1)!);
  tokens.set(first.tokens.subarray(0, offset));
  const vocabulary = withWorkspace((workspace) => {
    const { kernels } = workspace;
    const lexicon = copyInLexicon(workspace, first.vocabulary);
    const idMap = workspace.allocate(Uint32Array, getStringCount(second.vocabulary));
    kernels.internStrings(lexicon, copyInStrings(workspace, second.vocabulary), idMap);
    for (const textIndex of second.texts.keys()) {
      const textTokens = second.tokens.subarray(second.starts[textIndex], second.starts[textIndex + 1]);
      workspace.withScope(() => {
        const ids = workspace.copyIn(textTokens);
        kernels.remapIds(ids, textTokens.length, idMap, ids);
        tokens.set(workspace.view(Uint32Array, ids, textTokens.length), offset + second.starts[textIndex]);
      });
    }
    return copyOutStrings(workspace, kernels.getLexiconStrings(lexicon));
  });
  return { ...first, texts: [...first.texts, ...second.texts], vocabulary, tokens, starts };
}

/** The chapters or excerpts of a work represent its author better together than the nearest of them does alone. */
function mergeConsecutiveFiles(spans: TextSpan[]): TextSpan[] {
  const works: TextSpan[] = [];
  for (const span of spans) {
    const previous = works.at(-1);
    if (previous?.work === span.work && previous.author === span.author && previous.end === span.start)
      previous.end = span.end;
    else works.push({ ...span });
  }
  return works;
}

export function listTextSpans({ texts, starts }: TokenStream): TextSpan[] {
  return texts.map((text, index) => ({ ...text, start: starts[index], end: starts[index + 1] }));
}

/** Authors get their ids in order of first appearance. Each work without an author counts as a separate author. */
export function createReferenceSet(stream: TokenStream, spans: TextSpan[]): ReferenceSet {
  const texts = mergeConsecutiveFiles(spans);
  const authorIds = encodeLabels(
    texts.map(({ author, work }) => (author === null ? `work ${work}` : `author ${author}`)),
  );
  const workIds = encodeLabels(texts.map(getHoldOutGroup));
  const [textIndicesByAuthor, textIndicesByWork] = [authorIds, workIds].map((ids) =>
    groupBy(texts.keys(), (index) => ids[index]),
  );
  return { stream, texts, authorIds, workIds, textIndicesByAuthor, textIndicesByWork };
}

export function listWorkTexts({ textIndicesByWork }: ReferenceSet, workIds: number[]): number[] {
  return workIds.flatMap((workId) => textIndicesByWork[workId]);
}

/** Counts the first `featureCount` features of the stream's vocabulary in each of `spans`. */
export function tabulateReferenceSpans(
  { stream }: ReferenceSet,
  spans: TextSpan[],
  featureCount: number,
): FrequencyTable {
  const vocabulary: StringTable = {
    ...stream.vocabulary,
    offsets: stream.vocabulary.offsets.subarray(0, featureCount + 1),
  };
  const bounds = spans.flatMap(({ start, end }) => [start, end]);
  return tabulateSpans({ ...stream, vocabulary }, bounds, spans);
}
