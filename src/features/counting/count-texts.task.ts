import { createPlainTextInfo, readSource } from "../../corpus/documents/read.ts";
import type { ReadSettings } from "../../corpus/options.ts";
import type { DocumentInfo, Source } from "../../corpus/types.ts";
import { defineTask } from "../../engine/task.ts";
import { Counter, type CountingPlan, type SerializedCounts } from "./counter.ts";
import { assertNgramCountWithinLimit } from "./long-ngrams.ts";
import { type SourceBatch, unpackSources } from "./source-batches.ts";

/** The documents that a thread read, as parallel arrays, since many small objects are slow to clone. */
interface SerializedDocuments {
  sourceIndices: number[];
  /** Null if it equals the result of `createPlainTextInfo`. */
  infos: (DocumentInfo | null)[];
  tokenCounts: number[];
  rowCounts: number[];
}

export interface ThreadResult extends SerializedCounts {
  documents: SerializedDocuments;
  /** Whether a byte range of a file cannot be tokenized without the rest of that file. */
  needsWholeFiles: boolean;
}

interface CountInput {
  batches: SourceBatch[];
  settings: ReadSettings;
  plan: CountingPlan;
}

function isPlainTextInfo(info: DocumentInfo, source: Source): boolean {
  const plainTextInfo = createPlainTextInfo(source);
  return (Object.keys(info) as (keyof DocumentInfo)[]).every((key) => info[key] === plainTextInfo[key]);
}

export default defineTask<CountInput, ThreadResult>("count-texts", async (input, { workspace, items }) => {
  const { batches, settings, plan } = input;
  const counter = new Counter(workspace, plan);
  const { tokenizer } = counter;
  const documents: SerializedDocuments = { sourceIndices: [], infos: [], tokenCounts: [], rowCounts: [] };
  let bytesRead = 0;
  let needsWholeFiles = false;
  for await (const item of items) {
    for (const [index, source] of unpackSources(batches[item]).entries()) {
      for await (const document of readSource(source, settings, tokenizer.getBuffer)) {
        if ("tokens" in document) tokenizer.addTokens(document.tokens);
        else if (Symbol.iterator in document.chunks) for (const chunk of document.chunks) tokenizer.addChunk(chunk);
        else for await (const chunk of document.chunks) tokenizer.addChunk(chunk);
        if (source.kind === "range" && tokenizer.brokenWordJoiner?.dependsOnContext) needsWholeFiles = true;
        const { tokenCount, rowCount } = counter.finishDocument();
        documents.sourceIndices.push(batches[item].sourceIndices[index]);
        documents.infos.push(isPlainTextInfo(document.info, source) ? null : document.info);
        documents.tokenCounts.push(tokenCount);
        documents.rowCounts.push(rowCount);
      }
      bytesRead += source.size;
    }
    assertNgramCountWithinLimit(counter.getLongNgramCount(), bytesRead / plan.corpusBytes);
  }
  return { ...counter.serialize(), documents, needsWholeFiles };
});
