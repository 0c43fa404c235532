// How texts appear in figures: the options `colorBy`, `displayName` and `highlight`.
import type { TextInfo } from "../../../corpus/types.ts";
import type { Leaf } from "../../../figures/charts/leaves.ts";
import type { FigureOptions } from "../../../figures/options.ts";
import { mentionOption } from "../../../options/options.ts";
import { UsageError } from "../../../utils/errors.ts";
import { formatList } from "../../../utils/format.ts";
import { parseNumericColumn } from "../numeric-column.ts";

type LabeledText = Pick<TextInfo, "name"> & Partial<TextInfo>;

/** The value of each text, or null if it has none. */
type Column = (string | null)[];
type ColumnReader = (name: string, option: keyof FigureOptions) => Column;

/** A column of fewer distinct numbers than this is categorical, as 0 and 1 are. */
const MIN_CONTINUOUS_VALUE_COUNT = 3;
const PLACEHOLDER_PATTERN = /\{([^{}]+)\}/;

function normalizeKey(text: string): string {
  return text.trim().normalize().toLowerCase();
}

/** The reader ignores the case of a column's name, and throws a UsageError for `option` if there is no such column. */
function createColumnReader(texts: readonly LabeledText[]): ColumnReader {
  const records = texts.map(
    ({ name, author, work, metadata }) => new Map(Object.entries({ name, author, work, ...metadata })),
  );
  const columnNames = [...new Set(records.flatMap((record) => [...record.keys()]))];
  return (name, option) => {
    const columnName = columnNames.find((candidate) => normalizeKey(candidate) === normalizeKey(name));
    if (columnName !== undefined) return records.map((record) => record.get(columnName) || null);
    throw new UsageError(
      `${mentionOption(option)} expects ${formatList(columnNames, "or", 20)}, but got "${name}". Add columns with \`metadata\` or \`names\`.`,
    );
  };
}

function readGroups(readColumn: ColumnReader, colorBy: string): Leaf["group"][] {
  const column = readColumn(colorBy, "colorBy");
  // Authors and works are categories, even if they are identified by numbers.
  const numbers = ["author", "work"].includes(normalizeKey(colorBy)) ? undefined : parseNumericColumn(column);
  const isContinuous = new Set(numbers?.filter((value) => value !== null)).size >= MIN_CONTINUOUS_VALUE_COUNT;
  return isContinuous ? numbers! : column;
}

/** A text that lacks every column of the template keeps its name. */
function formatDisplayNames(readColumn: ColumnReader, displayName: string): string[] {
  const template = PLACEHOLDER_PATTERN.test(displayName) ? displayName : `{${displayName}}`;
  // Literal text and column names alternate.
  const parts = template
    .split(PLACEHOLDER_PATTERN)
    .map((part, index) => (index % 2 === 0 ? part : readColumn(part, "displayName")));
  return readColumn("name", "displayName").map((name, row) =>
    parts.some((part) => typeof part !== "string" && part[row] !== null)
      ? parts.map((part) => (typeof part === "string" ? part : (part[row] ?? "?"))).join("")
      : name!,
  );
}

/** `*` matches any run of characters. Each literal part is searched for once, so there is no backtracking. */
function matchesPattern(value: string, pattern: string): boolean {
  const [prefix, ...parts] = pattern.split("*");
  const suffix = parts.pop();
  if (suffix === undefined) return value === prefix;
  let position = prefix.length;
  for (const part of parts) {
    const index = value.indexOf(part, position);
    if (index < 0) return false;
    position = index + part.length;
  }
  return value.startsWith(prefix) && value.slice(position).endsWith(suffix);
}

function findMatchingRows(columns: Column[], pattern: string): number[] {
  const key = normalizeKey(pattern);
  return [...columns[0].keys()].filter((row) =>
    columns.some((column) => column[row] !== null && matchesPattern(normalizeKey(column[row]), key)),
  );
}

/** Tries `selector` as a name, as COLUMN=VALUE, as a comma-separated list, and as a file name, in that order. */
function findHighlightedRows(readColumn: ColumnReader, labels: string[], selector: string): number[] {
  const nameColumns = [labels, ...["name", "author", "work"].map((name) => readColumn(name, "highlight"))];
  let rows = findMatchingRows(nameColumns, selector);
  if (rows.length > 0) return rows;
  const [, columnName, value] = /^([^=,]+)=(.*)$/s.exec(selector) ?? [];
  if (columnName) rows = findMatchingRows([readColumn(columnName, "highlight")], value);
  if (rows.length > 0) return rows;
  if (selector.includes(","))
    return selector.split(",").flatMap((item) => findHighlightedRows(readColumn, labels, item));
  rows = findMatchingRows(nameColumns, selector.replace(/\.\w+$/, ""));
  if (rows.length > 0) return rows;
  throw new UsageError(
    `\`highlight\` expects the name or the author of a text, or COLUMN=VALUE, but no text matches "${selector}". The first text is "${labels[0]}".`,
  );
}

/** Returns the label, group and emphasis of each text. */
export function createTextLeaves(texts: readonly LabeledText[], options: FigureOptions): Leaf[] {
  const { colorBy = "author", displayName, highlight = [] } = options;
  const readColumn = createColumnReader(texts);
  const groups = readGroups(readColumn, colorBy);
  const labels = displayName ? formatDisplayNames(readColumn, displayName) : texts.map(({ name }) => name);
  const highlightedRows = new Set(
    [highlight].flat().flatMap((selector) => findHighlightedRows(readColumn, labels, selector)),
  );
  return labels.map((label, row) => ({ label, group: groups[row], isHighlighted: highlightedRows.has(row) }));
}

/** Returns the label and emphasis of the text with this name. */
export type LeafLookup = (name: string) => Omit<Leaf, "group">;

/** For figures whose colors show a result, so that `colorBy` does not apply. Names in `texts` may repeat. */
export function createLeafLookup(texts: readonly LabeledText[], options: FigureOptions): LeafLookup {
  const distinctTexts = [...new Map(texts.map((text) => [text.name, text])).values()];
  const leaves = createTextLeaves(distinctTexts, { ...options, colorBy: "author" });
  const leavesByName = new Map(
    leaves.map(({ label, isHighlighted }, row) => [distinctTexts[row].name, { label, isHighlighted }]),
  );
  return (name) => leavesByName.get(name)!;
}

/** Returns the heading of the legend for the groups of `createTextLeaves`. */
export function formatLegendTitle({ colorBy = "author" }: FigureOptions): string {
  return colorBy.replace(/^./u, (letter) => letter.toUpperCase());
}

/** Returns a caption's sentence about the colors, or "" if no text has a group. */
export function describeColors(texts: readonly Leaf[], { colorBy = "author" }: FigureOptions): string {
  const group = texts.find((text) => text.group !== null)?.group;
  if (group === undefined) return "";
  return `${typeof group === "number" ? "Colors" : "Colors and shapes"} show the ${colorBy}.`;
}
