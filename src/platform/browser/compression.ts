// DecompressionStream is asynchronous, and rejects concatenated gzip members. pako is a port of zlib, checksums included.
import { Decompress as ZstdDecompressor } from "fzstd";
import { Inflate, Z_FINISH, Z_SYNC_FLUSH } from "pako";
import { concatBytes } from "../../utils/typed-arrays.ts";
import type { ByteSource, CompressionFormat, ZipEntry } from "../types.ts";
import { decodeUtf8, isUtf8 } from "./bytes.ts";

/** A local file header has this many bytes, and then a name and an extra field, whose u16 lengths are its last fields. */
const LOCAL_HEADER_BYTES = 30;

export function decompressBytes(
  format: CompressionFormat,
  bytes: Uint8Array,
  maxBytes: number,
): Uint8Array | undefined {
  const chunks: Uint8Array[] = [];
  let totalBytes = 0;
  const onData = (chunk: Uint8Array): void => {
    if ((totalBytes += chunk.length) > maxBytes) throw new RangeError("The output exceeds maxBytes.");
    chunks.push(chunk);
  };
  try {
    if (format === "zstd") new ZstdDecompressor(onData).push(bytes, true);
    else {
      const inflater = Object.assign(new Inflate({ raw: format === "deflate-raw" }), { onData });
      if (!inflater.push(bytes, format === "deflate" ? Z_SYNC_FLUSH : Z_FINISH)) throw new Error(inflater.msg);
    }
  } catch (error) {
    if (totalBytes > maxBytes) return undefined;
    throw error;
  }
  return concatBytes(chunks);
}

export async function listZipEntries(archive: ByteSource): Promise<ZipEntry[]> {
  const { Reader, ZipReader } = await import("@zip.js/zip.js");
  const reader = Object.assign(new Reader(), {
    size: archive.size,
    readUint8Array: (offset: number, length: number) => new Uint8Array(archive.read(offset, length)),
  });
  const entries = await new ZipReader(reader).getEntries();
  return entries
    .filter(({ directory, symlink }) => !directory && !symlink)
    .map((entry) => {
      const lengths = new DataView(archive.read(entry.offset + LOCAL_HEADER_BYTES - 4, 4, new Uint8Array(4)).buffer);
      return {
        name: (isUtf8(entry.rawFilename) ? decodeUtf8(entry.rawFilename) : entry.filename).replaceAll("\\", "/"),
        ...(!isUtf8(entry.rawFilename) && !entry.filenameUTF8 && { legacyName: new Uint8Array(entry.rawFilename) }),
        dataOffset: entry.offset + LOCAL_HEADER_BYTES + lengths.getUint16(0, true) + lengths.getUint16(2, true),
        compressedSize: entry.compressedSize,
        size: entry.uncompressedSize,
        compressionMethod: entry.compressionMethod,
        isEncrypted: entry.encrypted,
        crc32: entry.crc32 ?? 0,
      };
    });
}
