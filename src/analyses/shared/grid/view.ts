import type { Table } from "../../../formats/view.ts";
import { getOwnProperty } from "../../../utils/objects.ts";
import type { Series, SweepRow } from "./types.ts";

const COLUMNS = ["measure", "transform", "norm", "skip", "mfw", "eval", "score"] as const;
const OPTIONAL_AXES = ["features", "segment", "scaling"] as const;

/** Returns the settings of the axes that a series may lack: ["scaling ranks", "p=1.5"]. */
export function formatAxisTerms({ parameter = {}, ...series }: Partial<Series>): string[] {
  return [
    ...OPTIONAL_AXES.flatMap((key) => (series[key] === undefined ? [] : `${key} ${series[key]}`)),
    ...Object.entries(parameter).map(([name, value]) => `${name}=${value}`),
  ];
}

/** "minkowski:1 ternary l2 skip 200". Settings that have their default value are omitted. */
export function formatSeriesName(series: Partial<Series>): string {
  const { measure, transform, norm, skip, culling } = series;
  const terms = [measure, transform, norm, skip && `skip ${skip}`, culling && `culling ${culling}`];
  return [...terms.filter((term) => term && term !== "none"), ...formatAxisTerms(series)].join(" ");
}

/**
 * Appends a column for each optional axis that some of `items` have, and then one per parameter. `table` has a row per
 * item. A method that does not refer to a parameter has no value there.
 */
export function appendAxisColumns({ header, rows }: Table, items: readonly Partial<Series>[]): Table {
  const axes = OPTIONAL_AXES.filter((key) => items.some((item) => item[key] !== undefined));
  const names = [...new Set(items.flatMap(({ parameter = {} }) => Object.keys(parameter)))];
  return {
    header: [...header, ...axes, ...names],
    rows: [...rows].map((row, index) => [
      ...row,
      ...axes.map((key) => items[index][key] ?? null),
      ...names.map((name) => getOwnProperty(items[index].parameter, name) ?? null),
    ]),
  };
}

export function buildScoreTable(rows: (SweepRow & { corpus?: string })[]): Table {
  const header: ((typeof COLUMNS)[number] | "culling" | "corpus")[] = [...COLUMNS];
  if (rows.some(({ culling }) => culling > 0)) header.push("culling");
  if (rows[0]?.corpus !== undefined) header.push("corpus");
  return appendAxisColumns({ header, rows: rows.map((row) => header.map((column) => row[column]!)) }, rows);
}
