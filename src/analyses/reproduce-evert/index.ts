// The experiments of Evert et al. (2016), "Burrows' Delta verstehen", on any corpus with known authors.
import { withWorkspace } from "../../engine/workspace.ts";
import { selectionOptions, wordOptions } from "../../features/options.ts";
import { selectColumns } from "../../features/select.ts";
import { tokenizeCorpus } from "../../features/tables/tokens.ts";
import type { Selection, Tabulable } from "../../features/types.ts";
import type { Method } from "../../measures/method.ts";
import type { Vectors } from "../../measures/vectors.ts";
import { seedOption } from "../../options/options.ts";
import { defineAnalysis } from "../shared/analysis.ts";
import { scoreGrid } from "../shared/grid/grid.ts";
import { buildGridRows } from "../shared/grid/rows.ts";
import type { Grid } from "../shared/grid/types.ts";
import { chooseFragmentLengths, computeLearningCurves, tabulateFullTexts } from "../shared/learning-curves/curves.ts";
import type { CurveExperiment } from "../shared/learning-curves/fragments.ts";
import { DEFAULT_MAGNITUDE_RANGE, DEFAULT_OUTLIER_FRACTIONS, simulateOutliers } from "../shared/outliers/simulate.ts";
import { repeatsOption } from "../shared/summary-stats.ts";
import { computeDistribution, computeVectorLengths, STANDARD_TRANSFORMS } from "../shared/vector-stats/stats.ts";
import { loadZScores } from "../shared/z-scores.ts";
import { formatConclusions } from "./conclusions.ts";
import { testHypotheses } from "./hypotheses.ts";
import type { EvertResult } from "./types.ts";
import { VARIANTS } from "./variants.ts";

// prettier-ignore
const MFW_SIZES = [
  10, 15, 20, 25, 32, 40, 50, 65, 80, 100, 125, 150, 200, 250, 320, 400, 500, 650, 800,
  1000, 1250, 1500, 2000, 2500, 3200, 4000, 5000, 6500, 8000, 10_000,
];
const MEASURES = ["minkowski:0.5", "minkowski:1", "minkowski:2", "minkowski:4", "angular"];
const OUTLIER_MEASURES = ["minkowski:1", "minkowski:2", "angular"];
const VECTOR_LENGTH_MFW = 500;
const CASE_STUDY_MFW = 2000;

function createBaselineMethod(measure: string): Method {
  return { measure, transform: "none", norm: "none" };
}

function withZScores<T>(selection: Selection, callback: (zScores: Vectors) => T): T {
  return withWorkspace((workspace) => callback(loadZScores(workspace, selection)));
}

// The study always keeps case.
const { keepCase: _keepCase, ...tokenOptions } = wordOptions;

export default defineAnalysis({
  name: "reproduce-evert",
  summary: "Run the Delta experiments of Evert et al. (2016), and test their two hypotheses on this corpus.",
  inputs: [{ name: "corpus", kind: "corpus" }],
  options: {
    repeats: { ...repeatsOption, defaultValue: 5 },
    seed: seedOption,
    words: selectionOptions.words,
    stopwords: selectionOptions.stopwords,
    ...tokenOptions,
  },
  examples: [
    "burrows reproduce evert novels/",
    "burrows reproduce evert novels/ --words function-words.txt -o study.html",
  ],
  loadView: () => import("./view.ts"),
  loadReport: () => import("./report.ts"),
  async run([corpus]: [corpus: Tabulable], settings, job): Promise<EvertResult> {
    const { words, stopwords, repeats: repeatCount, seed } = settings;
    const stream = await tokenizeCorpus(corpus, { ...settings, keepCase: true }, job, { holdsOutWorks: true });
    const { texts } = stream;
    const table = tabulateFullTexts(stream);
    const selectionSettings = { words, stopwords, skip: 0, cutoff: undefined, culling: 0 };
    const selectFeatures = (mfwSizes: number[], skip = 0): Selection =>
      selectColumns(table, { ...selectionSettings, skip }, mfwSizes, job.withoutNotices());

    const [featureCount] = selectColumns(table, selectionSettings, [MFW_SIZES.at(-1)!], job).widths;
    const variants = Object.values(VARIANTS).filter(({ skip }) => skip < featureCount);
    if (variants.length < Object.keys(VARIANTS).length)
      job.emitNotice("Omitted the experiments that skip more words than there are.");
    const series = variants.flatMap((variant) => MEASURES.map((measure) => ({ measure, ...variant })));
    const grid: Grid = { series, mfwSizes: MFW_SIZES, evals: ["pam", "ward"], hasJackknife: true };
    const gridScores = await scoreGrid(job, texts, ({ skip }) => selectFeatures(MFW_SIZES, skip), grid);

    const caseStudySelection = selectFeatures([CASE_STUDY_MFW]);
    const noise = await simulateOutliers(job, texts, caseStudySelection, {
      methods: OUTLIER_MEASURES.map(createBaselineMethod),
      evals: ["pam"],
      fractions: DEFAULT_OUTLIER_FRACTIONS,
      magnitudeRange: DEFAULT_MAGNITUDE_RANGE,
      repeatCount,
      seed,
    });
    const experiment: CurveExperiment = {
      stream,
      selectionSettings,
      mfw: caseStudySelection.widths[0],
      method: createBaselineMethod("angular"),
      samplingMethod: "passage",
      lengths: chooseFragmentLengths(stream, undefined, job),
      repeatCount,
      seed,
    };
    const contrasts = testHypotheses(grid, gridScores, seed);
    return {
      texts,
      scores: buildGridRows(grid, gridScores.scores),
      lengths: withZScores(selectFeatures([VECTOR_LENGTH_MFW]), (zScores) => computeVectorLengths(zScores, texts)),
      distributions: withZScores(caseStudySelection, (zScores) =>
        STANDARD_TRANSFORMS.map((transform) => computeDistribution(zScores, transform)),
      ),
      noise,
      curve: await computeLearningCurves(job, experiment, table, ["pam"]),
      findings: Object.values(contrasts),
      conclusions: formatConclusions(contrasts, noise),
    };
  },
});
