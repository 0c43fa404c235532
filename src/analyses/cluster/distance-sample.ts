import { sampleTextsForFigures } from "../shared/figure-sample.ts";
import type { DistanceSample } from "./types.ts";

/** `order` has every text. Only the cells above the diagonal of the square `matrix` are read. */
export function buildDistanceSample(matrix: Float64Array, order: number[]): DistanceSample {
  const indices = sampleTextsForFigures(order).toSorted((a, b) => a - b);
  const cells = new Float64Array((indices.length * (indices.length - 1)) / 2);
  let offset = 0;
  const rows = indices.map((text, position) => {
    const row = cells.subarray(offset, (offset += indices.length - position - 1));
    const rowStart = text * order.length;
    for (let column = 0; column < row.length; column++) row[column] = matrix[rowStart + indices[position + 1 + column]];
    return row;
  });
  // As in `splitRows`, `JSON.stringify` would otherwise write each typed array as an object.
  Object.defineProperty(rows, "toJSON", { value: () => rows.map((row) => Array.from(row)) });
  return { sampleIndices: indices, sampleDistances: rows };
}

/** Returns the distance function of the sampled texts. It takes indices into all texts. */
export function createDistanceLookup(sample: DistanceSample): (a: number, b: number) => number {
  const positions: number[] = [];
  for (const [position, text] of sample.sampleIndices.entries()) positions[text] = position;
  return (a, b) => {
    const i = positions[Math.min(a, b)];
    const j = positions[Math.max(a, b)];
    return i === j ? 0 : sample.sampleDistances[i][j - i - 1];
  };
}
