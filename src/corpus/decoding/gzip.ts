import { decompressBytes } from "#platform";
import { createInflationError, MAX_INFLATED_FILE_BYTES } from "../limits.ts";

export function decompressGzip(bytes: Uint8Array, maxInflatedBytes: number): Uint8Array {
  const maxBytes = Math.max(1, Math.floor(Math.min(maxInflatedBytes, MAX_INFLATED_FILE_BYTES)));
  // Prose decompresses to about three times its compressed size.
  const content = decompressBytes("gzip", bytes, maxBytes, Math.min(2 ** 26, 4 * bytes.length + 1024));
  if (!content) throw createInflationError(maxBytes);
  return content;
}
