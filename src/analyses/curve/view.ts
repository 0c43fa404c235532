import type { View } from "../../formats/view.ts";
import { formatCurveSummary } from "../shared/learning-curves/view.ts";
import type { CurveResult } from "./types.ts";

const COLUMNS = ["curve", "eval", "length", "texts", "mean", "deviation", "low", "high"] as const;

export default {
  toTable: ({ points }) => ({ header: [...COLUMNS], rows: points.map((point) => COLUMNS.map((key) => point[key])) }),
  toSummary: formatCurveSummary,
} satisfies View<CurveResult>;
