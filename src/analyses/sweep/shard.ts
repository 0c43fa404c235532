// `sweep` in shards: each reads the whole corpus and scores some cells of the grid, leaving NaN in the others.
import { computeSha256 } from "#platform";
import type { Sharding } from "../shared/sharding.ts";
import { scoreSweep, type SweepInputs, type SweepSettings } from "./index.ts";
import { buildSweepResult, type SweepScores } from "./result.ts";
import { deserializeSweep, serializeSweep, type StoredSweepV1 } from "./serializer.ts";

function listScoreArrays({ corpora }: SweepScores): Float64Array[] {
  return corpora.flatMap(({ scores, jackknifeScores }) => [...scores, ...(jackknifeScores ?? [])]);
}

export default {
  async runShard(inputs, settings, job, shard) {
    const content = serializeSweep(await scoreSweep(inputs, settings, job, shard));
    const labelsJson = content.corpora.map(({ texts }) => JSON.stringify(texts));
    return { fingerprint: computeSha256(labelsJson), content };
  },
  merge(contents) {
    const [mergedSweep, ...remainingShards] = contents.map(deserializeSweep);
    const mergedArrays = listScoreArrays(mergedSweep);
    for (const shard of remainingShards)
      listScoreArrays(shard).forEach((scores, arrayIndex) =>
        scores.forEach((score, cell) => Number.isNaN(score) || (mergedArrays[arrayIndex][cell] = score)),
      );
    return buildSweepResult(mergedSweep);
  },
} satisfies Sharding<SweepInputs, SweepSettings, StoredSweepV1>;
