import { type ByteSource, computeCrc32, decompressBytes, listZipEntries, type ZipEntry } from "#platform";
import { createFileSource, createMemorySource } from "../../storage/byte-sources.ts";
import { InputError } from "../../utils/errors.ts";
import { sum } from "../../utils/lists.ts";
import { groupEpubDirectories } from "../epub-directories.ts";
import { createInflationError, MAX_INFLATED_FILE_BYTES } from "../limits.ts";
import { canLinkFiles, findCommonRoot, isAuxiliaryFile, isIgnoredFile, removeExtension } from "../names.ts";
import type { ArchiveLocation, Listing, Source } from "../types.ts";

const STORED_METHOD = 0;
const DEFLATE_METHOD = 8;
/** With this much extra capacity in its output buffer, zlib does not allocate a second one. */
const OUTPUT_PADDING_BYTES = 64;

function createCorruptZipError(cause?: unknown): InputError {
  return new InputError("its zip data are corrupt or truncated. Download or create it again", {
    code: "CORRUPT_FILE",
    cause,
  });
}

export function openArchive(archive: ArchiveLocation): ByteSource {
  return "content" in archive ? createMemorySource("", archive.content) : createFileSource(archive.path, archive.size);
}

/**
 * The format specifies code page 437 for names that are not Unicode, but Windows writes the code page of its locale. In
 * some of those a backslash can be the second byte of a character, and is then not a separator.
 */
async function decodeLegacyNames(entries: ZipEntry[], encoding: string | undefined): Promise<ZipEntry[]> {
  const { decode } = await import("iconv-lite");
  return entries.map((entry) => {
    const { legacyName, ...decodedEntry } = entry;
    if (!legacyName) return entry;
    const name = encoding && !/^(utf|ucs)/i.test(encoding) ? decode(legacyName, encoding) : undefined;
    if (name && !name.includes("\uFFFD")) return { ...decodedEntry, name: name.replaceAll("\\", "/") };
    return { ...entry, name: decode(legacyName, "cp437").replace(/(?<=[ -~])\\/g, "/") };
  });
}

/** Lists the files of an archive, by relative path. Names that are not Unicode are in `encoding`. */
export async function readZipDirectory(archive: ByteSource, encoding?: string): Promise<ZipEntry[]> {
  let entries = await listZipEntries(archive).catch((cause: unknown) => {
    throw createCorruptZipError(cause);
  });
  if (entries.some(({ legacyName }) => legacyName)) entries = await decodeLegacyNames(entries, encoding);
  return entries.map((entry) => ({ ...entry, name: entry.name.replace(/^\.?\//, "") }));
}

/** Returns the content of a member, which is never longer than `entry.size`. */
export function extractZipEntry(archive: ByteSource, entry: ZipEntry): Uint8Array {
  const { compressionMethod, size } = entry;
  if (entry.isEncrypted) throw new InputError("it is protected by a password. Extract the archive first");
  if (compressionMethod !== STORED_METHOD && compressionMethod !== DEFLATE_METHOD)
    throw new InputError(`its zip compression method is ${compressionMethod}, not Deflate. Extract the archive first`);
  if (size > MAX_INFLATED_FILE_BYTES) throw createInflationError(MAX_INFLATED_FILE_BYTES);
  let content: Uint8Array | undefined = archive.read(entry.dataOffset, entry.compressedSize);
  try {
    if (compressionMethod === DEFLATE_METHOD && size > 0)
      content = decompressBytes("deflate-raw", content, size + OUTPUT_PADDING_BYTES, size + OUTPUT_PADDING_BYTES);
  } catch (cause) {
    throw createCorruptZipError(cause);
  }
  content = content?.subarray(0, size);
  if (!content || computeCrc32([content]) !== entry.crc32) throw createCorruptZipError();
  return content;
}

/**
 * Lists the members of `parent`, whose bytes are at `archive`. Their paths omit a top-level directory that is common to
 * all. Throws if they decompress to more than `maxInflatedBytes`.
 */
export async function listArchive(
  parent: Source,
  archive: ArchiveLocation,
  { encoding, maxInflatedBytes, depth }: { encoding: string | undefined; maxInflatedBytes: number; depth: number },
): Promise<Listing> {
  const allEntries = await readZipDirectory(openArchive(archive), encoding);
  const entries = allEntries.filter(({ name }) => !name.split("/").some(isIgnoredFile));
  const siblings = new Map(entries.map((entry) => [entry.name, entry]));
  const root = findCommonRoot(entries.map(({ name }) => name)).replace(/\/.*/s, "/");
  const getFile = ({ name }: ZipEntry): string =>
    (parent.isEntireCorpus ? "" : `${parent.name}/`) + name.slice(root.length);
  const { texts = [], auxiliary = [] } = Object.groupBy(entries, ({ name }) =>
    isAuxiliaryFile(name) ? "auxiliary" : "texts",
  );
  const totalSize = sum(texts.map(({ size }) => size));
  if (totalSize > maxInflatedBytes) throw createInflationError(maxInflatedBytes);
  const sources = texts.map((entry): Source => ({
    kind: "member",
    name: removeExtension(getFile(entry)),
    file: getFile(entry),
    size: entry.size,
    ...(parent.fields && { fields: parent.fields }),
    archive,
    entry,
    depth: depth + 1,
    maxInflatedBytes: (maxInflatedBytes * entry.size) / totalSize,
    ...(canLinkFiles(entry.name) && { siblings }),
  }));
  return groupEpubDirectories({ sources, skippedFiles: auxiliary.map(getFile) }, parent.name);
}
