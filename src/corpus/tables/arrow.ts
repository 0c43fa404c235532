import { type Batch, CompressionType, setCompressionCodec, tableFromIPC, Type } from "@uwdata/flechette";
import { decompressBytes } from "#platform";
import { BurrowsError, InputError } from "../../utils/errors.ts";
import { getMaxInflatedBytes, InflationBudget } from "../limits.ts";
import { assertValidArrowMetadata } from "./arrow-metadata.ts";
import type { FrameFile } from "./frame.ts";
import { decompressLz4 } from "./lz4.ts";

const NUMERIC_TYPES: number[] = [Type.Int, Type.Float, Type.Decimal];

/** pandas and R compress Feather files by default. `budget` applies to all buffers of a table together. */
function registerCodecs(budget: InflationBudget): void {
  const registerCodec = (
    type: 0 | 1,
    decompressBuffer: (bytes: Uint8Array, size: number) => Uint8Array | undefined,
  ): void =>
    setCompressionCodec(type, {
      encode: (bytes) => bytes,
      decode(bytes, size) {
        budget.consumeBytes(size);
        // Polars compresses even an empty buffer, and zlib does not accept a limit of 0.
        if (size === 0) return new Uint8Array(0);
        const buffer = decompressBuffer(bytes, size);
        if (buffer?.length !== size) throw new Error("a column does not decompress to its declared size");
        return buffer;
      },
    });
  registerCodec(CompressionType.LZ4_FRAME, decompressLz4);
  registerCodec(CompressionType.ZSTD, (bytes, size) => decompressBytes("zstd", bytes, size));
}

/** The decoder allocates an array for each list by its offsets, whatever the number of values. */
function assertListsInRange({ type, length, offsets, sizes, children }: Batch<unknown>): void {
  if (!children) return;
  children.forEach(assertListsInRange);
  if (type.typeId === Type.Union || !(offsets || type.typeId === Type.FixedSizeList)) return;
  const getStart = (index: number): number => ("stride" in type ? index * type.stride : Number(offsets![index]));
  for (let index = 0; index < length; index++) {
    const end = sizes ? getStart(index) + Number(sizes[index]) : getStart(index + 1);
    if (!(getStart(index) >= 0 && getStart(index) <= end && end <= children[0].length))
      throw new Error("a list is outside the values of its column");
  }
}

function decodeIpc(bytes: Uint8Array): ReturnType<typeof tableFromIPC> {
  try {
    assertValidArrowMetadata(bytes);
    const table = tableFromIPC(bytes, { useBigInt: true, useDate: true });
    for (const { data } of table.children) data.forEach(assertListsInRange);
    return table;
  } catch (cause) {
    if (cause instanceof BurrowsError) throw cause;
    // The message of a TypeError or a RangeError describes the decoder's variables, not the file.
    const isInternal = cause instanceof TypeError || cause instanceof RangeError;
    const reason = isInternal ? "" : ` (${(cause as Error).message.replace(/\.$/, "")})`;
    const message = `it is corrupt, truncated or not Arrow${reason}. Write it again`;
    throw new InputError(message, { code: "CORRUPT_FILE", cause });
  }
}

/** Opens an Arrow IPC file (also called Feather) or stream. */
export function openArrow(bytes: Uint8Array): FrameFile {
  const maxInflatedBytes = getMaxInflatedBytes(bytes.length);
  registerCodecs(new InflationBudget(maxInflatedBytes));
  const { schema, children } = decodeIpc(bytes);
  // A column of nulls or of runs has a length, but takes no space in the file.
  new InflationBudget(maxInflatedBytes).consumeBytes(children.reduce((total, { length }) => total + length, 0));
  return {
    schema: schema.fields.map(({ name, type }) => ({ name, isNumeric: NUMERIC_TYPES.includes(type.typeId) })),
    pandasMetadata: schema.metadata?.get("pandas"),
    readColumns: (columns, maxRowCount) =>
      columns.map((column) => {
        const cells = children[column];
        if (maxRowCount) return [...Iterator.from(cells).take(maxRowCount)];
        // With nulls, a typed array would have zeros in their place.
        return cells.nullCount > 0 ? [...cells] : cells.toArray();
      }),
  };
}
