// Removes the rows and columns of numbers that are neither texts nor features: years, totals and averages. Their names
// are also words, so their values must confirm what they are.
import { InputError } from "../../utils/errors.ts";
import { formatCount } from "../../utils/format.ts";
import { sum } from "../../utils/lists.ts";
import type { NumberArray } from "../../utils/typed-arrays.ts";
import { normalizeKey } from "../names.ts";
import {
  type Axis,
  type AxisName,
  excludeEntries,
  getAllVectors,
  getOtherAxis,
  type Grid,
  replaceVectors,
} from "./grid.ts";
import { YEAR_HEADING_PATTERN } from "./headings.ts";

const TOTAL_PATTERN =
  /^_?((grand|row|col|column)_?)?(total(e|es|s|général)?|sum(s|me|ma|a)?|somme|gesamt(ergebnis)?|итого|всего|all|freq(uency)?|count|n|(n|num|total|text)?[_.]?(tokens?|words|length)|(word|token)[_.]?count):?$/;
const AVERAGE_PATTERN = /^((row|col|column)_?)?(average|avg|means?|mittelwert|durchschnitt|moyenne|media|среднее):?$/;
/** These cannot be confirmed as easily, and are removed only next to a total or an average. */
const STATISTIC_PATTERN = /^(median|sd|std|st\.?dev|standarddeviation|variance|min(imum)?|max(imum)?|range):?$/;
/** Rounding makes a margin differ from what its values give, by up to this fraction over the whole sample. */
const MAX_ERROR = 0.05;
/** The word "year" is at least this many times rarer than the most frequent word. */
const MIN_WORD_RATIO = 30;
const MAX_SAMPLE_CELLS = 2 ** 15;
const MIN_SAMPLE_VECTORS = 8;
/** Missing values stand for zeros only if a table has several, more than this fraction of its cells, and no zeros. */
const MIN_SPARSE_FRACTION = 0.05;

const AXIS_NAMES = ["columns", "rows"] as const;

function findNames(keys: readonly string[], pattern: RegExp): number[] {
  return [...keys.keys()].filter((index) => pattern.test(keys[index]));
}

/** Returns copies of the first vectors of `axis`, without those that may be margins, and with 0 for a missing value. */
function sampleVectors({ names, vectors }: Axis, width: number): Float64Array[] {
  const isMargin = (key: string): boolean =>
    [TOTAL_PATTERN, AVERAGE_PATTERN, STATISTIC_PATTERN].some((pattern) => pattern.test(key));
  return names
    .keys()
    .filter((index) => !isMargin(normalizeKey(names[index])))
    .take(Math.max(MIN_SAMPLE_VECTORS, Math.floor(MAX_SAMPLE_CELLS / width)))
    .map((index) => {
      const vector = new Float64Array(vectors.at(index)!);
      return vector.includes(NaN) ? vector.map((value) => value || 0) : vector;
    })
    .toArray();
}

/** Whether the entry `index` of each vector is a year, a date such as 18510301, or missing. */
function hasYears(sample: readonly Float64Array[], index: number): boolean {
  const datedVectors = sample.filter((vector) => vector[index] !== 0);
  const isYear = (vector: Float64Array): boolean => {
    const value = vector[index];
    const year = value > 1e7 ? value / 1e4 : value;
    return (
      Number.isInteger(value) && year >= 1000 && year < 2200 && vector.every((other) => other < MIN_WORD_RATIO * value)
    );
  };
  return datedVectors.length > 0 && datedVectors.every(isYear);
}

