// Web Crypto is asynchronous and cannot hash incrementally.
import { sha256 } from "@noble/hashes/sha2.js";
import crc32 from "crc-32";
import { encodeUtf8 } from "./bytes.ts";

export function computeSha256(chunks: Iterable<string | Uint8Array>): string {
  const hash = sha256.create();
  for (const chunk of chunks) hash.update(typeof chunk === "string" ? encodeUtf8(chunk) : chunk);
  return hash.digest().toHex();
}

export function computeCrc32(chunks: Iterable<Uint8Array>): number {
  let checksum = 0;
  for (const chunk of chunks) checksum = crc32.buf(chunk, checksum);
  return checksum >>> 0;
}
