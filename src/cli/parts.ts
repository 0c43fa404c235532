// Writes the part file of a shard, and checks that a set of parts forms one complete run.
import { isDeepStrictEqual } from "node:util";
import { computeSha256 } from "#platform";
import { isAnalysisName, loadAnalysis } from "../analyses/registry.ts";
import type { AnalysisCall, AnyAnalysis } from "../analyses/shared/analysis.ts";
import { deserializePart, PART_FORMAT, serializePart } from "../analyses/shared/stored-part.ts";
import { describeCall, recordProvenance, serializeSettings } from "../analyses/shared/provenance.ts";
import type { Part, Shard, Sharding } from "../analyses/shared/sharding.ts";
import type { Job } from "../engine/job.ts";
import type { Provenance } from "../formats/provenance.ts";
import { formatFlag } from "../options/flags.ts";
import { serializeFile } from "../storage/container.ts";
import { readStoredFile } from "../storage/files.ts";
import { computeFileDigest } from "../storage/hash-files.task.ts";
import { InputError } from "../utils/errors.ts";
import { formatCount, formatList } from "../utils/format.ts";
import { version } from "../utils/version.ts";

const MAX_LISTED_PARTS = 10;

/** Returns the analysis that wrote a part, and its sharding. */
export async function loadShardedAnalysis(name: string): Promise<{ analysis: AnyAnalysis; sharding: Sharding }> {
  const analysis = isAnalysisName(name) ? await loadAnalysis(name) : undefined;
  if (analysis?.loadSharding) return { analysis, sharding: (await analysis.loadSharding()).default };
  throw new InputError(`These are parts of "${name}", which burrows ${version} cannot merge. Update burrows.`, {
    code: "UNSUPPORTED_VERSION",
  });
}

/** Runs one shard, and returns the bytes of its part file. */
export async function buildPartFile(call: AnalysisCall, shard: Shard, job: Job): Promise<Uint8Array[]> {
  const { analysis, inputs, settings } = call;
  const { sharding } = await loadShardedAnalysis(analysis.name);
  const [{ fingerprint, content }, provenance] = await recordProvenance(call, job, (shardJob) =>
    sharding.runShard(inputs, settings, shardJob, shard),
  );
  const fileHashes: Part["fileHashes"] = provenance.inputs.map(({ name, sha256 }) => [name, sha256]);
  const part: Part = {
    version,
    analysis: analysis.name,
    shard,
    inputs,
    settings: serializeSettings(settings),
    ...(sharding.dividesFiles
      ? { fingerprint, fileHashes }
      : { fingerprint: computeSha256([...fileHashes.map(([, sha256]) => String(sha256)), fingerprint]) }),
    provenance,
    content,
  };
  return serializeFile(PART_FORMAT, serializePart(part));
}

/** Returns the provenance of a single run. Parts of version 1 record none, so it lists their operands without hashes. */
export function mergeProvenance(analysis: AnyAnalysis, parts: Part[]): Provenance {
  const [{ provenance, inputs, settings, fileHashes }] = parts;
  if (!provenance) return describeCall({ analysis, inputs, settings });
  if (!fileHashes) return provenance;
  // A shard lists each operand of which it read nothing, without a hash. Several may read one archive.
  const records = parts.flatMap((part) => part.provenance!.inputs).filter(({ sha256 }) => sha256 !== null);
  return { ...provenance, inputs: [...new Map(records.map((record) => [record.name, record])).values()] };
}

/** Returns what differs between two parts, or `undefined` if they belong to one run. */
function describeMismatch(a: Part, b: Part): string | undefined {
  if (a.analysis !== b.analysis) return `commands (${a.analysis} and ${b.analysis})`;
  if (a.version !== b.version) return `versions of burrows (${a.version} and ${b.version})`;
  if (a.shard.count !== b.shard.count) return `numbers of shards (${a.shard.count} and ${b.shard.count})`;
  const differingKeys = Object.keys({ ...a.settings, ...b.settings }).filter(
    (key) => !isDeepStrictEqual(a.settings[key], b.settings[key]),
  );
  if (differingKeys.length > 0) return formatList(differingKeys.map(formatFlag));
  return a.fingerprint === b.fingerprint ? undefined : "corpora";
}

/** No other shard has read this part's files, so their hashes are compared with those files that still exist. */
function assertFilesUnchanged(path: string, { fileHashes = [], shard }: Part): void {
  const [changedFile] =
    fileHashes.find(([file, sha256]) => (computeFileDigest(file)?.sha256 ?? sha256) !== sha256) ?? [];
  if (changedFile === undefined) return;
  throw new InputError(
    `${changedFile} has changed since ${path} was made. Run --shard ${shard.index}/${shard.count} again.`,
  );
}

/** Returns the parts of one run, in order. Throws an InputError that names any mismatched, duplicate, stale or missing part. */
export function readParts(paths: readonly string[]): Part[] {
  const entryByIndex = new Map<number, { path: string; part: Part }>();
  for (const path of paths) {
    const part = deserializePart(readStoredFile(PART_FORMAT, path));
    const [firstEntry = { path, part }] = entryByIndex.values();
    const mismatch = describeMismatch(firstEntry.part, part);
    if (mismatch)
      throw new InputError(
        `${firstEntry.path} and ${path} were made with different ${mismatch}. Run one of them again.`,
      );
    const { index, count } = part.shard;
    const duplicate = entryByIndex.get(index);
    if (duplicate)
      throw new InputError(`${duplicate.path} and ${path} are both part ${index}/${count}. Pass each part once.`);
    entryByIndex.set(index, { path, part });
  }
  for (const { path, part } of entryByIndex.values()) assertFilesUnchanged(path, part);

  const parts = [...entryByIndex.values()].map(({ part }) => part).sort((a, b) => a.shard.index - b.shard.index);
  const { count } = parts[0].shard;
  const missingShards = Array.from({ length: count }, (_, i) => i + 1)
    .filter((index) => !entryByIndex.has(index))
    .map((index) => `${index}/${count}`);
  if (missingShards.length === 0) return parts;
  throw new InputError(
    `${formatCount(missingShards.length, "part is", "parts are")} missing: ${formatList(missingShards, "and", MAX_LISTED_PARTS)}. ` +
      `Run burrows ${parts[0].analysis} again with --shard ${missingShards[0]}${missingShards.length > 1 ? " and so on" : ""}.`,
  );
}
