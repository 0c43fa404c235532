// `evaluate` in shards: each reads the whole corpus and runs some of the fits, leaving 0 in the cells of the others.
import { computeSha256 } from "#platform";
import type { Sharding } from "../shared/sharding.ts";
import type { EvaluateSettings } from "./options.ts";
import { buildEvaluateResult } from "./result.ts";
import { type EvaluateInputs, scoreClassifiers, type TableScores } from "./scores.ts";

export default {
  async runShard(inputs, settings, job, shard) {
    const content = await scoreClassifiers(inputs, settings, job, shard);
    return { fingerprint: computeSha256(content.map(({ texts }) => JSON.stringify(texts))), content };
  },
  merge([mergedTables, ...remainingShards], { seed }, job) {
    for (const tables of remainingShards) {
      for (const [index, table] of tables.entries()) {
        for (const key of ["predictedIds", "innerCorrectCounts"] as const)
          table[key].forEach((value, cell) => (mergedTables[index][key][cell] += value));
      }
    }
    return buildEvaluateResult(mergedTables, seed, job);
  },
} satisfies Sharding<EvaluateInputs, EvaluateSettings, TableScores[]>;
