// A long table has a row for each text and feature with its frequency, as tidytext and quanteda write it.
import { LazyMatrixView } from "../../matrix/transpose.ts";
import { InputError, LimitError } from "../../utils/errors.ts";
import { formatCount, formatInteger } from "../../utils/format.ts";
import type { NumberArray } from "../../utils/typed-arrays.ts";
import { formatField } from "../fields.ts";
import { normalizeKey } from "../names.ts";
import { isMissing } from "./cells.ts";
import type { Column } from "./frame.ts";
import type { LongLayout } from "./sample.ts";
import type { Table } from "./table.ts";

/** Time grows with the product of texts and features, since each row is expanded before it is packed. */
const MAX_CELL_COUNT = 2 ** 31;
const LENGTH_HEADING_PATTERN = /^_?(total|(n|total)?_?(tokens|words)|length)$/;

/** Returns the distinct cells in order of first appearance, and the index of each cell among them. */
function encodeCells<Cell>(cells: ArrayLike<Cell>): { values: Cell[]; ids: Uint32Array } {
  const idByCell = new Map<Cell, number>();
  const ids = new Uint32Array(cells.length);
  for (let row = 0; row < cells.length; row++) ids[row] = idByCell.getOrInsert(cells[row], idByCell.size);
  return { values: [...idByCell.keys()], ids };
}

/** Spaces around a name are typing errors if they are rare. Among character n-grams, they are part of the name. */
function hasStraySpaces(names: readonly string[]): boolean {
  const paddedCount = names.filter((name) => name !== name.trim()).length;
  return paddedCount <= Math.max(1, names.length / 100) && names.some(({ length }) => length !== names[0].length);
}

/** Cells that differ only in their Unicode form or in stray spaces have one name. */
function encodeNames(cells: Column, canBeNgrams: boolean): { names: string[]; ids: Uint32Array } {
  const { values, ids } = encodeCells(cells);
  const spellings = values.map((value) => formatField(value).normalize());
  const keepsSpaces = canBeNgrams && !hasStraySpaces(spellings);
  const { values: names, ids: nameIds } = encodeCells(
    spellings.map((name) => (keepsSpaces ? name : name.trim() || name)),
  );
  return { names, ids: names.length < values.length ? ids.map((id) => nameIds[id]) : ids };
}

/** A column whose cells are equal for each text becomes a label. `values` is the content of `layout.valueColumn`. */
export function pivotLongTable(
  header: readonly string[],
  columns: readonly Column[],
  values: NumberArray,
  layout: LongLayout,
): Table {
  const texts = encodeNames(columns[layout.textColumn], false);
  const features = encodeNames(columns[layout.featureColumn], true);
  if (texts.names.includes(""))
    throw new InputError(
      `its column "${header[layout.textColumn]}" has empty cells. Repeat the text's name in each row`,
    );
  const [textCount, featureCount] = [texts.names.length, features.names.length];
  if (textCount * featureCount > MAX_CELL_COUNT) {
    throw new LimitError(
      `it has ${formatCount(textCount, "text")} and ${formatCount(featureCount, "feature")}, and the limit of their product is ${formatInteger(MAX_CELL_COUNT)}. Remove the rarest features`,
    );
  }
  const rowsByText = texts.names.map((): number[] => []);
  texts.ids.forEach((text, row) => rowsByText[text].push(row));
  const lastTextByFeature = new Int32Array(featureCount).fill(-1);
  rowsByText.forEach((rows, text) => {
    for (const row of rows) {
      const feature = features.ids[row];
      if (lastTextByFeature[feature] === text) {
        throw new InputError(
          `it has more than one row for "${features.names[feature]}" in ${texts.names[text]}. Sum them, or give each text its own name in the column "${header[layout.textColumn]}"`,
        );
      }
      lastTextByFeature[feature] = text;
    }
  });

  const isLabel = (column: number): boolean =>
    header[column] !== "" &&
    !Object.values(layout).includes(column) &&
    rowsByText.every((rows) => {
      const firstCell = formatField(columns[column][rows[0]]);
      return rows.every((row) => formatField(columns[column][row]) === firstCell);
    });
  const labelColumns = [...header.keys()].filter(isLabel);
  const lengthColumn = labelColumns.find((column) => LENGTH_HEADING_PATTERN.test(normalizeKey(header[column])));
  const isAuthorColumn = normalizeKey(header[layout.textColumn]) === "author";
  const denseRow = values.every((value) => value === value >>> 0)
    ? new Uint32Array(featureCount)
    : new Float64Array(featureCount);
  return {
    texts: rowsByText.map(([row], text) => {
      const getLabel = (column: number): string => formatField(columns[column][row]).trim();
      const entries = labelColumns
        .filter((column) => column !== lengthColumn)
        .map((column) => [header[column], isMissing(getLabel(column)) ? "" : getLabel(column)]);
      const name = texts.names[text];
      return {
        name,
        author: isAuthorColumn ? name : undefined,
        tokens: lengthColumn === undefined ? null : Number(getLabel(lengthColumn)),
        metadata: Object.fromEntries(entries) as Record<string, string>,
      };
    }),
    features: features.names,
    counts: new LazyMatrixView(textCount, featureCount, 1, (text) => {
      denseRow.fill(0);
      for (const row of rowsByText[text]) denseRow[features.ids[row]] = values[row];
      return denseRow;
    }),
  };
}
