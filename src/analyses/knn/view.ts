import type { View } from "../../formats/view.ts";
import type { KnnResult } from "./types.ts";

export default {
  toTable: ({ predictions }) => ({
    header: ["row", "label", "predicted", "distance"],
    rows: predictions.map(({ label, predicted, distance }, row) => [row + 1, label, predicted, distance]),
  }),
} satisfies View<KnnResult>;
