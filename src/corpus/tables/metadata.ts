// The table that `metadata` names on the command line.
import { InputError } from "../../utils/errors.ts";
import { detectBinaryTableFormat } from "../decoding/table-signatures.ts";
import { formatFields } from "../fields.ts";
import { FILE_COLUMN_PATTERNS } from "../labels/metadata.ts";
import { normalizeKey } from "../names.ts";
import type { Fields } from "../types.ts";
import { isNonBlank } from "./cells.ts";
import { findHeaderIndex, parseRows, toRecords } from "./delimited.ts";
import { openFrame, readFrameRecords } from "./frame.ts";
import { decodeTableText } from "./workbook.ts";

/** The key of the row names of R and pandas, which have no heading. */
const ROW_NAME_KEY = "_row";

export async function parseMetadata(bytes: Uint8Array, encoding?: string): Promise<Fields[]> {
  const format = detectBinaryTableFormat(bytes);
  if (format === "arrow" || format === "parquet")
    return (await readFrameRecords(await openFrame(bytes, format), ROW_NAME_KEY)).map(formatFields);
  const rows = parseRows(await decodeTableText(bytes, encoding));
  const headerIndex = rows.findIndex(({ cells }) => {
    const keys = cells.filter(isNonBlank).map(normalizeKey);
    return keys.length > 1 && keys.some((key) => FILE_COLUMN_PATTERNS[0].test(key) || key === "author");
  });
  const table = rows.slice(headerIndex < 0 ? findHeaderIndex(rows) : headerIndex);
  if (table.length < 2 || table[0].cells.length < 2)
    throw new InputError('metadata needs a header such as "file,author", and a row for each file');
  if (!isNonBlank(table[0].cells[0])) table[0].cells[0] = ROW_NAME_KEY;
  return toRecords(table);
}
