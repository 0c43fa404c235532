import type { View } from "../../formats/view.ts";
import type { DistancesResult } from "./types.ts";

/** In a result that was parsed from JSON, the rows are plain arrays. */
function toTypedRow(row: Float64Array | number[]): Float64Array {
  return Array.isArray(row) ? Float64Array.from(row) : row;
}

export default {
  toTable: ({ texts, distances }) => ({
    header: ["_text", ...texts.map(({ name }) => name)],
    rows: texts.map(({ name }, row) => [name, toTypedRow(distances[row])]),
  }),
  toMatrix: ({ texts, distances }) => ({ shape: [texts.length, texts.length], rows: distances }),
} satisfies View<DistancesResult>;
