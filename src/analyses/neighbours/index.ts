import { encodeLabels } from "../../clustering/labels.ts";
import { selectionOptions, tableOptions } from "../../features/options.ts";
import { selectColumns } from "../../features/select.ts";
import { tabulate } from "../../features/tables/tabulate.ts";
import type { Tabulable } from "../../features/types.ts";
import { checkLargestGroups } from "../../features/works/groups.ts";
import { withLocationNames } from "../../measures/locations.ts";
import { findNearestNeighbors } from "../../measures/nearest.ts";
import { methodOptions, mfwOption } from "../../measures/options.ts";
import { defineFlag, defineOption, mentionOption } from "../../options/options.ts";
import { acceptInteger } from "../../options/values.ts";
import { InputError } from "../../utils/errors.ts";
import { formatCount } from "../../utils/format.ts";
import { defineAnalysis } from "../shared/analysis.ts";
import type { NeighborsResult } from "./types.ts";

export default defineAnalysis({
  name: "neighbours",
  summary: "List the texts that are nearest to each text, without a full matrix.",
  inputs: [{ name: "corpus", kind: "corpus" }],
  options: {
    k: { ...defineOption(acceptInteger(1), "number of neighbors per text", 5), short: "k" },
    otherWorks: defineFlag("exclude neighbors from the same work as the text"),
    mfw: mfwOption,
    ...methodOptions,
    ...selectionOptions,
    ...tableOptions,
  },
  examples: [
    "burrows neighbours novels/ -k 3",
    "burrows neighbours novels/ --segment 2000 --other-works -o nearest.csv",
  ],
  capabilities: { acceptsCounts: true },
  loadView: () => import("./view.ts"),
  loadReport: () => import("./report.ts"),
  async run([corpus]: [corpus: Tabulable], settings, job): Promise<NeighborsResult> {
    const table = await tabulate(corpus, settings, job, { maxMfw: settings.mfw });
    const { texts } = table;
    if (settings.otherWorks) checkLargestGroups(table, job);
    const groups = encodeLabels(texts.map(({ name, work }) => (settings.otherWorks ? work : name)));
    if (groups.every((group) => group === 0))
      throw new InputError(
        `There is only one ${texts.length > 1 ? "work" : "text"}, so there are no neighbors. Add another.`,
      );
    const k = Math.min(settings.k, texts.length - 1);
    if (k < settings.k)
      job.emitNotice(
        `${mentionOption("k", settings.k)} is more than there are: each text has ${formatCount(k, "other")}.`,
      );
    const selection = selectColumns(table, settings, [settings.mfw], job);
    const search = findNearestNeighbors(job, selection, settings, k, { groups });
    const { indices, distances } = await withLocationNames(table, selection, search);
    const neighborLists = texts.map((_, text) =>
      [...indices.subarray(text * k, (text + 1) * k)].filter((index) => index >= 0),
    );
    return {
      texts,
      neighbours: neighborLists,
      distances: neighborLists.map(({ length }, text) => [...distances.subarray(text * k, text * k + length)]),
    };
  },
});
