// The scores that the option `eval` names: how well a distance matrix recovers the authors.
import { getHoldOutGroup, type TextInfo } from "../corpus/types.ts";
import { AgreementScore, GAP_SUMS_PER_AUTHOR, type Pointer } from "../engine/generated/kernels.ts";
import type { Workspace } from "../engine/workspace.ts";
import { acceptParsedString, type OptionType } from "../options/values.ts";
import { UsageError } from "../utils/errors.ts";
import { formatList } from "../utils/format.ts";
import { runLinkageInPlace } from "./agglomerative.ts";
import { copyInGroups, countLabels, encodeLabels, NO_AUTHOR } from "./labels.ts";
import { LINKAGES } from "./linkage.ts";

export const CLUSTERINGS = ["pam", ...LINKAGES] as const;
export type ClusteringName = (typeof CLUSTERINGS)[number];

const AGREEMENT_CODES = {
  ari: AgreementScore.AdjustedRand,
  "v-measure": AgreementScore.VMeasure,
  purity: AgreementScore.Purity,
  errors: AgreementScore.Errors,
} as const;
type AgreementName = keyof typeof AGREEMENT_CODES;
const AGREEMENTS = Object.keys(AGREEMENT_CODES) as AgreementName[];

/** What scores are computed from. The linkages come last, because they overwrite the matrix. */
const SOURCES = ["nn", "gap", ...CLUSTERINGS] as const;
type ScoreSource = (typeof SOURCES)[number];

export type ScoreName = "nn" | "gap" | AgreementName;

interface ParsedEval {
  source: ScoreSource;
  score: ScoreName;
}

/** A clustering alone is scored by ARI, and an agreement score alone uses Ward's method. `pam:purity` names both. */
export function parseEval(name: string): ParsedEval {
  if (name === "nn" || name === "gap") return { source: name, score: name };
  const fullName = name.includes(":") ? name : Object.hasOwn(AGREEMENT_CODES, name) ? `ward:${name}` : `${name}:ari`;
  for (const source of CLUSTERINGS) {
    const score = AGREEMENTS.find((agreement) => fullName === `${source}:${agreement}`);
    if (score) return { source, score };
  }
  const choices = [...CLUSTERINGS, "nn", "gap", ...AGREEMENTS.slice(1), "a pair such as pam:purity"];
  throw new UsageError(`expects ${formatList(choices, "or")}, but got "${name}".`);
}

/** One value of the option `eval`. */
export const evalType: OptionType<string> = acceptParsedString("NAME", (name) => (parseEval(name), name));

export function isLowerBetter(evalName: string): boolean {
  return parseEval(evalName).score === "errors";
}

export function getScoreRange(evalName: string): [min: number, max: number] {
  const { score } = parseEval(evalName);
  if (score === "gap") return [-Infinity, Infinity];
  if (score === "errors") return [0, Infinity];
  return [score === "ari" ? -1 : 0, 1];
}

/** The id of each text's author and of its work or other hold-out group, from `encodeLabels`. */
export interface TextLabels {
  authors: Uint32Array;
  works: Uint32Array;
}

export function encodeTextLabels(texts: readonly TextInfo[]): TextLabels {
  return {
    authors: encodeLabels(texts.map(({ author }) => author)),
    works: encodeLabels(texts.map(getHoldOutGroup)),
  };
}

/**
 * Returns a score per eval for a square matrix, which it may overwrite. `jackknifeScores[evalIndex * authorCount + author]`
 * receives the score of the same clusters or neighbors without that author's texts.
 */
type Scorer = (matrix: Pointer<"f64">, jackknifeScores?: Float64Array) => number[];

/** Each clustering has one cluster per author, and is computed once for all the evals that use it. */
export function createScorer(workspace: Workspace, textLabels: TextLabels, evals: readonly string[]): Scorer {
  const { kernels } = workspace;
  const textCount = textLabels.authors.length;
  const authorCount = countLabels(textLabels.authors);
  const authors = copyInGroups(workspace, textLabels.authors);
  const works = copyInGroups(workspace, textLabels.works);
  /** Each text's cluster or, for `nn`, its nearest neighbor. */
  const assignments = workspace.allocate(Uint32Array, textCount);
  const gapSums = workspace.allocate(Float64Array, GAP_SUMS_PER_AUTHOR * authorCount);
  const parsedEvals = evals.map((name, evalIndex) => ({ ...parseEval(name), evalIndex }));
  const stages = SOURCES.map((source) => ({
    source,
    sourceEvals: parsedEvals.filter((parsedEval) => parsedEval.source === source),
  })).filter(({ sourceEvals }) => sourceEvals.length > 0);

  function copyMatrix(matrix: Pointer<"f64">): Pointer<"f64"> {
    const copy = workspace.allocate(Float64Array, textCount ** 2);
    workspace.view(Float64Array, copy, textCount ** 2).set(workspace.view(Float64Array, matrix, textCount ** 2));
    return copy;
  }

  function computeSource(source: ScoreSource, matrix: Pointer<"f64">): void {
    if (source === "nn") kernels.findNearestInOtherWorks(matrix, works, assignments);
    else if (source === "gap") kernels.sumAuthorDistances(matrix, authors, gapSums);
    else if (source === "pam") {
      const medoids = workspace.allocate(Uint32Array, authorCount);
      kernels.partitionAroundMedoids(matrix, textCount, authorCount, medoids, assignments);
    } else {
      const scratchMatrix = source === stages.at(-1)!.source ? matrix : copyMatrix(matrix);
      const { pairs } = runLinkageInPlace(workspace, scratchMatrix, textCount, source);
      kernels.cutDendrogram(pairs, textCount, authorCount, assignments);
    }
  }

  function computeScore(score: ScoreName, excludedAuthor: number): number {
    if (score === "nn") return kernels.computeNeighborAccuracy(authors, assignments, excludedAuthor);
    if (score === "gap") return kernels.computeStandardizedGap(authors, gapSums, excludedAuthor);
    return kernels.computeClusterAgreement(authors, assignments, authorCount, AGREEMENT_CODES[score], excludedAuthor);
  }

  return (matrix, jackknifeScores) => {
    const scores = evals.map(() => 0);
    for (const { source, sourceEvals } of stages) {
      workspace.withScope(() => computeSource(source, matrix));
      for (const { score, evalIndex } of sourceEvals) {
        scores[evalIndex] = computeScore(score, NO_AUTHOR);
        if (!jackknifeScores) continue;
        for (let author = 0; author < authorCount; author++)
          jackknifeScores[evalIndex * authorCount + author] = computeScore(score, author);
      }
    }
    return scores;
  };
}
