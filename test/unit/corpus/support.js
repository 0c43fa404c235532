import { join } from "node:path";
import { createBufferProvider } from "../../../src/corpus/documents/chunks.ts";
import { readSource } from "../../../src/corpus/documents/read.ts";
import { labelTexts } from "../../../src/corpus/labels/assign.ts";
import { corpusOptions } from "../../../src/corpus/options.ts";
import { openCorpus } from "../../../src/corpus/sources/open.ts";
import { validateDocuments } from "../../../src/corpus/validation.ts";
import { Engine } from "../../../src/engine/engine.ts";
import { Job } from "../../../src/engine/job.ts";
import { resolveOptions } from "../../../src/options/options.ts";
import { createTempDirectory } from "../../support/run.js";

const engine = new Engine({ threads: 1, useCallingThread: true });
const decoder = new TextDecoder("utf-8", { fatal: true });

/** Returns the documents of a source, each with the chunks that a counter would receive, as strings. */
export async function readDocuments(source, options = {}) {
  const settings = resolveOptions(corpusOptions, options);
  const documents = [];
  for await (const document of readSource(source, settings, createBufferProvider())) {
    const chunks = await Array.fromAsync(document.chunks ?? [], (chunk) => decoder.decode(chunk));
    documents.push({ info: document.info, chunks, tokens: document.tokens });
  }
  return documents;
}

export const splitWords = ({ chunks, tokens }) => tokens ?? chunks.join("").match(/[\p{L}\p{M}]+(-\p{L}+)*/gu) ?? [];

/** @returns {import("../../../src/corpus/types.ts").Source} */
export const createByteSource = (file, content) => ({ kind: "bytes", name: "a", file, size: content.length, content });

/** Reads a corpus without counting it. Returns its notices, and its labeled texts with their words or its table. */
export async function readCorpus(input, options = {}) {
  const notices = [];
  const job = new Job(engine, { onNotice: (notice) => notices.push(notice) });
  const settings = resolveOptions(corpusOptions, options);
  const corpus = await openCorpus(input, settings, job);
  if (corpus.kind !== "texts") return { table: corpus.table, texts: corpus.texts, notices };
  const documents = (await Promise.all(corpus.sources.map((source) => readDocuments(source, options)))).flat();
  const infos = documents.map(({ info }) => info);
  const wordLists = documents.map(splitWords);
  const wordCounts = wordLists.map(({ length }) => length);
  const textIndices = validateDocuments(infos, wordCounts, job);
  const textInfos = textIndices.map((index) => infos[index]);
  const labels = labelTexts(textInfos, settings, job);
  const words = textIndices.map((index) => wordLists[index].join(" "));
  return { texts: labels.texts, sources: labels.labelSources, notices, words };
}

export const readFile = (name, content, options) =>
  readCorpus(join(createTempDirectory({ [name]: content }), name), options);

export const readWords = async (name, content, options) => (await readFile(name, content, options)).words[0];

/** Reads a directory with a one-word file of each name. */
export const readNames = (names, options) =>
  readCorpus(createTempDirectory(Object.fromEntries(names.map((name) => [name, "word"]))), options);
