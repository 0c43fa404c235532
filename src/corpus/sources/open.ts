// Converts what the caller passes as a corpus to sources that threads can read, or to a table or an index.
import { getBaseName, resolvePath, statPath } from "#platform";
import type { Job } from "../../engine/job.ts";
import { InputError, UsageError } from "../../utils/errors.ts";
import { formatList } from "../../utils/format.ts";
import { assertEncodingSupported } from "../decoding/encoding.ts";
import { groupEpubDirectories } from "../epub-directories.ts";
import { getMaxInflatedBytes } from "../limits.ts";
import {
  canLinkFiles,
  findCommonRoot,
  isAuxiliaryFile,
  isIgnoredFile,
  removeDirectory,
  removeExtension,
  sortByPath,
} from "../names.ts";
import type { CorpusSettings } from "../options.ts";
import { toReadError } from "../read-errors.ts";
import {
  type Corpus,
  type CorpusInput,
  type Listing,
  OPENED_CORPUS,
  type OpenedCorpus,
  type ReadError,
  type Source,
  type TableInput,
  type TextInput,
} from "../types.ts";
import { assertReadable, reportSkippedFiles } from "../validation.ts";
import { createTextSources } from "./memory.ts";
import { type RootPath, walkPathsInParallel } from "./walk.ts";

const STANDARD_INPUT_PATH = "-";

function statRootPaths(paths: readonly string[]): RootPath[] {
  const failures: { file: string; error: ReadError }[] = [];
  const roots = paths.flatMap((path) => {
    try {
      return [{ path, stats: statPath(path) }];
    } catch (error) {
      failures.push({ file: path || '""', error: toReadError(error) });
      return [];
    }
  });
  assertReadable(failures);
  return roots;
}

/** Replaces each zip file by its members, so that they are divided among the threads like files. */
async function expandArchives(listing: Listing, { encoding }: CorpusSettings): Promise<Listing> {
  const isArchive = (source: Source): source is Source & { kind: "file" | "bytes" } =>
    (source.kind === "file" || source.kind === "bytes") && source.size > 0 && /\.zip$/i.test(source.file);
  if (!listing.sources.some(isArchive)) return listing;
  const { listArchive } = await import("../decoding/zip.ts");
  const expandSource = async (source: Source): Promise<Listing> => {
    if (!isArchive(source)) return { sources: [source], skippedFiles: [] };
    const { name, file, size } = source;
    const archive = source.kind === "file" ? { path: source.path, size } : { content: source.content };
    try {
      const members = await listArchive(source, archive, {
        encoding,
        maxInflatedBytes: getMaxInflatedBytes(size),
        depth: 0,
      });
      return { ...members, sources: sortByPath(members.sources) };
    } catch (error) {
      return { sources: [{ kind: "unreadable", name, file, size: 0, error: toReadError(error) }], skippedFiles: [] };
    }
  };
  const listings = await Promise.all(listing.sources.map(expandSource));
  return {
    sources: listings.flatMap(({ sources }) => sources),
    skippedFiles: [listing, ...listings].flatMap(({ skippedFiles }) => skippedFiles),
  };
}

/** Lets a file link to others in the directory that the caller named, or else in its own directory. */
function assignRootDirectories(sources: readonly Source[], roots: readonly RootPath[]): void {
  const directories = roots
    .filter(({ stats }) => stats.isDirectory())
    .map(({ path }) => resolvePath(path).replace(/\/?$/, "/"));
  for (const source of sources) {
    if (source.kind !== "file" || !canLinkFiles(source.file)) continue;
    const path = resolvePath(source.path);
    source.rootDirectory = directories.find((directory) => path.startsWith(directory)) ?? findCommonRoot([path]);
  }
}

/** Throws if there are no sources in the paths or files named `inputNames`. */
function finishListing({ sources, skippedFiles }: Listing, inputNames: readonly string[], job: Job): Source[] {
  skippedFiles.sort();
  if (sources.length === 0) {
    const details = skippedFiles.length > 0 ? `, only ${formatList(skippedFiles, "and", 3)}` : "";
    throw new InputError(
      `There are no texts in ${formatList(inputNames, "and", 3)}${details}. Name a directory of texts, or the file of a table.`,
    );
  }
  reportSkippedFiles(skippedFiles, job);
  return sources;
}

