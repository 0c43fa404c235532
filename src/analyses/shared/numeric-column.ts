import { parseNumberOrKeep } from "../../options/values.ts";

/** How spreadsheets, R and catalogs write a missing number. */
const MISSING_PATTERN = /^(|#?n\/?a|nan|null|none|unknown|n\.\s?d\.?|[-–—?.]+)$/i;
/** Three digits after a comma could be a group of thousands instead. */
const DECIMAL_COMMA_PATTERN = /^(-?\d+),(\d{1,2}|\d{4,})$/;

/** Returns the numbers in a metadata column, with null for missing ones, or undefined if any value is not a number. */
export function parseNumericColumn(values: readonly (string | null)[]): (number | null)[] | undefined {
  const numbers = values.map((value) => {
    const text = (value ?? "").trim().replace(/^−/, "-");
    return MISSING_PATTERN.test(text) ? null : parseNumberOrKeep(text.replace(DECIMAL_COMMA_PATTERN, "$1.$2"));
  });
  return numbers.every((value): value is number | null => value === null || Number.isFinite(value))
    ? numbers
    : undefined;
}
