// `count` in shards: each counts every feature in a contiguous range of the files. The merge ranks and labels them.
import { computeSha256 } from "#platform";
import { openCorpus } from "../../corpus/sources/open.ts";
import type { CorpusInput, Source } from "../../corpus/types.ts";
import { assertReadable } from "../../corpus/validation.ts";
import type { Job } from "../../engine/job.ts";
import { countSources } from "../../features/counting/count-sources.ts";
import { mergeCounts } from "../../features/counting/merge-counts.ts";
import type { TableSettings } from "../../features/options.ts";
import { labelCounts } from "../../features/tables/tabulate.ts";
import type { FrequencyTable } from "../../features/types.ts";
import type { Settings } from "../../options/options.ts";
import { InputError } from "../../utils/errors.ts";
import { formatCount, formatInteger } from "../../utils/format.ts";
import type { Shard, Sharding } from "../shared/sharding.ts";
import type { countOptions } from "./options.ts";
import { deserializeCountsV1, serializeCountsV1, type StoredCountsV1 } from "./part-v1.ts";
import { buildCountResult } from "./result.ts";

/** Opening a file takes about as long as counting this many bytes. */
const OVERHEAD_BYTES_PER_FILE = 4096;

/** Null for a shard that has no files. */
type ShardContent = StoredCountsV1 | null;

/** Divides the corpus's bytes into equal ranges, and returns the sources whose midpoints are in the shard's range. */
function selectShardSources(sources: readonly Source[], { index, count }: Shard): Source[] {
  const totalBytes = sources.reduce((total, { size }) => total + size + OVERHEAD_BYTES_PER_FILE, 0);
  let end = 0;
  return sources.filter(({ size }) => {
    end += size + OVERHEAD_BYTES_PER_FILE;
    return Math.floor((count * (end - (size + OVERHEAD_BYTES_PER_FILE) / 2)) / totalBytes) === index - 1;
  });
}

/** Returns what every shard knows about a source without reading it. */
function getFingerprintChunks(source: Source): (string | Uint8Array)[] {
  const checksum = source.kind === "member" ? source.entry.crc32 : "";
  return [`${source.size} ${checksum} ${source.file}\0`, "content" in source ? source.content : ""];
}

async function mergeTable(
  contents: readonly ShardContent[],
  settings: TableSettings,
  job: Job,
): Promise<FrequencyTable> {
  const runs = contents.filter((content) => content !== null).map(deserializeCountsV1);
  return labelCounts(await mergeCounts(runs, job), settings, job);
}

export default {
  dividesFiles: true,
  async runShard([input], settings, job, shard) {
    const corpus = await openCorpus(input, settings, job);
    if (corpus.kind !== "texts")
      throw new InputError("`shard` divides texts, and this corpus is counted already. Omit it.");
    const sources = selectShardSources(corpus.sources, shard);
    const counts = sources.length > 0 ? await countSources(sources, settings, job) : null;
    assertReadable(counts?.documents.map(({ info }) => info) ?? []);
    job.emitNotice(
      `Part ${shard.index}/${shard.count}: ${formatInteger(sources.length)} of ${formatCount(corpus.sources.length, "file")}`,
    );
    const fingerprint = computeSha256(corpus.sources.flatMap(getFingerprintChunks));
    return { fingerprint, content: counts && serializeCountsV1(counts) };
  },
  mergeIndex: (contents, settings, job) => mergeTable(contents, settings, job),
  merge: async (contents, settings, job) => buildCountResult(await mergeTable(contents, settings, job), settings, job),
} satisfies Sharding<[CorpusInput], Settings<typeof countOptions>, ShardContent>;
