import { FORMULA_PATTERN } from "../corpus/formula-escape.ts";
import { encodeFragments, type Fragment } from "./numbers.ts";
import type { Chunks, Table } from "./view.ts";

function formatCell(cell: string | number | null | undefined): string {
  if (typeof cell !== "string") return String(cell ?? "");
  const text = FORMULA_PATTERN.test(cell) ? `'${cell}` : cell;
  // Semicolons and tabs are quoted as well, since spreadsheets in many locales use them as delimiters.
  return /[",;\t\r\n]|^ | $/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function* generateFragments({ header, rows }: Table): Generator<Fragment> {
  let text = `${header.map(formatCell).join(",")}\n`;
  for (const row of rows) {
    for (let column = 0; column < row.length; column++) {
      const cell = row[column];
      if (column > 0) text += ",";
      if (!ArrayBuffer.isView(cell)) text += formatCell(cell);
      else {
        yield text;
        yield cell;
        text = "";
      }
    }
    yield `${text}\n`;
    text = "";
  }
  yield text;
}

/** RFC 4180, with LF line endings. Each number has the fewest digits that parse back to the same value. */
export function encodeCsv(table: Table): Chunks {
  return encodeFragments(generateFragments(table));
}
