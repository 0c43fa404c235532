import type { View } from "../../formats/view.ts";
import { appendAxisColumns } from "../shared/grid/view.ts";
import { formatOutlierSummary } from "../shared/outliers/view.ts";
import type { NoiseResult } from "./types.ts";

const COLUMNS = ["measure", "transform", "norm", "eval", "share", "mean", "deviation", "low", "high"] as const;

export default {
  toTable: ({ points }) =>
    appendAxisColumns({ header: [...COLUMNS], rows: points.map((point) => COLUMNS.map((key) => point[key])) }, points),
  toSummary: formatOutlierSummary,
} satisfies View<NoiseResult>;
