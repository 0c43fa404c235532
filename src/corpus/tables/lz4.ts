// The LZ4 frame format. lz4js expects a block's checksum before the block instead of after it, which corrupts the frames
// that Polars writes, so it is passed only the blocks.
//
//     | magic | flags | block size | content size? | checksum | size, block, checksum? | … | size 0 | checksum? |
import lz4 from "lz4js";

const MAGIC = 0x184d2204;
const FLAGS_OFFSET = 4;
const CONTENT_SIZE_FLAG = 0x08;
const BLOCK_CHECKSUM_FLAG = 0x10;
const MIN_HEADER_BYTES = 7;
/** The top bit of a block's size field. */
const UNCOMPRESSED_BIT = 2 ** 31;

/** Returns the content of a frame, or `undefined` if it has more than `maxBytes`. */
export function decompressLz4(frame: Uint8Array, maxBytes: number): Uint8Array | undefined {
  const view = new DataView(frame.buffer, frame.byteOffset, frame.length);
  if (view.getUint32(0, true) !== MAGIC) throw new Error("a column is not compressed with LZ4");
  const flags = frame[FLAGS_OFFSET];
  const content = new Uint8Array(maxBytes);
  let length = 0;
  let offset = MIN_HEADER_BYTES + (flags & CONTENT_SIZE_FLAG ? 8 : 0);
  for (let sizeField; (sizeField = view.getUint32(offset, true)) !== 0;) {
    const [start, size] = [offset + 4, sizeField % UNCOMPRESSED_BIT];
    offset = start + size + (flags & BLOCK_CHECKSUM_FLAG ? 4 : 0);
    if (offset > frame.length) throw new Error("a column is truncated");
    const isCompressed = sizeField < UNCOMPRESSED_BIT;
    const end = isCompressed ? lz4.decompressBlock(frame, content, start, size, length) : length + size;
    if (end > maxBytes) return undefined;
    if (!isCompressed) content.set(frame.subarray(start, start + size), length);
    length = end;
  }
  return content.subarray(0, length);
}
