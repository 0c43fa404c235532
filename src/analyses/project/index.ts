import { selectionOptions, tableOptions } from "../../features/options.ts";
import { getFeatureNames, selectColumns } from "../../features/select.ts";
import { tabulate } from "../../features/tables/tabulate.ts";
import type { Tabulable } from "../../features/types.ts";
import { withLocationNames } from "../../measures/locations.ts";
import { methodOptions, mfwOption } from "../../measures/options.ts";
import { defineFlag, defineOption } from "../../options/options.ts";
import { acceptInteger, acceptOneOf } from "../../options/values.ts";
import { UsageError } from "../../utils/errors.ts";
import { formatCount } from "../../utils/format.ts";
import { defineAnalysis } from "../shared/analysis.ts";
import mdsTask from "./mds.task.ts";
import pcaTask from "./pca.task.ts";
import { runMds, runPca } from "./projections.ts";
import type { ProjectResult } from "./types.ts";

const MAX_COMPONENT_COUNT = 200;

export default defineAnalysis({
  name: "project",
  summary: "Project the texts onto a few axes, by PCA or classical MDS.",
  inputs: [{ name: "corpus", kind: "corpus" }],
  options: {
    method: defineOption(
      acceptOneOf(["pca", "mds"]),
      "pca or mds (default: pca, or mds if `measure` or `norm` is set)",
    ),
    components: defineOption(acceptInteger(1, MAX_COMPONENT_COUNT), "number of axes", 2),
    scree: defineOption(
      acceptInteger(1, MAX_COMPONENT_COUNT),
      "number of axes whose variance is computed for the scree plot (default: 10 for a figure or report, else none)",
    ),
    mfw: mfwOption,
    covariance: defineFlag("for PCA, use the unscaled frequencies instead of their z-scores"),
    ...methodOptions,
    measure: defineOption(methodOptions.measure.type, `for MDS: ${methodOptions.measure.help} (default: cosine)`),
    ...selectionOptions,
    ...tableOptions,
  },
  examples: [
    "burrows project novels/ -o map.svg",
    "burrows project novels/ --mfw 300 --components 3 --format loadings",
    "burrows project novels/ --measure burrows -o coordinates.csv",
  ],
  capabilities: { acceptsCounts: true },
  tasks: [mdsTask, pcaTask],
  loadView: () => import("./view.ts"),
  loadReport: () => import("./report.ts"),
  async run([corpus]: [corpus: Tabulable], settings, job): Promise<ProjectResult> {
    const { components: axisCount, covariance, measure = "cosine" } = settings;
    const hasDistanceOption = settings.measure !== undefined || settings.norm !== "none";
    const method = settings.method ?? (hasDistanceOption ? "mds" : "pca");
    if (method === "pca" && hasDistanceOption) {
      throw new UsageError('`measure` and `norm` select distances, which PCA does not use. Use `method: "mds"`.', {
        code: "CONFLICTING_OPTIONS",
        option: settings.measure === undefined ? "norm" : "measure",
      });
    }
    if (covariance && (method === "mds" || settings.transform !== "none" || settings.scaling)) {
      throw new UsageError(
        "`covariance` is PCA of unscaled frequencies. It takes no `transform` or `scaling`, and cannot be used with MDS.",
        {
          code: "CONFLICTING_OPTIONS",
        },
      );
    }

    const table = await tabulate(corpus, settings, job, { maxMfw: settings.mfw });
    const selection = selectColumns(table, settings, [settings.mfw], job);
    const vectorMethod = { ...settings, measure, scaling: covariance ? "none" : settings.scaling };
    const size = { axisCount, screeLength: settings.scree ?? 0 };
    const pendingProjection = (method === "pca" ? runPca : runMds)(job, selection, vectorMethod, size);
    const projection = await withLocationNames(table, selection, pendingProjection);
    const { variances, screeVariances, totalVariance, coordinates, loadings } = projection;
    if (variances.length < axisCount)
      job.emitNotice(
        `\`components\` requests ${formatCount(axisCount, "axis", "axes")}, but the texts span only ${variances.length}.`,
      );
    return {
      method,
      basis:
        method === "mds"
          ? measure
          : vectorMethod.scaling && vectorMethod.scaling !== "z"
            ? "covariance"
            : "correlation",
      mfw: selection.widths[0],
      texts: table.texts,
      axes: variances.map((variance, index) => ({
        name: `${method === "pca" ? "PC" : "MDS"}${index + 1}`,
        variance,
        share: variance / totalVariance,
      })),
      ...(settings.scree && { scree: screeVariances.map((variance) => variance / totalVariance) }),
      coordinates,
      ...(loadings && {
        loadings: getFeatureNames(table, selection).map((feature, column) => ({ feature, values: loadings[column] })),
      }),
    };
  },
});
