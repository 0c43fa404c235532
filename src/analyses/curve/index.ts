import { evalType } from "../../clustering/scores.ts";
import { groupOptions } from "../../corpus/work-options.ts";
import { selectionOptions, tableOptions, wordOptions } from "../../features/options.ts";
import { SAMPLING_METHODS } from "../../features/sampling.ts";
import { tokenizeCorpus } from "../../features/tables/tokens.ts";
import type { Tabulable } from "../../features/types.ts";
import { methodOptions, mfwOption, pickMethod } from "../../measures/options.ts";
import { defineOption, seedOption } from "../../options/options.ts";
import { acceptIntegerList, acceptList, acceptOneOf } from "../../options/values.ts";
import { defineAnalysis } from "../shared/analysis.ts";
import { chooseFragmentLengths, computeLearningCurves, tabulateFullTexts } from "../shared/learning-curves/curves.ts";
import type { CurveExperiment } from "../shared/learning-curves/fragments.ts";
import { repeatsOption } from "../shared/summary-stats.ts";
import type { CurveResult } from "./types.ts";

export default defineAnalysis({
  name: "curve",
  summary: "Score clustering and classification on fragments of the texts, by fragment length.",
  inputs: [{ name: "corpus", kind: "corpus" }],
  options: {
    length: defineOption(
      acceptIntegerList(1),
      "fragment lengths in words; by default 100, 200, 500 … 50000, up to the median text length",
    ),
    sample: defineOption(
      acceptOneOf(SAMPLING_METHODS),
      "passage, or bag for words drawn from the full text",
      "passage",
    ),
    repeats: repeatsOption,
    seed: seedOption,
    eval: defineOption(acceptList(evalType), "scores of the clustering curve, as in sweep", "pam"),
    mfw: mfwOption,
    ...methodOptions,
    ...selectionOptions,
    ...wordOptions,
    ...groupOptions,
    features: {
      ...tableOptions.features,
      help: "what to count: words, words:N or chars:N, which is then also the unit of `length`",
    },
  },
  examples: [
    "burrows curve novels/",
    "burrows curve novels/ --length 500,1000,5000 --sample bag --repeats 30 -o curve.svg",
  ],
  loadView: () => import("./view.ts"),
  loadReport: () => import("./report.ts"),
  async run([corpus]: [corpus: Tabulable], settings, job): Promise<CurveResult> {
    const { skip, cutoff, culling, words, stopwords, mfw, seed } = settings;
    const stream = await tokenizeCorpus(corpus, settings, job, { holdsOutWorks: true });
    const experiment: CurveExperiment = {
      stream,
      selectionSettings: { skip, cutoff, culling, words, stopwords },
      mfw,
      method: pickMethod(settings),
      samplingMethod: settings.sample,
      lengths: chooseFragmentLengths(stream, settings.length, job),
      repeatCount: settings.repeats,
      seed,
    };
    return computeLearningCurves(job, experiment, tabulateFullTexts(stream), settings.eval);
  },
});
