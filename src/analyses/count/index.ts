import { selectionOptions } from "../../features/options.ts";
import { tabulate } from "../../features/tables/tabulate.ts";
import { pickTokenization } from "../../features/token-rules.ts";
import type { Tabulable } from "../../features/types.ts";
import { mentionOption } from "../../options/options.ts";
import { formatList } from "../../utils/format.ts";
import { defineAnalysis } from "../shared/analysis.ts";
import { countOptions } from "./options.ts";
import { buildCountResult } from "./result.ts";
import type { CountResult } from "./types.ts";

export default defineAnalysis({
  name: "count",
  summary: "Count the most frequent words, or other features, in each text.",
  inputs: [{ name: "corpus", kind: "corpus" }],
  options: countOptions,
  examples: [
    "burrows count novels -o counts.csv",
    "burrows count novels --features chars:4 --segment 10000 --mfw 1000",
    "burrows count novels --format stylo -o table_with_frequencies.txt",
    "burrows count novels -o novels.burrows",
    "burrows count novels --shard 2/8 -o 2.part",
  ],
  capabilities: { acceptsCounts: true },
  loadView: () => import("./view.ts"),
  loadReport: () => import("./report.ts"),
  loadSharding: () => import("./shard.ts"),
  async run([corpus]: [Tabulable], settings, job): Promise<CountResult> {
    return buildCountResult(await tabulate(corpus, settings, job, { maxMfw: settings.mfw }), settings, job);
  },
  buildIndex([corpus], settings, job) {
    const selectionKeys = ["mfw", ...Object.keys(selectionOptions)] as (keyof typeof settings)[];
    const tokenization = pickTokenization(settings);
    const unusedKeys = selectionKeys.filter(
      (key) => !(key in tokenization) && settings[key] !== countOptions[key].defaultValue,
    );
    if (unusedKeys.length > 0) {
      const mentions = formatList(unusedKeys.map((key) => mentionOption(key)));
      job.emitNotice(`An index contains every feature. Pass ${mentions} to the command that reads it.`);
    }
    return tabulate(corpus, settings, job);
  },
});
