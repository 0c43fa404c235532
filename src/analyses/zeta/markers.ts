// Selects the preferred and avoided words from the number of slices that contain each word.
import { ZetaCountRow } from "../../engine/generated/kernels.ts";
import { withWorkspace, type Workspace } from "../../engine/workspace.ts";
import { isWordBased } from "../../features/blocks.ts";
import { copyInStrings, getStringCount, createStringDecoder } from "../../features/string-table.ts";
import type { TokenStream } from "../../features/tables/tokens.ts";
import { excludeByWordLists, resolveWordLists } from "../../features/word-lists.ts";
import type { ZetaResult, ZetaWord } from "./types.ts";

interface MarkerSettings {
  method: ZetaResult["method"];
  threshold: number;
  minCount: number;
  top: number | undefined;
  words: readonly string[] | undefined;
  stopwords: readonly string[] | undefined;
}

export interface Marker {
  wordId: number;
  scores: Omit<ZetaWord, "dispersion">;
}

/** Returns a positive number for each word that `words` and `stopwords` allow, or undefined if neither is set. */
function buildWordMask(
  workspace: Workspace,
  stream: TokenStream,
  { words, stopwords }: MarkerSettings,
): Float64Array | undefined {
  if (!words && !stopwords) return undefined;
  const vocabularySize = getStringCount(stream.vocabulary);
  const mask = workspace.copyIn(new Float64Array(vocabularySize).fill(1));
  const featureNames = copyInStrings(workspace, stream.vocabulary);
  excludeByWordLists(
    workspace,
    mask,
    featureNames,
    resolveWordLists({ words, stopwords }, stream.tokenization, stream.spec),
    isWordBased(stream.spec),
  );
  return workspace.copyOut(Float64Array, mask, vocabularySize);
}

/**
 * Returns the preferred and the avoided words, by descending absolute score. Ties are broken by the other method's
 * score, since every word that one side lacks has an Eder's Zeta of ±1, and then by frequency.
 */
export function selectMarkers(
  stream: TokenStream,
  threadResults: Uint32Array[],
  [primarySliceCount, secondarySliceCount]: [number, number],
  settings: MarkerSettings,
): { preferredMarkers: Marker[]; avoidedMarkers: Marker[] } {
  const { method, threshold, minCount, top } = settings;
  const vocabularySize = getStringCount(stream.vocabulary);
  const cellCount = ZetaCountRow.Length * vocabularySize;
  const decodeWord = createStringDecoder(stream.vocabulary);
  return withWorkspace((workspace) => {
    const { kernels } = workspace;
    const mask = buildWordMask(workspace, stream, settings);
    const countSums = workspace.copyIn(threadResults[0]);
    for (const partialCounts of threadResults.slice(1))
      workspace.withScope(() => kernels.addCountArrays(countSums, workspace.copyIn(partialCounts), cellCount));
    const craigOutput = workspace.allocate(Float64Array, vocabularySize);
    const ederOutput = workspace.allocate(Float64Array, vocabularySize);
    kernels.computeZetaScores(
      countSums,
      vocabularySize,
      primarySliceCount,
      secondarySliceCount,
      minCount,
      craigOutput,
      ederOutput,
    );

    const counts = workspace.view(Uint32Array, countSums, cellCount);
    const craigScores = workspace.view(Float64Array, craigOutput, vocabularySize);
    const ederScores = workspace.view(Float64Array, ederOutput, vocabularySize);
    const [scores, tieBreakers] = method === "craig" ? [craigScores, ederScores] : [ederScores, craigScores];
    const candidateIds: number[] = [];
    for (let wordId = 0; wordId < vocabularySize; wordId++)
      if (Math.abs(scores[wordId]) > threshold) candidateIds.push(wordId);
    const listMarkers = (sign: 1 | -1): Marker[] =>
      candidateIds
        .filter((wordId) => sign * scores[wordId] > 0 && (!mask || mask[wordId] > 0))
        .sort((a, b) => sign * (scores[b] - scores[a] || tieBreakers[b] - tieBreakers[a]))
        .slice(0, top)
        .map((wordId) => ({
          wordId,
          scores: {
            word: decodeWord(wordId),
            craig: craigScores[wordId],
            eder: ederScores[wordId],
            primary: counts[ZetaCountRow.PrimarySlices * vocabularySize + wordId] / primarySliceCount,
            secondary: counts[ZetaCountRow.SecondarySlices * vocabularySize + wordId] / secondarySliceCount,
          },
        }));
    return { preferredMarkers: listMarkers(1), avoidedMarkers: listMarkers(-1) };
  });
}
