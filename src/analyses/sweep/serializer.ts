// Version 1 of the content of a sweep's part file. The keys below, and their order, are the file format: they never
// follow a rename in memory.
import type { TextInfo } from "../../corpus/types.ts";
import type { Series } from "../shared/grid/types.ts";
import type { SweepScores } from "./result.ts";

interface StoredSeriesV1 {
  measure: string;
  transform: string;
  norm: string;
  skip: number;
  culling: number;
  /** Since version 2 of the part format, and only if the sweep has these axes. */
  scaling?: string | undefined;
  parameter?: Record<string, number> | undefined;
  features?: string | undefined;
  segment?: number | undefined;
}

interface StoredTextV1 {
  name: string;
  author: string | null;
  work: string;
  group?: string | undefined;
  metadata?: Record<string, string> | undefined;
}

interface StoredCorpusV1 {
  /** Absent if the sweep has a single corpus. */
  name?: string | undefined;
  texts: StoredTextV1[];
  /** One array per series, indexed by MFW size and eval. The cells of other shards are NaN. */
  scores: Float64Array[];
  /** Like `scores`, with the excluded author as a further index. Absent without a leaderboard. */
  leftOut?: Float64Array[] | undefined;
}

export interface StoredSweepV1 {
  /** `cuts` are the MFW sizes, ascending. */
  grid: { series: StoredSeriesV1[]; cuts: number[]; evals: string[] };
  corpora: StoredCorpusV1[];
  leaderboard?: { requested: boolean; seed: number } | undefined;
}

function serializeSeries(series: Series): StoredSeriesV1 {
  const { measure, transform, norm, skip, culling, scaling, parameter, features, segment } = series;
  return { measure, transform, norm, skip, culling, scaling, parameter, features, segment };
}

function deserializeSeries(stored: StoredSeriesV1): Series {
  const { measure, transform, norm, skip, culling, scaling, parameter, features, segment } = stored;
  const optionalAxes = Object.entries({ scaling, parameter, features, segment }).filter(([, value]) => value);
  return { measure, transform, norm, skip, culling, ...Object.fromEntries(optionalAxes) };
}

function serializeText({ name, author, work, metadata, group }: TextInfo): StoredTextV1 {
  return { name, author, work, metadata, group };
}

function deserializeText({ name, author, work, metadata, group }: StoredTextV1): TextInfo {
  return { name, author, work, ...(metadata && { metadata }), ...(group && { group }) };
}

export function serializeSweep({ grid, corpora, leaderboard }: SweepScores): StoredSweepV1 {
  return {
    grid: { series: grid.series.map(serializeSeries), cuts: grid.mfwSizes, evals: grid.evals },
    corpora: corpora.map((corpus) => ({
      name: corpus.name,
      texts: corpus.texts.map(serializeText),
      scores: corpus.scores,
      leftOut: corpus.jackknifeScores,
    })),
    leaderboard: leaderboard && { requested: leaderboard.isRequested, seed: leaderboard.seed },
  };
}

export function deserializeSweep({ grid, corpora, leaderboard }: StoredSweepV1): SweepScores {
  return {
    grid: { series: grid.series.map(deserializeSeries), mfwSizes: grid.cuts, evals: grid.evals },
    corpora: corpora.map((corpus) => ({
      name: corpus.name,
      texts: corpus.texts.map(deserializeText),
      scores: corpus.scores,
      jackknifeScores: corpus.leftOut,
    })),
    leaderboard: leaderboard && { isRequested: leaderboard.requested, seed: leaderboard.seed },
  };
}
