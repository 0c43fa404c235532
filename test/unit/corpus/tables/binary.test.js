import { deepStrictEqual } from "node:assert";
import { statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { zstdCompressSync } from "node:zlib";
import { CompressionType, setCompressionCodec, tableFromArrays, tableToIPC } from "@uwdata/flechette";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { decodeTable } from "../../../../src/corpus/tables/decode.ts";
import { readNpyTable } from "../../../../src/corpus/tables/npy.ts";
import { packRows } from "../../../../src/corpus/tables/packing.ts";
import { getAllRows } from "../../../../src/corpus/tables/table.ts";
import { transposeLazily } from "../../../../src/matrix/transpose.ts";
import { createFileSource } from "../../../../src/storage/byte-sources.ts";
import { createTempDirectory } from "../../../support/run.js";
import { readFile } from "../support.js";

const createMatrix = (rowCount, columnCount, getCell) =>
  Array.from({ length: rowCount }, (_, row) =>
    Array.from({ length: columnCount }, (_, column) => getCell(row, column)),
  );
const getSampleCount = (row, column) => ((row * 31 + column * 17) % 7 < 3 ? 0 : (row + 3 * column) % 101);

/** Much faster than `toEqual` on this many numbers. */
function expectRows(actualRows, expectedRows) {
  const isSameRow = (row, index) =>
    row.length === actualRows[index].length && row.every((value, i) => value === actualRows[index][i]);
  expect([actualRows.length, expectedRows.every(isSameRow)]).toEqual([expectedRows.length, true]);
}

const readTableFile = (path) => readNpyTable(createFileSource(path, statSync(path).size));

function packRowsNaively(rows) {
  const cells = rows.map((row) => [...row.entries()].filter(([, value]) => value !== 0));
  let end = 0;
  return {
    starts: [0, ...cells.map(({ length }) => (end += length))],
    columns: cells.flat().map(([column]) => column),
    values: cells.flat().map(([, value]) => value),
  };
}

test("rows of any type are packed, summed and validated", async () => {
  const cell = fc.oneof(
    { weight: 300, arbitrary: fc.constantFrom(0, 0, -0, 1, 2, 255, 256, 65535, 65536, 2 ** 32 - 1) },
    { weight: 1, arbitrary: fc.constantFrom(2 ** 32, -1, 0.25, NaN, Infinity) },
  );
  const arrayType = fc.constantFrom(
    Array,
    Uint8Array,
    Uint16Array,
    Int16Array,
    Uint32Array,
    Float32Array,
    Float64Array,
  );
  const generateRow = (width) =>
    fc
      .tuple(arrayType, fc.array(cell, { minLength: width, maxLength: width }))
      .map(([type, cells]) => type.from(cells));
  const tables = fc
    .integer({ min: 1, max: 140 })
    .chain((width) => fc.array(generateRow(width), { minLength: 1, maxLength: 4 }));
  await fc.assert(
    fc.property(tables, (dense) => {
      const { rows, ...stats } = packRows(dense, dense[0].length);
      const expected = packRowsNaively(dense);
      deepStrictEqual({ starts: [...rows.starts], columns: [...rows.columns], values: [...rows.values] }, expected);
      expect(rows.values instanceof Uint32Array).toBe(expected.values.every((value) => value === value >>> 0));
      expect(stats).toMatchObject({
        rowSums: dense.map((row) => [...row].reduce((sum, value) => sum + value, 0)),
        isAllFinite: expected.values.every(Number.isFinite),
        isAllInteger: expected.values.every(Number.isInteger),
      });
      expect(stats.hasNegatives).toBe(expected.values.some((value) => value < 0));
    }),
    { numRuns: 500 },
  );
});

test.each([0.5, -1, 2 ** 32])("counts that were packed before a late %d are kept", (lateValue) => {
  const dense = createMatrix(300, 200, (row, column) =>
    row === 250 && column === 7 ? lateValue : getSampleCount(row, column),
  );
  const { starts, columns, values } = packRows(dense, 200).rows;
  expectRows([starts, columns, values], Object.values(packRowsNaively(dense)));
});

test.each([
  [Uint32Array, 1101, 1003],
  [Float64Array, 1101, 1003],
  [Uint8Array, 35, 6],
])("%o rows are transposed across blocks: %i by %i", (arrayType, rowCount, columnCount) => {
  const lines = createMatrix(rowCount, columnCount, getSampleCount).map((row) => arrayType.from(row));
  const expected = createMatrix(columnCount, rowCount, (column, row) => getSampleCount(row, column));
  const transposedRows = transposeLazily(lines, columnCount);
  expectRows(transposedRows.toArray(), expected);
  expect([...transposedRows.at(1)]).toEqual(expected[1]);
});

function writeNpyFile(type, shape, cells, order = "False") {
  const header = `{'descr': '<${type}', 'fortran_order': ${order}, 'shape': (${shape.join(", ")}), }`.padEnd(117);
  const bytes = Buffer.concat([
    Buffer.from(`\x93NUMPY\x01\x00\x76\x00${header}\n`, "latin1"),
    Buffer.from(cells.buffer),
  ]);
  return join(createTempDirectory({ "t.npy": bytes }), "t.npy");
}

test.each([
  ["f8", Float64Array],
  ["f4", Float32Array],
  ["f2", Float16Array],
  ["i8", BigInt64Array],
  ["i4", Int32Array],
  ["u1", Uint8Array],
])("a .npy file of %s is read in blocks, in either order", async (type, arrayType) => {
  const rows = createMatrix(601, 503, getSampleCount);
  const flattenCells = (lines) => arrayType.from(lines.flat(), type === "i8" ? BigInt : Number);
  const columns = createMatrix(503, 601, (column, row) => rows[row][column]);
  for (const path of [
    writeNpyFile(type, [601, 503], flattenCells(rows)),
    writeNpyFile(type, [601, 503], flattenCells(columns), "True"),
  ]) {
    const table = await readTableFile(path);
    expect([table.texts.length, table.features.length]).toEqual([601, 503]);
    expectRows(getAllRows(table), rows);
  }
});

test("a .npy file is rejected if it is truncated, before or while it is read", async () => {
  const path = writeNpyFile("f8", [601, 503], new Float64Array(601 * 503));
  const table = await readTableFile(path);
  for (const size of [1e6, 128, 40, 9]) {
    truncateSync(path, size);
    expect(() => getAllRows(table)).toThrow("t.npy was truncated");
    await expect(readTableFile(path)).rejects.toThrow(/t\.npy .*truncated/);
  }
});

test("a .npy file of strings is rejected for its type", async () => {
  const path = writeNpyFile("U1", [601, 503], new Uint32Array(601 * 503).fill(97));
  await expect(readTableFile(path)).rejects.toThrow("t.npy contains strings");
});

test("a large Arrow file is read in parallel ranges", async () => {
  const columns = createMatrix(3, 400_000, getSampleCount).map((column) => Float64Array.from(column));
  const bytes = tableToIPC(tableFromArrays({ a: columns[0], b: columns[1], c: columns[2] }), { format: "file" });
  const { table } = await readFile("t.arrow", bytes, { textsIn: "columns" });
  expectRows(getAllRows(table), columns);
});

test("Arrow's Zstandard is decompressed, and rejected if its size is not the declared one", async () => {
  const columns = createMatrix(2, 9000, getSampleCount).map((column) => Uint32Array.from(column));
  const roundTripTable = (editBytes) => {
    setCompressionCodec(CompressionType.ZSTD, { encode: (bytes) => zstdCompressSync(editBytes(bytes)) });
    const bytes = tableToIPC(tableFromArrays({ a: columns[0], b: columns[1] }), { codec: CompressionType.ZSTD });
    return decodeTable(bytes, "t.arrow", {});
  };
  expectRows(
    getAllRows(await roundTripTable((bytes) => bytes)),
    createMatrix(9000, 2, (row, column) => columns[column][row]),
  );
  await expect(roundTripTable((bytes) => bytes.subarray(8))).rejects.toThrow("t.arrow: it is corrupt");
  await expect(roundTripTable((bytes) => Buffer.concat([bytes, bytes]))).rejects.toThrow("t.arrow: it is corrupt");
});
