import { type NpyArray, parse } from "npyjs";
import type { ByteSource } from "#platform";
import { LazyMatrixView, transposeLazily } from "../../matrix/transpose.ts";
import { readAllBytes } from "../../storage/byte-sources.ts";
import { InputError } from "../../utils/errors.ts";
import { formatInteger } from "../../utils/format.ts";
import { type NumberArray, splitRows } from "../../utils/typed-arrays.ts";
import { decodeHead } from "../decoding/signatures.ts";
import { withFileErrors } from "../read-errors.ts";
import { toNumberArray, wrapMatrixAsTable } from "./matrix.ts";
import type { Table } from "./table.ts";

const HINT = "Save it with numpy.save(file, matrix.astype(float)).";
const NUMERIC_DTYPE_PATTERN = /^[fiu](\d)$/;
const STRING_DTYPE_PATTERN = /^[^{]*\{'descr': '.U/;
/** A version 1 header starts with the magic string, the version, and the u16 length of the rest of the header. */
const PREAMBLE_BYTES = 10;
const MAJOR_VERSION_OFFSET = 6;
/** A block of this size stays in the CPU cache, and takes longer than opening the file and parsing the header. */
const BLOCK_BYTES = 2 ** 20;

function isMatrixShape(shape: number[]): boolean {
  return shape.length === 2 && shape.every((size) => Number.isInteger(size) && size > 0);
}

function parseNpy(bytes: Uint8Array, name: string): NpyArray {
  // On many strings npyjs overflows the stack, which is a RangeError like that for a truncated file.
  if (STRING_DTYPE_PATTERN.test(decodeHead(bytes)))
    throw new InputError(`${name} contains strings, not real numbers. ${HINT}`);
  const isEntireBuffer = bytes.byteLength === bytes.buffer.byteLength;
  try {
    return parse((isEntireBuffer ? bytes : new Uint8Array(bytes)).buffer as ArrayBuffer);
  } catch (cause) {
    const reason = cause instanceof RangeError ? "it is truncated" : (cause as Error).message;
    throw new InputError(`${name} is not a readable NumPy array of numbers: ${reason}. ${HINT}`, { cause });
  }
}

function getCells({ data }: NpyArray): NumberArray {
  return toNumberArray(data as NumberArray | BigInt64Array);
}

/** Returns the rows of a two-dimensional `.npy` array in C or Fortran order. */
export function decodeNpy(bytes: Uint8Array, name: string): NumberArray[] | LazyMatrixView {
  const array = parseNpy(bytes, name);
  const { shape, dtype, fortranOrder } = array;
  if (!NUMERIC_DTYPE_PATTERN.test(dtype))
    throw new InputError(`${name} contains values of type ${dtype}, not real numbers. ${HINT}`);
  if (!isMatrixShape(shape))
    throw new InputError(
      `${name} has the shape (${shape.join(", ")}). It needs a row per text and a column per feature.`,
    );
  const [rowCount, columnCount] = shape;
  const cells = getCells(array);
  if (cells.length !== rowCount * columnCount) {
    const reason = cells.length < rowCount * columnCount ? "is truncated" : "has data after its array";
    throw new InputError(
      `${name} ${reason}: ${formatInteger(cells.length)} cells for the shape (${rowCount}, ${columnCount}). ${HINT}`,
      { code: "CORRUPT_FILE" },
    );
  }
  return fortranOrder
    ? transposeLazily(splitRows(cells, columnCount, rowCount), rowCount)
    : splitRows(cells, rowCount, columnCount);
}

/** Returns rows that are read on demand, or `undefined` unless `source` is a complete matrix in C order. */
function openNpyRows(source: ByteSource): LazyMatrixView | undefined {
  const preamble = source.read(0, PREAMBLE_BYTES);
  if (preamble.length < PREAMBLE_BYTES || preamble[MAJOR_VERSION_OFFSET] !== 1) return undefined;
  const header = source.read(0, PREAMBLE_BYTES + preamble[PREAMBLE_BYTES - 2] + 256 * preamble[PREAMBLE_BYTES - 1]);
  const { shape, dtype, fortranOrder } = parseNpy(header, source.name);
  const [rowCount, columnCount] = shape;
  const rowBytes = columnCount * Number(NUMERIC_DTYPE_PATTERN.exec(dtype)?.[1]);
  if (fortranOrder || !isMatrixShape(shape) || header.length + rowCount * rowBytes !== source.size) return undefined;

  // Each block of rows is parsed behind a copy of the header, as if it were the whole array.
  const rowsPerBlock = Math.min(rowCount, Math.ceil(BLOCK_BYTES / rowBytes));
  const buffer = new Uint8Array(header.length + rowsPerBlock * rowBytes);
  buffer.set(header);
  return new LazyMatrixView(rowCount, columnCount, rowsPerBlock, (firstRow, blockRowCount) => {
    const byteCount = blockRowCount * rowBytes;
    if (source.read(header.length + firstRow * rowBytes, byteCount, buffer.subarray(header.length)).length < byteCount)
      throw new InputError(`${source.name} was truncated while it was read. Run this again.`, { code: "CORRUPT_FILE" });
    return getCells(parseNpy(buffer, source.name));
  });
}

/** Keeps as little of the file in memory as its order allows. */
export async function readNpyTable(source: ByteSource): Promise<Table> {
  // npyjs parses only an entire ArrayBuffer.
  const readBytes = (): Promise<Uint8Array> => withFileErrors(source.name, () => readAllBytes(source, 0));
  return wrapMatrixAsTable(openNpyRows(source) ?? decodeNpy(await readBytes(), source.name));
}
