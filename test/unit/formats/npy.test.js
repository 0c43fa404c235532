import { expect, test } from "vitest";
import { decodeNpy } from "../../../src/corpus/tables/npy.ts";
import { encodeNpy } from "../../../src/formats/npy.ts";
import { transposeLazily } from "../../../src/matrix/transpose.ts";
import { createRandom } from "../../support/random.js";

test.each([
  [1, 1],
  [3, 200],
  [300, 7],
])("a %i by %i matrix is transposed, and round-trips through .npy", (rowCount, columnCount) => {
  const random = createRandom(1);
  const rows = Array.from({ length: rowCount }, () => new Float64Array(columnCount).map(() => random() - 0.5));
  expect([...transposeLazily(rows, columnCount).toArray()]).toEqual(
    Array.from(rows[0], (_, column) => Float64Array.from(rows, (row) => row[column])),
  );
  expect([...decodeNpy(Buffer.concat([...encodeNpy({ shape: [rowCount, columnCount], rows })]), "x")]).toEqual(rows);
});
