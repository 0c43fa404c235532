// The figures are in the order of the slides of Evert et al. (2016), with their backup slides last.
import { drawDotChart } from "../../figures/charts/rows.ts";
import type { FigureOptions } from "../../figures/options.ts";
import type { Figure, Report } from "../../figures/types.ts";
import type { SweepRow } from "../shared/grid/types.ts";
import { buildLearningCurveFigure } from "../shared/learning-curves/report.ts";
import { buildOutlierFigure } from "../shared/outliers/report.ts";
import { drawScoreCurves, formatShortScoreName, formatVariantName } from "../shared/reports/scores.ts";
import { buildDistributionsFigure, buildLengthsFigure } from "../shared/vector-stats/report.ts";
import type { EvertResult, HypothesisResult } from "./types.ts";
import { VARIANTS } from "./variants.ts";

/** In the order of the legend, so that each measure has the same color in every figure. */
const MEASURE_LABELS = new Map([
  ["minkowski:1", "Burrows (P = 1)"],
  ["minkowski:2", "Quadratic (P = 2)"],
  ["angular", "Cosine"],
  ["minkowski:0.5", "P = 0.5"],
  ["minkowski:4", "P = 4"],
]);
const CLASSIC_MEASURE_COUNT = 3;

interface SweepFigureSpec {
  name: string;
  title: string;
  caption: string;
  /** Each has a panel, unless there are several `evals`. */
  variants: (keyof typeof VARIANTS)[];
  /** The number of leading entries of `MEASURE_LABELS` to draw. */
  measureCount?: number;
  evals?: string[];
}

/** Returns false if the corpus was too small for all of the figure's variants. */
function buildSweepFigure(scores: SweepRow[], spec: SweepFigureSpec): Figure | false {
  const { name, title, caption, variants, measureCount = MEASURE_LABELS.size, evals = ["pam"] } = spec;
  const rows = variants.flatMap((variant) => {
    const { transform, norm, skip } = VARIANTS[variant];
    const variantRows = scores.filter(
      (row) => evals.includes(row.eval) && row.transform === transform && row.norm === norm && row.skip === skip,
    );
    return [...MEASURE_LABELS]
      .slice(0, measureCount)
      .flatMap(([measure, label]) =>
        variantRows.filter((row) => row.measure === measure).map((row) => ({ ...row, measure: label })),
      );
  });
  const getPanelName = (row: SweepRow): string =>
    evals.length > 1 ? formatShortScoreName(row.eval) : formatVariantName(row) || "z-scores";
  return (
    rows.length > 0 && { name, title, caption, draw: () => drawScoreCurves(rows, getPanelName, { includedScore: 0 }) }
  );
}

function buildHypothesesFigure(results: HypothesisResult[]): Figure {
  return {
    name: "findings",
    title: "The hypotheses on this corpus",
    caption:
      "The difference in mean ARI between two settings, from 100 to 5,000 words. The 95% intervals are simultaneous over all rows; a difference whose interval includes 0 is not significant.",
    draw: () =>
      drawDotChart(
        results.map(({ hypothesis, claim, difference, low, high }) => ({
          label: claim,
          group: hypothesis,
          value: difference,
          low: low ?? undefined,
          high: high ?? undefined,
        })),
        {
          x: { label: "Difference in ARI" },
          intervalLabel: "simultaneous 95% interval",
          thresholds: [{ value: 0, label: "no difference" }],
        },
      ),
  };
}

export default function buildReport(result: EvertResult, options: FigureOptions): Report {
  const { texts, scores, lengths, distributions, noise, curve, findings, conclusions } = result;
  return {
    title: "Evert et al. (2016), reproduced",
    summary: conclusions,
    sections: [
      buildSweepFigure(scores, {
        name: "mfw",
        title: "The number of most frequent words",
        caption: "The three classic Deltas on plain z-scores, clustered by PAM.",
        variants: ["baseline"],
        measureCount: CLASSIC_MEASURE_COUNT,
      }),
      buildSweepFigure(scores, {
        name: "norms",
        title: "Normalizing the vectors",
        caption:
          "With vectors of unit length. Under the L2 norm Quadratic Delta orders all pairs as Cosine Delta does.",
        variants: ["l1", "l2"],
        measureCount: CLASSIC_MEASURE_COUNT,
      }),
      buildSweepFigure(scores, {
        name: "minkowski",
        title: "Evidence on outliers: Minkowski distances",
        caption: "The larger P, the greater the weight of a few extreme z-scores.",
        variants: ["baseline", "l2"],
      }),
      { ...buildLengthsFigure(lengths, texts, options), title: "Evidence on the key profile: vector lengths" },
      buildSweepFigure(scores, {
        name: "clamping",
        title: "Clamping the z-scores",
        caption: "Clamping removes outliers and leaves the rest of the profile unchanged.",
        variants: ["clamp2", "clamp1"],
      }),
      buildSweepFigure(scores, {
        name: "ternary",
        title: "Ternarizing the z-scores",
        caption: "Each z-score is reduced to low, normal or high; then the same without the 200 most frequent words.",
        variants: ["ternary", "ternarySkip"],
      }),
      buildOutlierFigure({
        ...noise,
        points: noise.points.map((point) => ({ ...point, measure: MEASURE_LABELS.get(point.measure)! })),
      }),
      buildDistributionsFigure(distributions),
      buildSweepFigure(scores, {
        name: "ward",
        title: "PAM against Ward",
        caption: "Plain z-scores under both clustering methods.",
        variants: ["baseline"],
        evals: ["pam", "ward"],
      }),
      buildLearningCurveFigure(curve),
      buildSweepFigure(scores, {
        name: "others",
        title: "Further transforms",
        caption: "Beyond the slides: skipping alone, quantiles, and transforms that depend on a word's rank.",
        variants: ["skip", "quantile", "crossover", "ternaryBinary", "ternaryBinarySkip"],
      }),
      buildHypothesesFigure(findings),
    ],
  };
}
