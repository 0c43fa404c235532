import type { ScalarCell, Table } from "../../formats/view.ts";

/** Returns a table with one row per item. Columns that are empty in every row are omitted. */
export function buildDataTable<Item>(
  items: readonly Item[],
  columns: [name: string, read: (item: Item) => ScalarCell | undefined][],
): Table {
  const nonEmptyColumns = columns.filter(
    ([, getCell]) => items.length === 0 || items.some((item) => (getCell(item) ?? "") !== ""),
  );
  return {
    header: nonEmptyColumns.map(([name]) => name),
    rows: items.map((item) => nonEmptyColumns.map(([, getCell]) => getCell(item) ?? null)),
  };
}

/** Joins the lines that are present. */
export function joinTooltipLines(...lines: (string | number | false | null | undefined)[]): string {
  return lines.filter((line) => line || line === 0).join("\n");
}
