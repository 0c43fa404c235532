/** A cell that a spreadsheet would run as a formula. Leading apostrophes match too, so that the escape is reversible. */
export const FORMULA_PATTERN = /^'*[=+\-@\t\r]/;

/** Removes the apostrophe that formats/csv.ts puts before such a cell. */
export function unescapeFormula(cell: string): string {
  return cell.startsWith("'") && FORMULA_PATTERN.test(cell) ? cell.slice(1) : cell;
}
