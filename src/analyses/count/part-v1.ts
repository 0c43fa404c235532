// The content of a part of `count`. Keys and their order must never change. Version 2 adds `sketches`.
import type { CountedDocument } from "../../features/counting/read.ts";
import type { RawCounts } from "../../features/counting/count-sources.ts";
import { deserializeBlockV1, serializeBlockV1, type StoredBlockV1 } from "../../features/stored/block-v1.ts";
import { getSketch, packSketches } from "../../features/works/sketches.ts";

interface StoredDocumentV1 {
  info: {
    name: string;
    file: string;
    fields?: Record<string, string> | undefined;
    format: string;
    encoding: string | null;
    guessed?: boolean | undefined;
    skipped?: boolean | undefined;
  };
  words: number;
  rows: number;
}

export interface StoredCountsV1 {
  documents: StoredDocumentV1[];
  words: Float64Array;
  blocks: StoredBlockV1[];
  sketches?: Uint32Array | undefined;
}

function serializeDocument({ info, tokenCount, rowCount }: CountedDocument): StoredDocumentV1 {
  const { name, file, fields, format, encoding, isEncodingGuessed, isSkipped } = info;
  return {
    info: { name, file, fields, format, encoding, guessed: isEncodingGuessed && !isSkipped, skipped: isSkipped },
    words: tokenCount,
    rows: rowCount,
  };
}

function deserializeDocument({ info, words, rows }: StoredDocumentV1): CountedDocument {
  const { name, file, fields, format, encoding, guessed, skipped } = info;
  return {
    info: { name, file, fields, format, encoding, isEncodingGuessed: guessed, isSkipped: skipped },
    tokenCount: words,
    rowCount: rows,
  };
}

export function serializeCountsV1(counts: RawCounts): StoredCountsV1 {
  return {
    documents: counts.documents.map(serializeDocument),
    words: counts.tokenCounts,
    blocks: counts.blocks.map((block) => serializeBlockV1(block)),
    sketches: packSketches(counts.documents.map(({ sketch }) => sketch!)),
  };
}

export function deserializeCountsV1(stored: StoredCountsV1): RawCounts {
  return {
    documents: stored.documents.map((document, index) => ({
      ...deserializeDocument(document),
      sketch: stored.sketches && getSketch(stored.sketches, index),
    })),
    tokenCounts: stored.words,
    blocks: stored.blocks.map(deserializeBlockV1),
  };
}