async function openPaths(paths: readonly string[], settings: CorpusSettings, job: Job): Promise<Corpus> {
  const isStandardInput = paths.includes(STANDARD_INPUT_PATH);
  if (isStandardInput && paths.length > 1)
    throw new UsageError("Standard input (-) must be the entire corpus, and cannot be one of several files.");
  const roots = isStandardInput ? [] : statRootPaths(paths);
  let listing: Listing;
  if (paths.length === 1 && !roots[0]?.stats.isDirectory()) {
    const corpus = await (await import("./single-file.ts")).openSingleFile(roots[0], settings, job);
    if (corpus.kind !== "texts") return corpus;
    listing = { sources: corpus.sources, skippedFiles: [] };
  } else listing = await walkPathsInParallel(roots, job);
  assignRootDirectories(listing.sources, roots);
  if (!isStandardInput) listing = groupEpubDirectories(listing, removeExtension(getBaseName(resolvePath(paths[0]))));
  return { kind: "texts", sources: sortByPath(finishListing(await expandArchives(listing, settings), paths, job)) };
}

/** The texts that are given as bytes are read as the same files would be from disk. */
async function openTexts(inputs: readonly TextInput[], settings: CorpusSettings, job: Job): Promise<Corpus> {
  const sources = createTextSources(inputs);
  const [firstSource] = sources;
  const listing: Listing = { sources: [], skippedFiles: [] };
  if (sources.length === 1 && firstSource.kind === "bytes") {
    const { name, file, content, fields = {} } = firstSource;
    const corpus = await (await import("./single-file.ts")).openSingleFile({ path: file, content }, settings, job);
    if (corpus.kind !== "texts") return corpus;
    listing.sources = corpus.sources.map((source) => ({ ...source, name, fields }));
  } else {
    for (const source of sources) {
      if (source.kind === "bytes" && isIgnoredFile(removeDirectory(source.file))) continue;
      if (source.kind === "bytes" && isAuxiliaryFile(source.file)) listing.skippedFiles.push(source.file);
      else listing.sources.push(source);
    }
  }
  const siblings = new Map(
    sources.flatMap((source) => (source.kind === "bytes" ? [[source.file, source.content]] : [])),
  );
  for (const source of listing.sources)
    if (source.kind === "bytes" && canLinkFiles(source.file)) source.siblings = siblings;
  const inputNames = sources.map(({ file }) => file);
  return { kind: "texts", sources: finishListing(await expandArchives(listing, settings), inputNames, job) };
}

/** Lists a corpus without reading its texts. Files are sorted by path, and in-memory texts keep their order. */
export async function openCorpus(input: CorpusInput, settings: CorpusSettings, job: Job): Promise<Corpus> {
  const openedCorpus = (input as Partial<OpenedCorpus> | undefined)?.[OPENED_CORPUS];
  if (openedCorpus) return openedCorpus;
  await assertEncodingSupported(settings.encoding);
  if (typeof input === "string") return openPaths([input], settings, job);
  if (Array.isArray(input)) {
    if (input.length === 0) throw new InputError("The corpus contains no texts.");
    if (input.every((item) => typeof item === "string")) return openPaths(input, settings, job);
    return openTexts(input as TextInput[], settings, job);
  }
  if ((input as TableInput | undefined)?.counts)
    return (await import("../tables/corpus.ts")).createTableCorpus(input as TableInput, settings, job);
  throw new InputError(
    "A corpus is a path, a list of paths, a list of { name, text }, or { texts, features, counts }.",
  );
}

/** Returns an input that can be opened any number of times, even if `input` is a pipe. */
export async function openReusableCorpus(
  input: CorpusInput,
  settings: CorpusSettings,
  job: Job,
): Promise<OpenedCorpus> {
  return { [OPENED_CORPUS]: await openCorpus(input, settings, job) };
}
