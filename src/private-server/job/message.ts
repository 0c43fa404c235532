// A message is a line of JSON, and then the bytes of its arrays, which are little-endian and row-major:
//
//   {"matrix": {"$array": "float64", "offset": 0, "shape": [2, 3]}, "byteLength": 48}\n<48 bytes>
//
// An `offset` counts from the end of the line, and is a multiple of 8.
import { sum } from "../../utils/lists.ts";
import { isPlainObject } from "../../utils/objects.ts";
import { type ArrayType, type NumberArray, splitRows } from "../../utils/typed-arrays.ts";

const ALIGNMENT_BYTES = 8;
const NEWLINE = 10;

/** By NumPy's names. */
const ARRAY_TYPES: Record<string, ArrayType<NumberArray>> = {
  uint8: Uint8Array,
  uint16: Uint16Array,
  int32: Int32Array,
  uint32: Uint32Array,
  float32: Float32Array,
  float64: Float64Array,
};

interface ArrayReference {
  $array: string;
  offset: number;
  shape: [length: number] | [rowCount: number, columnCount: number];
}

/** Replaces each reference in `value`, in place, by a view of `bytes`. A matrix becomes a list of rows. */
function resolveArrays(value: unknown, bytes: Uint8Array): unknown {
  if (typeof value !== "object" || value === null) return value;
  const { $array: typeName, offset, shape } = value as ArrayReference;
  if (typeName === undefined || !Array.isArray(shape)) {
    const children = value as Record<string | number, unknown>;
    for (const key of Array.isArray(value) ? value.keys() : Object.keys(value))
      children[key] = resolveArrays(children[key], bytes);
    return value;
  }
  const [rowCount, columnCount] = shape;
  const array = new ARRAY_TYPES[typeName](bytes.buffer, bytes.byteOffset + offset, rowCount * (columnCount ?? 1));
  return columnCount === undefined ? array : splitRows(array, rowCount, columnCount);
}

/** The arrays are copied only if the client did not pad the line to a multiple of 8 bytes. */
export function decodeMessage(message: Uint8Array): Record<string, unknown> {
  const lineLength = message.indexOf(NEWLINE) + 1 || message.length;
  const tail = message.subarray(lineLength);
  const { byteLength: _, ...fields } = JSON.parse(new TextDecoder().decode(message.subarray(0, lineLength)));
  return resolveArrays(fields, tail.byteOffset % ALIGNMENT_BYTES ? new Uint8Array(tail) : tail) as typeof fields;
}

const getTypeName = (array: NumberArray): string => array[Symbol.toStringTag].replace("Array", "").toLowerCase();

function isMatrix(rows: unknown[]): rows is NumberArray[] {
  const [firstRow] = rows as NumberArray[];
  const isLikeFirstRow = (row: NumberArray | null): boolean =>
    row?.[Symbol.toStringTag] === firstRow[Symbol.toStringTag] && row.length === firstRow.length;
  return ArrayBuffer.isView(firstRow) && (rows as NumberArray[]).every(isLikeFirstRow);
}

/** Returns the chunks of a message. A matrix that occurs twice, as in a result and in its table, is written once. */
export function encodeMessage(fields: object): (string | Uint8Array)[] {
  const chunks: Uint8Array[] = [];
  const offsetsByFirstRow = new Map<NumberArray, { rows: NumberArray[]; offset: number }>();
  let byteLength = 0;

  const appendRows = (rows: NumberArray[], shape: ArrayReference["shape"]): ArrayReference => {
    const $array = getTypeName(rows[0]);
    const previous = offsetsByFirstRow.get(rows[0]);
    if (previous && rows.every((row, index) => row === previous.rows[index]))
      return { $array, offset: previous.offset, shape };
    const offset = byteLength;
    offsetsByFirstRow.set(rows[0], { rows, offset });
    for (const row of rows) chunks.push(new Uint8Array(row.buffer, row.byteOffset, row.byteLength));
    const rowBytes = sum(rows.map((row) => row.byteLength));
    const paddingBytes = (ALIGNMENT_BYTES - (rowBytes % ALIGNMENT_BYTES)) % ALIGNMENT_BYTES;
    chunks.push(new Uint8Array(paddingBytes));
    byteLength += rowBytes + paddingBytes;
    return { $array, offset, shape };
  };
  // A replacer would not do, since JSON.stringify first calls a matrix's `toJSON`.
  const replaceArrays = (value: unknown): unknown => {
    if (ArrayBuffer.isView(value)) return appendRows([value as NumberArray], [(value as NumberArray).length]);
    if (Array.isArray(value))
      return isMatrix(value) ? appendRows(value, [value.length, value[0].length]) : value.map(replaceArrays);
    if (!isPlainObject(value)) return value;
    let copy: Record<string, unknown> | undefined;
    for (const key in value) {
      const child = replaceArrays(value[key]);
      if (!Object.is(child, value[key])) (copy ??= { ...value })[key] = child;
    }
    return copy ?? value;
  };
  const jsonFields = replaceArrays(fields) as object;
  return [`${JSON.stringify({ ...jsonFields, byteLength })}\n`, ...chunks];
}
