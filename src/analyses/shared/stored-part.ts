// A part file. Keys must never change. Each analysis serializes its own `content`.
import { VERSION_1_TOKENIZER } from "../../features/stored/tokenization.ts";
import type { StoredFormat } from "../../storage/container.ts";
import type { Part } from "./sharding.ts";

interface StoredPart {
  version: string;
  analysis: string;
  share: { index: number; count: number };
  inputs: unknown[];
  /** By the options' public names. Since version 2 they include `tokenizer`. */
  settings: Record<string, unknown>;
  corpus: string;
  files?: [path: string, sha256: string | null][] | undefined;
  /** Since version 2. Its keys are public. */
  provenance?: Part["provenance"];
  content: unknown;
}

export const PART_FORMAT: StoredFormat<StoredPart> = {
  kind: "part",
  version: 2,
  hint: "Create it with burrows count --shard I/N, or likewise with sweep or evaluate.",
  isValid: ({ share }) => share.index >= 1 && share.index <= share.count,
};

export function serializePart(part: Part): StoredPart {
  return {
    version: part.version,
    analysis: part.analysis,
    share: { index: part.shard.index, count: part.shard.count },
    inputs: part.inputs,
    settings: part.settings,
    corpus: part.fingerprint,
    files: part.fileHashes,
    provenance: part.provenance,
    content: part.content,
  };
}

export function deserializePart(stored: StoredPart): Part {
  return {
    version: stored.version,
    analysis: stored.analysis,
    shard: { index: stored.share.index, count: stored.share.count },
    inputs: stored.inputs,
    settings: { ...stored.settings, tokenizer: stored.settings.tokenizer ?? VERSION_1_TOKENIZER },
    fingerprint: stored.corpus,
    fileHashes: stored.files,
    provenance: stored.provenance,
    content: stored.content,
  };
}
