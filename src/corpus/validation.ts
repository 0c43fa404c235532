// The errors and notices about individual files, each reported once for the whole corpus.
import type { Job } from "../engine/job.ts";
import { InputError } from "../utils/errors.ts";
import { formatCount, formatList } from "../utils/format.ts";
import type { DocumentInfo, Source } from "./types.ts";

/** A message lists this many names, and counts the rest. `inspect` lists all. */
export const MAX_LISTED_NAMES = 20;
const INVALID_UTF8_NOTICE = "Read as UTF-8, with each invalid byte ending a word";

export function formatNames(names: readonly string[]): string {
  return formatList(names, "and", MAX_LISTED_NAMES);
}

export function reportSkippedFiles(files: readonly string[], job: Job): void {
  if (files.length > 0) job.emitNotice(`Not read as texts: ${formatNames(files)}.`);
}

/** Throws one InputError that lists every file with an `error`. It has their `code` if they share one. */
export function assertReadable(infos: readonly Pick<DocumentInfo, "file" | "error">[]): void {
  const failures = infos.flatMap(({ file, error }) => (error ? [{ file, ...error }] : []));
  if (failures.length === 0) return;
  const lines = failures.map(({ file, reason }) => `${file}: ${reason}.`);
  const details = lines.length === 1 ? lines[0] : [`${formatCount(lines.length, "file")}:`, ...lines].join("\n  ");
  const [{ code }] = failures;
  const hasCommonCode = failures.every((failure) => failure.code === code);
  throw new InputError(`Cannot read ${details}`, { code: hasCommonCode ? code : "UNREADABLE_FILE" });
}

function reportReadNotices(infos: readonly DocumentInfo[], job: Job): void {
  const filesByNotice = new Map<string, string[]>();
  const guesses: string[] = [];
  for (const { file, encoding, isEncodingGuessed, isSkipped, notices } of infos) {
    if (isSkipped) continue;
    for (const notice of notices ?? []) filesByNotice.getOrInsert(notice, []).push(file);
    if (isEncodingGuessed && encoding === "UTF-8") filesByNotice.getOrInsert(INVALID_UTF8_NOTICE, []).push(file);
    else if (isEncodingGuessed) guesses.push(`${file} as ${encoding}`);
  }
  for (const [notice, files] of filesByNotice) job.emitNotice(`${notice}: ${formatNames(files)}.`);
  if (guesses.length > 0)
    job.emitNotice(`Not UTF-8, so read in a detected encoding: ${formatNames(guesses)}. \`encoding\` overrides it.`);
}

/** Returns `sources` without those that are parts of `documents`, and would be counted twice. */
export function omitIncludedSources(
  sources: readonly Source[],
  documents: readonly { info: DocumentInfo }[],
): readonly Source[] {
  const includedFiles = new Set(documents.flatMap(({ info }) => info.includedFiles ?? []));
  return includedFiles.size === 0 ? sources : sources.filter(({ file }) => !includedFiles.has(file));
}

/**
 * Returns the indices of the documents that have words, and emits notices about the others. Throws if a document is
 * unreadable, or if none has words.
 */
export function validateDocuments(infos: readonly DocumentInfo[], wordCounts: ArrayLike<number>, job: Job): number[] {
  assertReadable(infos);
  const skippedFiles = infos.filter(({ isSkipped }) => isSkipped).map(({ file }) => file);
  reportSkippedFiles(skippedFiles, job);

  const textIndices = [...infos.keys()].filter((index) => wordCounts[index] > 0);
  const emptyFiles = infos.filter((info, index) => !info.isSkipped && wordCounts[index] === 0).map(({ file }) => file);
  if (textIndices.length === 0) {
    const reason = emptyFiles.length > 0 ? `: there are no words in ${formatNames(emptyFiles)}` : "";
    throw new InputError(`The corpus contains no texts${reason}.`);
  }
  if (emptyFiles.length > 0) job.emitNotice(`Excluded for having no words: ${formatNames(emptyFiles)}.`);
  reportReadNotices(infos, job);
  return textIndices;
}
