import { encodeUtf8 } from "#platform";
import type { Chunks } from "./view.ts";

const BATCH_BYTES = 2 ** 20;

/** Joins two strings, or two views that are adjacent in one buffer, as the rows of a matrix are. */
function joinChunks(first: string | Uint8Array, second: string | Uint8Array): string | Uint8Array | undefined {
  if (typeof first === "string") return typeof second === "string" ? first + second : undefined;
  if (typeof second === "string" || first.buffer !== second.buffer) return undefined;
  const isAdjacent = first.byteOffset + first.length === second.byteOffset;
  return isAdjacent ? new Uint8Array(first.buffer, first.byteOffset, first.length + second.length) : undefined;
}

/** Groups chunks into batches of about BATCH_BYTES, each for one system call. */
export function* batchChunks(chunks: Chunks): Generator<Uint8Array[], undefined> {
  let batch: (string | Uint8Array)[] = [];
  let batchLength = 0;
  const encodeBatch = (): Uint8Array[] => batch.map((chunk) => (typeof chunk === "string" ? encodeUtf8(chunk) : chunk));
  for (const chunk of chunks) {
    if (batchLength >= BATCH_BYTES) {
      yield encodeBatch();
      [batch, batchLength] = [[], 0];
    }
    const joinedChunk = batch.length > 0 ? joinChunks(batch.at(-1)!, chunk) : undefined;
    if (joinedChunk === undefined) batch.push(chunk);
    else batch[batch.length - 1] = joinedChunk;
    batchLength += chunk.length;
  }
  yield encodeBatch();
}
