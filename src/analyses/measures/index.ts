import { DELTAS } from "../../measures/deltas.ts";
import { defineAnalysis } from "../shared/analysis.ts";
import type { MeasuresResult } from "./types.ts";

export default defineAnalysis({
  name: "measures",
  summary: "List the distance measures, each with its formula and source.",
  inputs: [],
  options: {},
  examples: ["burrows measures"],
  loadView: () => import("./view.ts"),
  async run(_inputs: []): Promise<MeasuresResult> {
    return { measures: Object.entries(DELTAS).map(([name, { formula, source }]) => ({ name, formula, source })) };
  },
});
