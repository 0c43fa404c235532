// Joins the sweeps of several values of `features` or `segment`, each of which has its own table.
import type { TextInfo } from "../../corpus/types.ts";
import { InputError } from "../../utils/errors.ts";
import type { SweepScores } from "./result.ts";

function listAuthors(texts: TextInfo[]): (string | null)[] {
  return [...new Set(texts.map(({ author }) => author))];
}

/** Concatenates the series of `sweeps`. The texts are those of the first. */
export function concatenateSweeps(sweeps: SweepScores[]): SweepScores {
  const [firstSweep] = sweeps;
  // The leaderboard pairs the series author by author.
  const layouts = sweeps.map(({ corpora, leaderboard }) =>
    JSON.stringify(corpora.map(({ name, texts }) => [name, leaderboard && listAuthors(texts)])),
  );
  if (new Set(layouts).size > 1) {
    throw new InputError(
      "Some value of `segment` excludes all texts of an author, so its scores cannot be paired with the others. Use shorter segments.",
    );
  }
  return {
    ...firstSweep,
    grid: { ...firstSweep.grid, series: sweeps.flatMap(({ grid }) => grid.series) },
    corpora: firstSweep.corpora.map((corpus, index) => ({
      ...corpus,
      scores: sweeps.flatMap(({ corpora }) => corpora[index].scores),
      jackknifeScores: corpus.jackknifeScores && sweeps.flatMap(({ corpora }) => corpora[index].jackknifeScores!),
    })),
  };
}
