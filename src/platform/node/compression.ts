// node:zlib and yauzl are loaded on first use: each takes milliseconds, and most runs need neither.
import { isUtf8 } from "node:buffer";
import { constants } from "node:fs";
import type { ByteSource, CompressionFormat, ZipEntry } from "../types.ts";

const UTF8_NAME_FLAG = 0x800;
const UNICODE_PATH_FIELD = 0x7075;

/**
 * Returns the decompressed bytes, or `undefined` if there are more than `maxBytes`. Throws if `bytes` is corrupt or
 * truncated, except that "deflate" data may end early. With a good `expectedBytes`, no chunks have to be joined.
 */
export function decompressBytes(
  format: CompressionFormat,
  bytes: Uint8Array,
  maxBytes: number,
  expectedBytes?: number,
): Uint8Array | undefined {
  const zlib = process.getBuiltinModule("node:zlib");
  const options = { maxOutputLength: maxBytes, chunkSize: expectedBytes };
  try {
    if (format === "gzip") return zlib.gunzipSync(bytes, options);
    if (format === "deflate") return zlib.inflateSync(bytes, { ...options, finishFlush: zlib.constants.Z_SYNC_FLUSH });
    return format === "zstd" ? zlib.zstdDecompressSync(bytes, options) : zlib.inflateRawSync(bytes, options);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ERR_BUFFER_TOO_LARGE") return undefined;
    throw error;
  }
}

/** Lists the files of a zip archive, without its directories and symbolic links. Rejects if the archive is corrupt. */
export async function listZipEntries(archive: ByteSource): Promise<ZipEntry[]> {
  const { default: yauzl } = await import("yauzl");
  // yauzl's file reader waits for the thread pool three times per member, which is slow for many members.
  const reader = Object.assign(new (class extends yauzl.RandomAccessReader {})(), {
    read: (target: Buffer, offset: number, length: number, position: number, onRead: (...result: unknown[]) => void) =>
      onRead(null, archive.read(position, length, target.subarray(offset)).length),
  });
  const zip = await yauzl.fromRandomAccessReaderPromise(reader, archive.size, { decodeStrings: false });
  const entries: ZipEntry[] = [];
  for await (const entry of zip.eachEntry()) {
    const { generalPurposeBitFlag: flags, fileNameRaw: rawName, extraFields } = entry;
    // Many programs write UTF-8 names without setting the flag.
    const nameFlags = isUtf8(rawName) ? flags | UTF8_NAME_FLAG : flags;
    const name = yauzl.getFileNameLowLevel(nameFlags, rawName, extraFields, false);
    const isLink = ((entry.externalFileAttributes >>> 16) & constants.S_IFMT) === constants.S_IFLNK;
    if (!/[^/]$/.test(name) || isLink) continue;
    const isUnicode = nameFlags & UTF8_NAME_FLAG || extraFields.some(({ id }) => id === UNICODE_PATH_FIELD);
    entries.push({
      name,
      ...(!isUnicode && { legacyName: new Uint8Array(rawName) }),
      dataOffset: (await zip.readLocalFileHeaderPromise(entry, { minimal: true })).fileDataStart,
      compressedSize: entry.compressedSize,
      size: entry.uncompressedSize,
      compressionMethod: entry.compressionMethod,
      isEncrypted: entry.isEncrypted(),
      crc32: entry.crc32,
    });
  }
  return entries;
}
