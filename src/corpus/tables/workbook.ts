import Papa from "papaparse";
import { encodeUtf8, listZipEntries } from "#platform";
import { createMemorySource } from "../../storage/byte-sources.ts";
import { InputError } from "../../utils/errors.ts";
import { sum } from "../../utils/lists.ts";
import { decodeForParsing } from "../decoding/encoding.ts";
import { decodeHead, sniffBinaryFormat } from "../decoding/signatures.ts";
import { formatField } from "../fields.ts";
import { getMaxInflatedBytes, InflationBudget } from "../limits.ts";

export function isWorkbook(bytes: Uint8Array): boolean {
  const format = sniffBinaryFormat(decodeHead(bytes));
  if (format === "unsupported") throw new InputError("its format is not supported. Save it as CSV or .xlsx");
  return format === "zip" || format === "docx";
}

/** A number keeps all its digits. A fourth decimal shows that the point in 1.234 does not group digits. */
function formatNumber(text: string): string {
  return /^\d+$/.test(text) ? text : String(Number(text)).replace(/^[1-9]\d{0,2}\.\d{3}$/, "$&0");
}

/** Returns a text table as UTF-8, or the first sheet of an .xlsx file as tab-separated text. */
export async function decodeTableText(bytes: Uint8Array, encoding: string | undefined): Promise<Uint8Array> {
  if (!isWorkbook(bytes)) return decodeForParsing(bytes, encoding);
  const entries = await listZipEntries(createMemorySource("", bytes));
  new InflationBudget(getMaxInflatedBytes(bytes.length)).consumeBytes(sum(entries.map(({ size }) => size)));
  const { readSheet } = await import("read-excel-file/universal");
  const rows = await readSheet(bytes, { trim: false, parseNumber: formatNumber });
  const cells = rows.map((row) => row.map(formatField));
  return encodeUtf8(`${Papa.unparse(cells, { delimiter: "\t", newline: "\n" })}\n`);
}
