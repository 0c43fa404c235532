import { selectionOptions, tableOptions } from "../../features/options.ts";
import { selectColumns } from "../../features/select.ts";
import { tabulate } from "../../features/tables/tabulate.ts";
import type { Tabulable } from "../../features/types.ts";
import { withLocationNames } from "../../measures/locations.ts";
import { computeDistanceMatrix } from "../../measures/matrix.ts";
import { methodOptions, mfwOption } from "../../measures/options.ts";
import { splitRows } from "../../utils/typed-arrays.ts";
import { defineAnalysis } from "../shared/analysis.ts";
import type { DistancesResult } from "./types.ts";

export default defineAnalysis({
  name: "distances",
  summary: "Measure the distance between every two texts.",
  inputs: [{ name: "corpus", kind: "corpus" }],
  options: { mfw: mfwOption, ...methodOptions, ...selectionOptions, ...tableOptions },
  examples: [
    "burrows distances novels/ --measure burrows --mfw 500 -o delta.csv",
    "burrows distances novels/ --segment 2000 -o segments.npy",
  ],
  capabilities: { acceptsCounts: true },
  loadView: () => import("./view.ts"),
  loadReport: () => import("./report.ts"),
  async run([corpus]: [corpus: Tabulable], settings, job): Promise<DistancesResult> {
    const table = await tabulate(corpus, settings, job, { maxMfw: settings.mfw });
    const selection = selectColumns(table, settings, [settings.mfw], job);
    const matrix = await withLocationNames(table, selection, computeDistanceMatrix(job, selection, settings));
    return { texts: table.texts, distances: splitRows(matrix, table.texts.length, table.texts.length) };
  },
});
