// How an analysis divides into shards, which may run on different machines. Each shard writes a file called a part.
import type { Job } from "../../engine/job.ts";
import type { FrequencyTable } from "../../features/types.ts";
import type { Provenance } from "../../formats/provenance.ts";
import { defineOption } from "../../options/options.ts";
import { acceptParsedString } from "../../options/values.ts";
import { UsageError } from "../../utils/errors.ts";
import { formatInteger } from "../../utils/format.ts";

/** Shard number `index` of `count`, from 1. */
export interface Shard {
  index: number;
  count: number;
}

export interface ShardOutput<Content = unknown> {
  /** A hash of what every shard knows about the input, which is the same in all. */
  fingerprint: string;
  /** It is stored as it is, so it must be the output of the analysis's serializer. */
  content: Content;
}

export interface Part extends ShardOutput {
  /** The version of burrows that wrote it, since another may divide the work differently. */
  version: string;
  analysis: string;
  shard: Shard;
  /** As they were passed to the command. */
  inputs: unknown[];
  /** The result of `serializeSettings`. */
  settings: Record<string, unknown>;
  /** The files that only this shard read, and whose content `fingerprint` therefore does not cover. */
  fileHashes?: [path: string, sha256: string | null][] | undefined;
  /** It lists the files that this shard read. A part of version 1 has none. */
  provenance?: Provenance | undefined;
}

/** The default export of an analysis's `shard.ts`. */
export interface Sharding<Inputs = unknown[], Settings = object, Content = unknown> {
  /** Each shard reads only some of the files. Otherwise all must read the same bytes. */
  dividesFiles?: boolean;
  runShard(inputs: Inputs, settings: Settings, job: Job, shard: Shard): Promise<ShardOutput<Content>>;
  /** Returns the result of a single run, from the contents of all shards in order. */
  merge(contents: Content[], settings: Settings, job: Job): Promise<object>;
  /** Replaces `merge` when the output is a saved index. */
  mergeIndex?(contents: Content[], settings: Settings, job: Job): Promise<FrequencyTable>;
}

const MAX_SHARD_COUNT = 100_000;

export function parseShard(text: string): Shard {
  const [, index, count] = (/^(\d+)\/(\d+)$/.exec(text) ?? []).map(Number);
  if (index >= 1 && index <= count && count <= MAX_SHARD_COUNT) return { index, count };
  throw new UsageError(
    `expects I/N with I from 1 to N and N up to ${formatInteger(MAX_SHARD_COUNT)}, such as 2/8, but got "${text}".`,
  );
}

export const shardOption = defineOption(
  acceptParsedString("I/N", (text) => (parseShard(text), text)),
  "run shard I of N, and write a part file for burrows merge",
);
