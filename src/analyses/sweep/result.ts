// Builds a sweep's result from its raw scores. This is separate from scoring, so that shards can be merged in between.
import type { TextInfo } from "../../corpus/types.ts";
import { buildGridRows } from "../shared/grid/rows.ts";
import type { Grid, GridScores } from "../shared/grid/types.ts";
import { summarizeMethods } from "./summary.ts";
import type { SweepResult } from "./types.ts";

/** In the scores of one shard, the cells of the other shards are NaN. */
export interface SweepScores {
  grid: Pick<Grid, "series" | "mfwSizes" | "evals">;
  /** A single corpus has no name. */
  corpora: (GridScores & { name: string | undefined; texts: TextInfo[] })[];
  leaderboard: { isRequested: boolean; seed: number } | undefined;
}

export function addCorpusName<Item extends object>(
  corpus: string | undefined,
  items: Item[],
): (Item & { corpus?: string })[] {
  return corpus === undefined ? items : items.map((item) => ({ ...item, corpus }));
}

export async function buildSweepResult({ grid, corpora, leaderboard }: SweepScores): Promise<SweepResult> {
  const result = {
    texts: corpora.flatMap(({ name, texts }) => addCorpusName(name, texts)),
    rows: corpora.flatMap(({ name, scores }) => addCorpusName(name, buildGridRows(grid, scores))),
    methods: corpora.flatMap(({ name, scores }) => addCorpusName(name, summarizeMethods(grid, scores))),
  };
  if (!leaderboard) return result;
  const { buildLeaderboard } = await import("../shared/leaderboard/leaderboard.ts");
  const standings = buildLeaderboard(grid, corpora, leaderboard.seed);
  return { ...result, leaderboard: { requested: leaderboard.isRequested, standings } };
}
