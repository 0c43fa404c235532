// The words that characterize authors, from the z-scores of their texts.
import type { TextInfo } from "../../corpus/types.ts";
import { ProfileRow } from "../../engine/generated/kernels.ts";
import { offsetPointer } from "../../engine/pointers.ts";
import type { Vectors } from "../../measures/vectors.ts";
import { groupBy } from "../../utils/lists.ts";
import { withDenseVector } from "../shared/vector-stats/stats.ts";
import type { AuthorProfile, ByColumn, DiscriminativeFeature, KeyWord } from "./types.ts";

/** Each array has a value per word, computed over the z-scores of one author's texts. */
interface AuthorSums {
  author: string;
  textCount: number;
  sums: Float64Array;
  squareSums: Float64Array;
  positiveCounts: Float64Array;
  negativeCounts: Float64Array;
}

export interface ProfileSettings {
  /** Restricts the profiles to one author. */
  author: string | undefined;
  minConsistency: number;
  wordCount: number;
}

function* sumByAuthor(zScores: Vectors, texts: readonly TextInfo[]): Generator<AuthorSums> {
  const { workspace, kernels, columnCount } = zScores;
  const stride = columnCount + (columnCount % 2);
  for (const rows of groupBy(texts.keys(), (row) => texts[row].author)) {
    const { author } = texts[rows[0]];
    if (author === null) continue;
    yield workspace.withScope(() => {
      const profile = workspace.allocateZeroed(Float64Array, ProfileRow.Length * stride);
      for (const row of rows)
        withDenseVector(zScores, row, (vector) => kernels.addVectorToProfile(vector, columnCount, profile));
      const copyOutRow = (row: ProfileRow): Float64Array =>
        workspace.copyOut(Float64Array, offsetPointer(Float64Array, profile, row * stride), columnCount);
      return {
        author,
        textCount: rows.length,
        sums: copyOutRow(ProfileRow.Sum),
        squareSums: copyOutRow(ProfileRow.SquareSum),
        positiveCounts: copyOutRow(ProfileRow.PositiveCount),
        negativeCounts: copyOutRow(ProfileRow.NegativeCount),
      };
    });
  }
}

/** Words are ranked by their absolute mean minus their deviation, so that one extreme text cannot rank a word highly. */
export function computeProfiles(
  zScores: Vectors,
  texts: readonly TextInfo[],
  settings: ProfileSettings,
): AuthorProfile<ByColumn<KeyWord>>[] {
  const profiles: AuthorProfile<ByColumn<KeyWord>>[] = [];
  for (const { author, textCount, sums, squareSums, positiveCounts, negativeCounts } of sumByAuthor(zScores, texts)) {
    if (settings.author !== undefined && author !== settings.author) continue;
    const findKeyWords = (signCounts: Float64Array, sign: number): ByColumn<KeyWord>[] =>
      [...sums.keys()]
        .filter((column) => signCounts[column] / textCount >= settings.minConsistency && sign * sums[column] > 0)
        .map((column) => {
          const mean = sums[column] / textCount;
          const variance = Math.max(0, squareSums[column] - mean * sums[column]) / Math.max(1, textCount - 1);
          return { column, mean, deviation: Math.sqrt(variance), consistency: signCounts[column] / textCount };
        })
        .sort((a, b) => sign * (b.mean - a.mean) - (b.deviation - a.deviation))
        .slice(0, settings.wordCount);
    profiles.push({
      author,
      texts: textCount,
      above: findKeyWords(positiveCounts, 1),
      below: findKeyWords(negativeCounts, -1),
    });
  }
  return profiles;
}

/** Ranks the words by η² in a one-way analysis of variance, on the texts that have an author. */
export function findDiscriminativeFeatures(
  zScores: Vectors,
  texts: readonly TextInfo[],
  wordCount: number,
): ByColumn<DiscriminativeFeature>[] {
  const wordStats = Array.from({ length: zScores.columnCount }, () => ({
    sum: 0,
    squareSum: 0,
    betweenSquareSum: 0,
    maxMean: -Infinity,
    author: "",
  }));
  let labeledCount = 0;
  for (const { author, textCount, sums, squareSums } of sumByAuthor(zScores, texts)) {
    labeledCount += textCount;
    wordStats.forEach((stats, column) => {
      const mean = sums[column] / textCount;
      stats.sum += sums[column];
      stats.squareSum += squareSums[column];
      stats.betweenSquareSum += mean * sums[column];
      if (mean > stats.maxMean) [stats.maxMean, stats.author] = [mean, author];
    });
  }
  return wordStats
    .map(({ sum, squareSum, betweenSquareSum, author }, column) => {
      const correctionTerm = sum ** 2 / labeledCount;
      const totalSquares = squareSum - correctionTerm;
      // If a word varies only among texts without an author, `totalSquares` is only a rounding error.
      const etaSquared = totalSquares > 1e-9 * squareSum ? (betweenSquareSum - correctionTerm) / totalSquares : 0;
      return { column, rank: column + 1, share: Math.min(1, Math.max(0, etaSquared)), author };
    })
    .sort((a, b) => b.share - a.share)
    .slice(0, wordCount);
}