function findMargins(grid: Grid, axisName: AxisName): Record<"years" | "totals" | "averages", number[]> {
  // Numbered names, of which there may be many, are not those of margins.
  const keys = grid[axisName].names.map((name) => (/\d/.test(name) ? "" : normalizeKey(name)));
  const [yearNames, totalNames, averageNames, statisticNames] = [
    YEAR_HEADING_PATTERN,
    TOTAL_PATTERN,
    AVERAGE_PATTERN,
    STATISTIC_PATTERN,
  ].map((pattern) => findNames(keys, pattern));
  const marginNames = [...totalNames, ...averageNames, ...statisticNames];
  if (yearNames.length + marginNames.length === 0) return { years: [], totals: [], averages: [] };
  const sample = sampleVectors(grid[getOtherAxis(axisName)], keys.length);
  const years = yearNames.filter((index) => hasYears(sample, index));
  const valueCount = keys.length - years.length - marginNames.length;
  if (valueCount < 2) return { years, totals: [], averages: [] };

  const sums = sample.map((vector) => sum(vector) - sum([...years, ...marginNames].map((index) => vector[index])));
  const isClose = (index: number, divisor: number, getError: (difference: number) => number): boolean =>
    sum(sample.map((vector, row) => getError(sums[row] / divisor - vector[index]))) < (MAX_ERROR * sum(sums)) / divisor;
  // A text's length exceeds the sum of its counts if the table has only the most frequent words.
  const totals = totalNames.filter((index) => isClose(index, 1, (shortfall) => Math.max(shortfall, 0)));
  const averages = averageNames.filter((index) => isClose(index, valueCount, Math.abs));
  const margins = new Set([...totals, ...averages]);
  const unconfirmedNames = new Set([...averageNames, ...statisticNames]);
  for (const index of margins)
    for (const neighbor of [index - 1, index + 1]) if (unconfirmedNames.has(neighbor)) margins.add(neighbor);
  return { years, totals, averages: [...margins].slice(totals.length) };
}

/** Removes the margins of `grid`, in place. Years become labels, and totals become the lengths of the texts. */
export function removeMargins(grid: Grid): void {
  for (const axisName of AXIS_NAMES) {
    const { years, totals, averages } = findMargins(grid, axisName);
    const { names, vectors } = grid[axisName];
    const { labels } = grid[getOtherAxis(axisName)];
    const addLabel = (heading: string, index: number): void => {
      const cells = Array.from(vectors.at(index)!, (value) => (Number.isInteger(value) && value ? String(value) : ""));
      labels.push({ heading, cells });
    };
    for (const index of years) addLabel(names[index], index);
    const [length] = totals.toSorted((a, b) => sum(vectors.at(b)!) - sum(vectors.at(a)!));
    if (totals.length > 0 && !labels.some(({ heading }) => heading === "_tokens")) addLabel("_tokens", length);
    if (years.length > 0) grid.likelyTextAxis ??= getOtherAxis(axisName);
    // Lexos adds the total and the average of all texts.
    else if (averages.length > 0) grid.likelyTextAxis ??= axisName;
    excludeEntries(grid, axisName, new Set([...years, ...totals, ...averages]));
  }
}

/**
 * Removes the rows and columns without any value, and replaces the other missing values by 0, in place. Returns their
 * count. A pivot in R or pandas leaves them for the words that a text lacks. Anywhere else, they are an error.
 */
export function fillMissingValues(grid: Grid): number {
  if (!grid.hasMissingValues) return 0;
  for (const axisName of AXIS_NAMES) {
    const { names, vectors } = grid[axisName];
    const isEmpty = (index: number): boolean => (vectors.at(index) as NumberArray).every(Number.isNaN);
    excludeEntries(grid, axisName, new Set(names.keys().filter(isEmpty)));
  }
  const rows = getAllVectors(grid.rows);
  const incompleteRow = rows.findIndex((values) => values.includes(NaN));
  if (incompleteRow < 0) return 0;
  let missingCount = 0;
  const filledRows = rows.map((values) => values.map((value) => (Number.isNaN(value) ? (missingCount++, 0) : value)));
  const isSparse = missingCount > Math.max(1, MIN_SPARSE_FRACTION * rows.length * rows[0].length);
  if (!isSparse || rows.some((values) => values.includes(0))) {
    const heading = grid.columns.names[rows[incompleteRow].findIndex(Number.isNaN)];
    throw new InputError(
      `it has ${formatCount(missingCount, "missing value")}, such as "${heading}" in the row ${grid.rows.names[incompleteRow]}. Write 0 for a word that does not occur`,
    );
  }
  replaceVectors(grid, "rows", filledRows);
  return missingCount;
}
