import type { Loader } from "../utils/objects.ts";
import { type AnyAnalysis, toAnyAnalysis } from "./shared/analysis.ts";

/** Fails to compile unless each key is the name that its analysis declares. */
function defineRegistry<Table extends { [Name in keyof Table]: Loader<{ name: Name }> }>(table: Table): Table {
  return table;
}

/** Every analysis, imported on first use. */
export const analyses = defineRegistry({
  attribute: () => import("./attribute/index.ts"),
  cluster: () => import("./cluster/index.ts"),
  collocations: () => import("./collocations/index.ts"),
  concordance: () => import("./concordance/index.ts"),
  consensus: () => import("./consensus/index.ts"),
  count: () => import("./count/index.ts"),
  curve: () => import("./curve/index.ts"),
  distances: () => import("./distances/index.ts"),
  evaluate: () => import("./evaluate/index.ts"),
  explain: () => import("./explain/index.ts"),
  inspect: () => import("./inspect/index.ts"),
  knn: () => import("./knn/index.ts"),
  measures: () => import("./measures/index.ts"),
  neighbours: () => import("./neighbours/index.ts"),
  noise: () => import("./noise/index.ts"),
  project: () => import("./project/index.ts"),
  "reproduce-evert": () => import("./reproduce-evert/index.ts"),
  "reproduce-schmidt": () => import("./reproduce-schmidt/index.ts"),
  rolling: () => import("./rolling/index.ts"),
  sweep: () => import("./sweep/index.ts"),
  train: () => import("./train/index.ts"),
  verify: () => import("./verify/index.ts"),
  zeta: () => import("./zeta/index.ts"),
});

export type AnalysisName = keyof typeof analyses;

export const ANALYSIS_NAMES = Object.keys(analyses) as AnalysisName[];

export function isAnalysisName(name: string): name is AnalysisName {
  return Object.hasOwn(analyses, name);
}

export async function loadAnalysis(name: AnalysisName): Promise<AnyAnalysis> {
  return toAnyAnalysis((await analyses[name]()).default);
}
