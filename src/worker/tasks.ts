import { isAnalysisName, loadAnalysis } from "../analyses/registry.ts";
import type { AnyTask } from "../engine/task.ts";
import type { Loader } from "../utils/objects.ts";

/** The tasks that belong to no single analysis. */
const SHARED_TASKS: Record<string, Loader<AnyTask>> = {
  "curve-classification": () => import("../analyses/shared/learning-curves/classification.task.ts"),
  "curve-clustering": () => import("../analyses/shared/learning-curves/clustering.task.ts"),
  grid: () => import("../analyses/shared/grid/grid.task.ts"),
  outliers: () => import("../analyses/shared/outliers/outliers.task.ts"),

  impostors: () => import("../analyses/shared/verification/impostors/impostors.task.ts"),
  "round-distances": () => import("../analyses/shared/verification/impostors/round-distances.task.ts"),
  "verification-kernel": () => import("../analyses/shared/verification/ridge/kernel.task.ts"),
  "verification-scores": () => import("../analyses/shared/verification/ridge/score.task.ts"),

  "cross-validation": () => import("../classifiers/cross-validation.task.ts"),
  "knn-encode": () => import("../classifiers/knn/encode.task.ts"),
  "knn-fit": () => import("../classifiers/knn/fit.task.ts"),
  "knn-search": () => import("../classifiers/knn/search.task.ts"),
  "linear-predict": () => import("../classifiers/linear/predict.task.ts"),
  "nearest-distances": () => import("../classifiers/nearest/distances.task.ts"),
  refit: () => import("../classifiers/refit.task.ts"),
  "ridge-gram": () => import("../classifiers/ridge/gram.task.ts"),
  "ridge-predict": () => import("../classifiers/ridge/predict.task.ts"),
  "ridge-solve": () => import("../classifiers/ridge/solve.task.ts"),
  "ridge-weights": () => import("../classifiers/ridge/weights.task.ts"),
  "svm-fit": () => import("../classifiers/svm/fit.task.ts"),

  clustering: () => import("../clustering/clustering.task.ts"),
  "precomputed-pam": () => import("../clustering/precomputed/pam.task.ts"),

  "stat-files": () => import("../corpus/sources/stat-files.task.ts"),

  "count-texts": () => import("../features/counting/count-texts.task.ts"),
  "find-copies": () => import("../features/works/find-copies.task.ts"),
  "rank-blocks": () => import("../features/counting/rank-blocks.task.ts"),
  "remap-cells": () => import("../features/counting/remap-cells.task.ts"),
  "scatter-rows": () => import("../features/counting/scatter-rows.task.ts"),

  matrix: () => import("../measures/matrix.task.ts"),
  nearest: () => import("../measures/nearest.task.ts"),
  "z-scores": () => import("../measures/z-scores.task.ts"),

  "hash-files": () => import("../storage/hash-files.task.ts"),
};

export async function loadTask(name: string): Promise<AnyTask> {
  if (Object.hasOwn(SHARED_TASKS, name)) return (await SHARED_TASKS[name]()).default;
  const [analysisName] = name.split("/");
  const tasks = isAnalysisName(analysisName) ? (await loadAnalysis(analysisName)).tasks : undefined;
  const task = tasks?.find((candidate) => candidate.name === name);
  if (!task) throw new Error(`The task "${name}" is neither in SHARED_TASKS nor in the tasks of an analysis.`);
  return task;
}
