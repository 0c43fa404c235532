import type { TextInfo } from "../../corpus/types.ts";
import type { Series, SweepRow } from "../shared/grid/types.ts";
import type { LeaderboardEntry } from "../shared/leaderboard/leaderboard.ts";

export type { LeaderboardEntry, Series, SweepRow };

/** The scores of one series by one eval. */
export interface MethodSummary extends Series {
  eval: string;
  /** The mean over all MFW sizes. */
  mean: number;
  /** The best score, and the longest contiguous range of MFW sizes that includes it and scores within 0.01 of it. */
  best: { score: number; from: number; to: number };
}

/** With several corpora, each text, row and method has the name of its `corpus`. */
export interface SweepResult {
  texts: (TextInfo & { corpus?: string })[];
  /** Ordered by corpus, measure, transform, norm, skip, culling, MFW size and eval. */
  rows: (SweepRow & { corpus?: string })[];
  methods: (MethodSummary & { corpus?: string })[];
  /** Present for several corpora, or if it was `requested`. `standings` are ordered by eval and rank. */
  leaderboard?: { requested: boolean; standings: LeaderboardEntry[] };
}
