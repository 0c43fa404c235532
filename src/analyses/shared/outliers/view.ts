import { formatCount, formatInteger } from "../../../utils/format.ts";
import { formatSeriesName } from "../grid/view.ts";
import { formatStatsTable } from "../summary-stats-view.ts";
import type { NoisePoint, NoiseResult } from "./types.ts";

export function formatOutlierPercent(point: NoisePoint): string {
  return `${Number((100 * point.share).toPrecision(6))}%`;
}

export async function formatOutlierSummary({ points, mfw, size, repeats }: NoiseResult): Promise<string> {
  const table = await formatStatsTable(
    "outliers",
    points,
    formatOutlierPercent,
    (point) => `${formatSeriesName(point)} (${point.eval})`,
  );
  const magnitudes = [...new Set(size)].join(" to ");
  return `\nOutliers of size ${magnitudes} at ${formatInteger(mfw)} MFW: mean ± deviation over ${formatCount(repeats, "repeat")}\n${table}`;
}
