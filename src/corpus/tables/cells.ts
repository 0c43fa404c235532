// What the text of a cell means: a number, a missing value or a label.
import { unescapeFormula } from "../formula-escape.ts";

const DECIMAL_PATTERN = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const DIGITS_PATTERN = /^\d*$/;
const DIGIT_GROUPS_PATTERN = /^[1-9]\d{0,2}([.,'’\s]\d{3})+$/;
/** How R, pandas, spreadsheets and databases write a missing value. "Nan" and "None" may be labels. */
const MISSING_VALUE_PATTERN = /^\s*(NA|<NA>|#?N\/A|n\/a|NaN|nan|NULL|null|\\N)\s*$/;

export function isNonBlank(cell: string): boolean {
  return cell.trim() !== "";
}

export function isMissing(cell: string): boolean {
  return MISSING_VALUE_PATTERN.test(cell);
}

/** Returns the number in a cell with a decimal point or a decimal comma, or NaN. */
export function parseNumber(cell: string): number {
  const text = cell.trim().replace(",", ".");
  return DECIMAL_PATTERN.test(text) ? Number(text) : NaN;
}

export function isNumeric(cell: string): boolean {
  return !Number.isNaN(parseNumber(cell));
}

/** Unescapes names, and trims them if all are padded. Otherwise spaces belong to features such as character n-grams. */
export function cleanNames(cells: readonly string[]): string[] {
  const isPadded = cells.length > 2 && cells.slice(1).every((cell) => /^ | $/.test(cell));
  return cells.map((cell) => unescapeFormula(isPadded ? cell.trim() : cell));
}

/** Parses cells as frequencies, and records which notations it has seen. */
export class NumberParser {
  hasPercentSigns = false;
  hasDecimals = false;
  /** A cell such as 1.234, unless another cell shows that its separator is a decimal mark. */
  ambiguousCell: string | undefined;
  readonly #expectsCounts: boolean;

  constructor(expectsCounts: boolean) {
    this.#expectsCounts = expectsCounts;
  }

  /** Returns 0 for an empty cell, and NaN for anything else that is not a number. */
  parseCell(rawCell: string): number {
    const cell = rawCell.trim();
    if (DIGITS_PATTERN.test(cell)) return Number(cell);
    const isGrouped = DIGIT_GROUPS_PATTERN.test(cell);
    if (isGrouped && (this.#expectsCounts || !/^\d+[.,]\d+$/.test(cell))) return Number(cell.replace(/\D/g, ""));
    const value = parseNumber(cell.replace(/%$/, ""));
    if (Number.isNaN(value)) return value;
    // R writes the count 100000 as 1e+05, which says nothing about the decimal mark.
    if (!isGrouped && !/^\de\+\d+$/.test(cell)) [this.hasDecimals, this.ambiguousCell] = [true, undefined];
    else if (isGrouped && !this.hasDecimals) this.ambiguousCell ??= cell;
    this.hasPercentSigns ||= cell.endsWith("%");
    return value;
  }
}

/** Whether at least half of the cells with a value are numbers. A spreadsheet's errors, such as #DIV/0!, have none. */
export function isNumericColumn(cells: readonly string[]): boolean {
  if (cells.every((cell) => DIGITS_PATTERN.test(cell))) return true;
  const parser = new NumberParser(false);
  const values = cells.filter((cell) => isNonBlank(cell) && !isMissing(cell) && !/^#[A-Z/0]+[!?]$/.test(cell));
  return 2 * values.filter((cell) => Number.isNaN(parser.parseCell(cell))).length <= values.length;
}
