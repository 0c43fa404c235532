import type { Job } from "../../engine/job.ts";
import type { Tabulable } from "../../features/types.ts";
import { defineAnalysis } from "../shared/analysis.ts";
import evaluateTask from "./evaluate.task.ts";
import { evaluateOptions, type EvaluateSettings } from "./options.ts";
import { buildEvaluateResult } from "./result.ts";
import { scoreClassifiers } from "./scores.ts";

export default defineAnalysis({
  name: "evaluate",
  summary: "Measure the accuracy of classifiers on held-out works.",
  inputs: [
    { name: "corpus", kind: "corpus" },
    { name: "test", kind: "corpus", optional: true },
  ],
  options: evaluateOptions,
  examples: [
    "burrows evaluate essays/",
    "burrows evaluate essays/ --folds works --classifier ridge,delta --features words,chars:4",
    "burrows evaluate essays/ --classifier delta,centroid --mfw 100:2000:100 --culling 0,20 -o grid.csv",
    "burrows evaluate train/ test/",
  ],
  tasks: [evaluateTask],
  loadView: () => import("./view.ts"),
  loadReport: () => import("./report.ts"),
  loadSharding: () => import("./shard.ts"),
  async run(inputs: [corpus: Tabulable, test?: Tabulable], settings: EvaluateSettings, job: Job) {
    return buildEvaluateResult(await scoreClassifiers(inputs, settings, job), settings.seed, job);
  },
});
