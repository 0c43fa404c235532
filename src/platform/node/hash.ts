// node:crypto and node:zlib are loaded on first use: each takes milliseconds, and most runs need neither.

/** zlib takes 32-bit lengths. */
const MAX_CRC_BYTES = 2 ** 30;

/** Returns the hexadecimal SHA-256 of the concatenated chunks. Strings are hashed as UTF-8. */
export function computeSha256(chunks: Iterable<string | Uint8Array>): string {
  const hash = process.getBuiltinModule("node:crypto").createHash("sha256");
  for (const chunk of chunks) hash.update(chunk);
  return hash.digest("hex");
}

/** Returns the unsigned CRC-32 of the concatenated chunks. */
export function computeCrc32(chunks: Iterable<Uint8Array>): number {
  const { crc32 } = process.getBuiltinModule("node:zlib");
  let checksum = 0;
  for (const chunk of chunks)
    for (let offset = 0; offset < chunk.length; offset += MAX_CRC_BYTES)
      checksum = crc32(chunk.subarray(offset, offset + MAX_CRC_BYTES), checksum);
  return checksum;
}
