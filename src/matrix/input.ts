// The matrices that callers pass, and the validation of their shape. Fields are named as in NumPy and SciPy.
import { InputError } from "../utils/errors.ts";
import { formatCount, formatInteger } from "../utils/format.ts";
import { getTriangleRowStart } from "./triangle.ts";

/** Row-major: the cell in row r and column c is `data[r * shape[1] + c]`. */
export interface DenseMatrix<Data extends ArrayLike<number> = ArrayLike<number>> {
  shape: readonly [rowCount: number, columnCount: number];
  data: Data;
}

/** CSR format: row r has the cells `indptr[r]` to `indptr[r + 1]` of `data`, in the ascending columns `indices`. */
export interface SparseMatrix extends DenseMatrix {
  indptr: ArrayLike<number>;
  indices: ArrayLike<number>;
}

export type MatrixInput = DenseMatrix | SparseMatrix | readonly ArrayLike<number>[];

/** A plain array or a typed array. `Float64Array` represents every typed array. */
export type NumericArray = Float64Array | number[];

/** The stored cells of one row. */
interface StoredRow {
  values: ArrayLike<number>;
  /** Present if the matrix is sparse. */
  columns?: ArrayLike<number>;
  /** The column of `values[0]`, if the matrix is a triangle. */
  firstColumn?: number;
}

/** A matrix whose shape is valid. Its values are validated as they are read. */
export interface MatrixReader {
  /** The argument's name in error messages. */
  name: string;
  rowCount: number;
  columnCount: number;
  storedCellCount: number;
  /** All cells in row-major order, if the caller's array has that layout. */
  flatValues?: NumericArray;
  readRow(index: number): StoredRow;
}

const MAX_DIMENSION = 2 ** 31 - 1;

/** Whether `value` is a plain array, or a typed array other than of BigInts. The elements are not checked. */
export function isNumericArray(value: unknown): value is NumericArray {
  return (
    Array.isArray(value) ||
    (ArrayBuffer.isView(value) && /^(Float|Int|Uint)/.test((value as Float64Array)[Symbol.toStringTag]))
  );
}

/** Checks each element of a plain array, because copying it would convert null or "7" to a number. */
function validateNumbers(input: unknown, name: string, areIndices = false): NumericArray {
  if (!isNumericArray(input))
    throw new InputError(`${name} must be an array of numbers, or a typed array other than of BigInts.`);
  if (!Array.isArray(input) && !(areIndices && input.constructor.name.startsWith("Float"))) return input;
  const invalidIndex = input.findIndex((value) => (areIndices ? value >>> 0 !== value : typeof value !== "number"));
  if (invalidIndex < 0) return input;
  const invalidValue = input[invalidIndex];
  const valueText = typeof invalidValue === "string" ? JSON.stringify(invalidValue) : String(invalidValue);
  throw new InputError(`${name}[${invalidIndex}] is ${valueText}, not ${areIndices ? "an index" : "a number"}.`);
}

/** Returns a view of a typed array, or a copy of a plain one. */
export function sliceNumbers(array: NumericArray, start: number, end: number): ArrayLike<number> {
  return Array.isArray(array) ? array.slice(start, end) : array.subarray(start, end);
}

function assertLength(array: ArrayLike<number>, name: string, expectedLength: number, reason: string): void {
  if (array.length === expectedLength) return;
  throw new InputError(
    `${name} has ${formatCount(array.length, "value")}, but ${reason} requires ${formatInteger(expectedLength)}.`,
  );
}

function createRowListReader(rows: readonly unknown[], name: string): MatrixReader {
  if (rows.length === 0) throw new InputError(`${name} has no rows.`);
  const columnCount = validateNumbers(rows[0], `${name}[0]`).length;
  if (columnCount === 0) throw new InputError(`${name} has no columns.`);
  const readRow = (index: number): StoredRow => {
    const values = validateNumbers(rows[index], `${name}[${index}]`);
    if (values.length === columnCount) return { values };
    throw new InputError(
      `${name}[${index}] has ${formatCount(values.length, "value")}, but the first row has ${formatInteger(columnCount)}.`,
    );
  };
  return { name, rowCount: rows.length, columnCount, storedCellCount: rows.length * columnCount, readRow };
}

/** Reads the upper triangle of a square matrix, stored row by row in one flat array. */
export function createTriangleReader(input: unknown, name: string): MatrixReader {
  const values = validateNumbers(input, name);
  const size = (1 + Math.sqrt(1 + 8 * values.length)) / 2;
  if (!Number.isInteger(size)) {
    throw new InputError(
      `${name} has ${formatCount(values.length, "value")}, but an upper triangle has n(n − 1)/2 for an integer n. ` +
        "For a square matrix, pass { shape, data }.",
    );
  }
  const readRow = (index: number): StoredRow => ({
    values: sliceNumbers(values, getTriangleRowStart(size, index), getTriangleRowStart(size, index + 1)),
    firstColumn: index + 1,
  });
  return { name, rowCount: size, columnCount: size, storedCellCount: values.length, flatValues: values, readRow };
}

/** Throws an InputError, which calls the matrix `name`, if its shape is invalid. */
export function createMatrixReader(input: MatrixInput, name: string): MatrixReader {
  if (Array.isArray(input)) return createRowListReader(input, name);
  const { shape, data, indptr, indices } = (input ?? {}) as Partial<SparseMatrix>;
  const isDimension = (length: number): boolean => Number.isInteger(length) && length > 0 && length <= MAX_DIMENSION;
  if (!(shape?.length === 2 && [...shape].every(isDimension))) {
    throw new InputError(`${name} must be an array of rows, or { shape: [rows, columns], data } with both above 0.`);
  }
  const [rowCount, columnCount] = shape;
  const values = validateNumbers(data, `${name}.data`);
  const properties = { name, rowCount, columnCount, storedCellCount: values.length };
  const shapeText = `the shape [${rowCount}, ${columnCount}]`;
  if (indptr === undefined && indices === undefined) {
    assertLength(values, `${name}.data`, rowCount * columnCount, shapeText);
    return {
      ...properties,
      flatValues: values,
      readRow: (index) => ({ values: sliceNumbers(values, index * columnCount, (index + 1) * columnCount) }),
    };
  }

  const rowStarts = validateNumbers(indptr, `${name}.indptr`, true);
  const columns = validateNumbers(indices, `${name}.indices`, true);
  assertLength(rowStarts, `${name}.indptr`, rowCount + 1, shapeText);
  assertLength(columns, `${name}.indices`, values.length, `${name}.data`);
  const isValidStart = (start: number, row: number): boolean =>
    (row === 0 ? start === 0 : start >= rowStarts[row - 1]) &&
    (row === rowCount ? start === values.length : start <= values.length);
  const invalidRow = rowStarts.findIndex((start, row) => !isValidStart(start, row));
  if (invalidRow >= 0) {
    throw new InputError(
      `${name}.indptr[${invalidRow}] is ${rowStarts[invalidRow]}. ` +
        `indptr must ascend from 0 to ${values.length}, the length of data.`,
    );
  }
  return {
    ...properties,
    readRow: (index) => ({
      values: sliceNumbers(values, rowStarts[index], rowStarts[index + 1]),
      columns: sliceNumbers(columns, rowStarts[index], rowStarts[index + 1]),
    }),
  };
}
