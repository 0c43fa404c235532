// Opens the known and the unknown corpus of an analysis, so that no file is in both.
import { getRealPath } from "#platform";
import { openReusableInput } from "../../classifiers/vectorization.ts";
import { normalizeKey, removeDirectory } from "../../corpus/names.ts";
import type { CorpusSettings } from "../../corpus/options.ts";
import { OPENED_CORPUS, type OpenedCorpus, type Source } from "../../corpus/types.ts";
import { formatNames } from "../../corpus/validation.ts";
import type { Job } from "../../engine/job.ts";
import type { Tabulable } from "../../features/types.ts";
import { formatCount } from "../../utils/format.ts";

function listFileSources(input: Tabulable): (Source & { path: string })[] {
  const corpus = (input as Partial<OpenedCorpus>)[OPENED_CORPUS];
  return corpus?.kind === "texts" ? corpus.sources.filter((source) => "path" in source) : [];
}

/**
 * Returns `input` without the files of `unknownInput`. Both must be opened. If they have the same files, each work will be
 * held out in turn instead.
 */
function excludeUnknownFiles(input: Tabulable, unknownInput: Tabulable, job: Job): Tabulable {
  // Resolving a path takes system calls, so only files of the same size and name are compared.
  const getKey = ({ size, file }: Source): string => `${size}/${normalizeKey(removeDirectory(file))}`;
  const unknownSourcesByKey = Map.groupBy(listFileSources(unknownInput), getKey);
  const candidates = listFileSources(input).filter((source) => unknownSourcesByKey.has(getKey(source)));
  const unknownSources = [...new Set(candidates.map(getKey))].flatMap((key) => unknownSourcesByKey.get(key)!);
  const unknownPaths = new Set(unknownSources.map(({ path }) => getRealPath(path)));
  const excludedSources = new Set<Source>(candidates.filter(({ path }) => unknownPaths.has(getRealPath(path))));
  const corpus = (input as Partial<OpenedCorpus>)[OPENED_CORPUS];
  if (corpus?.kind !== "texts" || [0, corpus.sources.length].includes(excludedSources.size)) return input;
  const names = [...excludedSources].map(({ file }) => file);
  job.emitNotice(
    `Excluded from the known texts ${formatCount(names.length, "file")} given as unknown: ${formatNames(names)}.`,
  );
  return { [OPENED_CORPUS]: { ...corpus, sources: corpus.sources.filter((source) => !excludedSources.has(source)) } };
}

/** Returns inputs that can be read several times. The known one has none of the files of the unknown one. */
export async function openDisjointInputs(
  [knownInput, unknownInput]: readonly [Tabulable, Tabulable],
  settings: CorpusSettings,
  job: Job,
): Promise<[known: Tabulable, unknown: Tabulable]> {
  const known = await openReusableInput(knownInput, settings, job);
  const unknown = await openReusableInput(unknownInput, settings, job);
  // A shell pattern such as authors/* expands to several directories, of which only the first is the known corpus.
  if (Array.isArray(unknownInput) && unknownInput.length > 1 && listFileSources(unknown).length > unknownInput.length) {
    job.emitNotice(
      `Got ${unknownInput.length + 1} paths for two corpora, so the first has all known texts, and the others have the unknown texts.`,
    );
  }
  return [excludeUnknownFiles(known, unknown, job), unknown];
}
