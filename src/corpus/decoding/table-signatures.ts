import { decodeLatin1 } from "#platform";

export type BinaryTableFormat = "npy" | "arrow" | "parquet";

/** An Arrow stream has no magic string, but each of its messages starts with four bytes that no text starts with. */
const SIGNATURES: [signature: string, format: BinaryTableFormat][] = [
  ["\x93NUMPY", "npy"],
  ["ARROW1\0\0", "arrow"],
  ["\xff\xff\xff\xff", "arrow"],
  // The magic string, and the Thrift header of the first page, or of the footer in a file without rows.
  ["PAR1\x15", "parquet"],
];

/** Needs only the first eight bytes of a file. */
export function detectBinaryTableFormat(bytes: Uint8Array): BinaryTableFormat | undefined {
  const head = decodeLatin1(bytes, 0, 8);
  return SIGNATURES.find(([signature]) => head.startsWith(signature))?.[1];
}
