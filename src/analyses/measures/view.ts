import { alignColumns } from "../../formats/terminal.ts";
import type { View } from "../../formats/view.ts";
import type { MeasuresResult } from "./types.ts";

const HEADER = ["name", "formula", "source"];
const LEGEND = `
f is a feature's frequency, z its z-score, r its rank, and Δ the difference between two texts, over n features.
b is the mean absolute deviation from the median, and H the entropy of 100f + 1 over the texts.
p is f divided by its standard deviation, and scaled so that a text's values sum to 1.
Any other measure can be written as a formula, such as sum(log(1 + abs(a - b))).
`;

function buildRows({ measures }: MeasuresResult): string[][] {
  return measures.map(({ name, formula, source }) => [name, formula, source]);
}

export default {
  toTable: (result) => ({ header: HEADER, rows: buildRows(result) }),
  toSummary: async (result) => `${await alignColumns(HEADER, buildRows(result))}${LEGEND}`,
} satisfies View<MeasuresResult>;
