// The saved index. Keys and stored strings must never change. Version 2 adds keys to those of version 1.
import { LabelSource, type TextInfo } from "../../corpus/types.ts";
import type { StoredFormat } from "../../storage/container.ts";
import type { FrequencyTable } from "../types.ts";
import { isValidSketchArray } from "../works/sketches.ts";
import { deserializeBlockV1, isValidBlockV1, serializeBlockV1, type StoredBlockV1 } from "./block-v1.ts";
import {
  deserializeTokenization,
  isValidTokenization,
  serializeTokenization,
  type StoredTokenization,
} from "./tokenization.ts";

interface StoredText {
  name: string;
  author: string | null;
  work: string;
  metadata?: Record<string, string> | undefined;
}

interface StoredIndex {
  kind: "frequency-table";
  texts: StoredText[];
  words: Float64Array | null;
  documents: StoredText[];
  origins: Uint32Array;
  /** The label sources, as "from A", "from A and B" or "from A, B and C"; or "" if there are none. */
  origin: string;
  tokenising: StoredTokenization | null;
  blocks: StoredBlockV1[];
  /** Since version 2. */
  identity?: { sketches: Uint32Array; copyIds: Uint32Array; ambiguousWorks: string[] | null } | undefined;
}

const STORED_LABEL_SOURCES: Record<LabelSource, string> = {
  [LabelSource.Metadata]: "metadata",
  [LabelSource.NamePattern]: "the name pattern",
  [LabelSource.TeiHeader]: "TEI headers",
  [LabelSource.TextRow]: "the rows",
  [LabelSource.DocumentHeader]: "document headers",
  [LabelSource.FrequencyTable]: "the table",
  [LabelSource.Caller]: "the labels given",
  [LabelSource.FileName]: "file names",
  [LabelSource.Directory]: "folders",
};

export const INDEX_FORMAT: StoredFormat<StoredIndex> = {
  kind: "saved index",
  version: 2,
  hint: "Create one with burrows count CORPUS -o FILE.burrows.",
  isValid: ({ kind, texts, documents, origins, origin, tokenising, blocks, identity }) =>
    kind === "frequency-table" &&
    typeof origin === "string" &&
    origins.length === texts.length &&
    origins.every((documentIndex) => documentIndex < documents.length) &&
    (tokenising === null || isValidTokenization(deserializeTokenization(tokenising))) &&
    (!identity ||
      (isValidSketchArray(identity.sketches, documents.length) && identity.copyIds.length === documents.length)) &&
    blocks.length > 0 &&
    blocks.every((block) => isValidBlockV1(block, texts.length)),
};

function serializeLabelSources(sources: readonly LabelSource[]): string {
  const names = sources.map((source) => STORED_LABEL_SOURCES[source]);
  return names.length === 0 ? "" : `from ${names.join(", ").replace(/, (?=[^,]*$)/, " and ")}`;
}

function deserializeLabelSources(origin: string): LabelSource[] {
  const names = origin.slice("from ".length).split(/, | and /);
  return names.flatMap((name) => Object.values(LabelSource).filter((source) => STORED_LABEL_SOURCES[source] === name));
}

function serializeText(text: TextInfo): StoredText {
  return { name: text.name, author: text.author, work: text.work, metadata: text.metadata };
}

function deserializeText({ name, author, work, metadata }: StoredText): TextInfo {
  return metadata ? { name, author, work, metadata } : { name, author, work };
}

export function serializeTable(table: FrequencyTable): StoredIndex {
  const { tokenization: settings, identity } = table;
  return {
    kind: "frequency-table",
    texts: table.texts.map(serializeText),
    words: table.tokenCounts,
    documents: table.documents.map(serializeText),
    origins: table.documentIndices,
    origin: serializeLabelSources(table.labelSources),
    tokenising: settings && serializeTokenization(settings),
    blocks: table.blocks.map((block) => serializeBlockV1(block, settings === null)),
    identity: identity && {
      sketches: identity.sketches,
      copyIds: identity.copyIds,
      ambiguousWorks: identity.ambiguousWorks,
    },
  };
}

export function deserializeTable(stored: StoredIndex): FrequencyTable {
  const { tokenising: settings, identity } = stored;
  return {
    kind: "frequency-table",
    texts: stored.texts.map(deserializeText),
    tokenCounts: stored.words,
    documents: stored.documents.map(deserializeText),
    documentIndices: stored.origins,
    labelSources: deserializeLabelSources(stored.origin),
    tokenization: settings && deserializeTokenization(settings),
    blocks: stored.blocks.map(deserializeBlockV1),
    ...(identity && {
      identity: { sketches: identity.sketches, copyIds: identity.copyIds, ambiguousWorks: identity.ambiguousWorks },
    }),
  };
}
