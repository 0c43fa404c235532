import { evalType } from "../../clustering/scores.ts";
import { groupOptions } from "../../corpus/work-options.ts";
import { selectionOptions, tableOptions } from "../../features/options.ts";
import { selectColumns } from "../../features/select.ts";
import { tabulate } from "../../features/tables/tabulate.ts";
import type { Tabulable } from "../../features/types.ts";
import { iterateMethods } from "../../measures/axes.ts";
import { withLocationNames } from "../../measures/locations.ts";
import { methodListOptions, mfwOption } from "../../measures/options.ts";
import { defineOption } from "../../options/options.ts";
import { acceptList, acceptNumber } from "../../options/values.ts";
import { UsageError } from "../../utils/errors.ts";
import { formatInteger } from "../../utils/format.ts";
import { defineAnalysis } from "../shared/analysis.ts";
import { DEFAULT_MAGNITUDE_RANGE, DEFAULT_OUTLIER_FRACTIONS, simulateOutliers } from "../shared/outliers/simulate.ts";
import { repeatsOption } from "../shared/summary-stats.ts";
import type { NoiseResult } from "./types.ts";

const MAX_METHOD_COUNT = 10_000;

export default defineAnalysis({
  name: "noise",
  summary: "Replace z-scores by random outliers, and score how robust each method is.",
  inputs: [{ name: "corpus", kind: "corpus" }],
  options: {
    share: defineOption(
      acceptList(acceptNumber(0, 1)),
      "fractions of all z-scores to replace",
      DEFAULT_OUTLIER_FRACTIONS,
    ),
    size: defineOption(
      acceptList(acceptNumber(0, 1000)),
      "minimum and maximum magnitude of an outlier, or one fixed magnitude",
      DEFAULT_MAGNITUDE_RANGE,
    ),
    repeats: repeatsOption,
    mfw: mfwOption,
    ...methodListOptions,
    eval: defineOption(acceptList(evalType), "scores to compute, as in sweep", "pam"),
    ...selectionOptions,
    ...tableOptions,
    ...groupOptions,
  },
  examples: [
    "burrows noise novels/",
    "burrows noise novels/ --share 0,0.01,0.1 --size 4,10 --transform none,clamp:2,ternary",
  ],
  loadView: () => import("./view.ts"),
  loadReport: () => import("./report.ts"),
  async run([corpus]: [corpus: Tabulable], settings, job): Promise<NoiseResult> {
    const { size: magnitudes, define } = settings;
    if (magnitudes.length > 2)
      throw new UsageError(`\`size\` expects one value or two, such as 2,6, but got ${magnitudes.length}.`);
    const methods = [...iterateMethods(settings).take(MAX_METHOD_COUNT + 1)].map((choice) => ({ ...choice, define }));
    if (methods.length > MAX_METHOD_COUNT) {
      throw new UsageError(`These lists have too many combinations: the limit is ${formatInteger(MAX_METHOD_COUNT)}.`, {
        code: "LIMIT_EXCEEDED",
      });
    }
    const scoring = { holdsOutWorks: settings.eval.includes("nn") };
    const table = await tabulate(corpus, settings, job, { maxMfw: settings.mfw, scoring });
    const selection = selectColumns(table, settings, [settings.mfw], job);
    const result = simulateOutliers(job, table.texts, selection, {
      methods,
      evals: settings.eval,
      fractions: settings.share,
      magnitudeRange: [Math.min(...magnitudes), Math.max(...magnitudes)],
      repeatCount: settings.repeats,
      seed: settings.seed,
    });
    return withLocationNames(table, selection, result);
  },
});
