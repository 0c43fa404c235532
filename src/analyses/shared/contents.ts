// The full text of documents, for analyses that split or select texts before they count them.
import { decodeUtf8 } from "#platform";
import { createBufferProvider } from "../../corpus/documents/chunks.ts";
import { readSource } from "../../corpus/documents/read.ts";
import type { ReadSettings } from "../../corpus/options.ts";
import type { DocumentInfo, Source } from "../../corpus/types.ts";
import { omitIncludedSources } from "../../corpus/validation.ts";
import type { Job } from "../../engine/job.ts";

/** The forms that a `TextInput` accepts. */
export type DocumentContent = { text: string } | { tokens: readonly string[] };

interface LoadedDocument {
  /** Its index among all documents of the sources. */
  documentIndex: number;
  info: DocumentInfo;
  content: DocumentContent;
}

export async function readContents(
  sources: readonly Source[],
  settings: ReadSettings,
  job: Job,
  shouldInclude: (index: number) => boolean = () => true,
): Promise<LoadedDocument[]> {
  const getBuffer = createBufferProvider();
  const documents: LoadedDocument[] = [];
  const includingDocuments: { info: DocumentInfo }[] = [];
  let index = 0;
  for (const source of sources) {
    job.callbacks.signal?.throwIfAborted();
    for await (const document of readSource(source, settings, getBuffer)) {
      if (shouldInclude(index)) {
        const content =
          "tokens" in document
            ? { tokens: document.tokens }
            : { text: (await Array.fromAsync(document.chunks, (chunk) => decodeUtf8(chunk))).join("") };
        documents.push({ documentIndex: index, info: document.info, content });
      }
      if (document.info.includedFiles) includingDocuments.push({ info: document.info });
      index++;
    }
  }
  const textSources = omitIncludedSources(sources, includingDocuments);
  return textSources.length < sources.length ? readContents(textSources, settings, job, shouldInclude) : documents;
}
