import { alignColumns } from "../../formats/terminal.ts";
import type { SummaryStats } from "./summary-stats.ts";

const COLUMNS_PER_TABLE = 4;

/** Formats each point's mean and deviation in a pivot table for a terminal. `rowHeader` heads the row labels. */
export async function formatStatsTable<Point extends SummaryStats>(
  rowHeader: string,
  points: readonly Point[],
  getRowLabel: (point: Point) => string,
  getColumnLabel: (point: Point) => string,
): Promise<string> {
  const rowLabels = [...new Set(points.map(getRowLabel))];
  const columnLabels = [...new Set(points.map(getColumnLabel))];
  const cells = new Map(
    points.map((point) => [
      `${getRowLabel(point)} ${getColumnLabel(point)}`,
      `${point.mean.toFixed(3)} ± ${point.deviation.toFixed(3)}`,
    ]),
  );
  const tables: string[] = [];
  for (let startColumn = 0; startColumn < columnLabels.length; startColumn += COLUMNS_PER_TABLE) {
    const columns = columnLabels.slice(startColumn, startColumn + COLUMNS_PER_TABLE);
    const rows = rowLabels.map((row) => [row, ...columns.map((column) => cells.get(`${row} ${column}`) ?? null)]);
    tables.push(await alignColumns([rowHeader, ...columns], rows));
  }
  return tables.join("\n");
}
