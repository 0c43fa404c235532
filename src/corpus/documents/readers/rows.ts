// CSV, JSON Lines, Arrow and Parquet with a text per row. The other columns are the text's fields.
import { type ByteSource, decodeUtf8 } from "#platform";
import { InputError } from "../../../utils/errors.ts";
import { formatList } from "../../../utils/format.ts";
import { isPlainObject } from "../../../utils/objects.ts";
import { detectBinaryTableFormat } from "../../decoding/table-signatures.ts";
import { findRecordNames, flattenRecord, formatField, formatFields, listColumns } from "../../fields.ts";
import type { ReadSettings } from "../../options.ts";
import { isNonBlank } from "../../tables/cells.ts";
import { findHeaderIndex, parseRows, sampleDelimitedText, toRecords } from "../../tables/delimited.ts";
import { SAMPLE_ROW_COUNT } from "../../tables/dialect.ts";
import { openFrame, readFrameRecords, sampleFrame } from "../../tables/frame.ts";
import { findTextColumn, hasTextPerRow, isProse, type TableSample } from "../../tables/sample.ts";
import type { ExtractedText, ReaderContext } from "./types.ts";

type RowRecord = Record<string, unknown>;

/** A JSON number that may be spelled differently once it is parsed: a decimal, or an integer beyond 2⁵³. */
const INEXACT_NUMBER_PATTERN = /":\s*-?(\d+[.eE]|\d{16})/;

function listProseColumns({ header, getCells }: TableSample): string[] {
  return header.filter((_, column) => isProse(getCells(column)));
}

/** Whether a delimited file has any column that `textColumn` could name. */
export function hasProseColumn(utf8: Uint8Array): boolean {
  return listProseColumns(sampleDelimitedText(utf8)).length > 0;
}

function selectTextColumn(records: readonly RowRecord[], header: string[], settings: ReadSettings): string {
  const firstRecords = records.slice(0, SAMPLE_ROW_COUNT);
  const getCells = (column: number): string[] => firstRecords.map((record) => formatField(record[header[column]]));
  const sample = { header, getCells, isNumeric: () => false };
  const column = findTextColumn(sample, settings);
  const proseColumns = listProseColumns(sample);
  const hint = `Set \`textColumn\` to ${formatList(proseColumns.length > 0 ? proseColumns : header, "or", 10)}`;
  if (column === undefined) throw new InputError(`it has no column "${settings.textColumn ?? "text"}". ${hint}`);
  const heading = header[column];
  if (records.some((record) => Array.isArray(record[heading])))
    throw new InputError(`its column "${heading}" contains arrays, but \`textColumn\` needs one string in each row`);
  if (settings.textColumn || proseColumns.includes(heading)) return heading;
  const namePattern = proseColumns.length > 0 ? /^\S*$/ : /^\S+_\S+$/;
  if (!getCells(column).every((cell) => namePattern.test(cell))) return heading;
  throw new InputError(`its column "${heading}" seems to contain names, not texts. ${hint}`);
}

function extractTexts(records: readonly RowRecord[], settings: ReadSettings): ExtractedText[] {
  if (records.length === 0) return [{ text: "" }];
  const header = listColumns(records);
  const textColumn = selectTextColumn(records, header, settings);
  const names = findRecordNames(records, header);
  return records.map(({ [textColumn]: text, ...fields }, index) => ({
    text: formatField(text),
    fields: formatFields(fields),
    name: names[index],
  }));
}

export function readCsv(source: ByteSource, { settings, isEntireCorpus }: ReaderContext): ExtractedText[] | undefined {
  const utf8 = source.read();
  if (!isEntireCorpus && !hasTextPerRow(sampleDelimitedText(utf8), settings, false)) return undefined;
  const rows = parseRows(utf8);
  return extractTexts(rows.length > 0 ? toRecords(rows.slice(findHeaderIndex(rows))) : [], settings);
}

function keepNumberSpelling(_key: string, value: unknown, context?: { source?: string }): unknown {
  return typeof value === "number" ? context!.source : value;
}

function parseJsonLine(line: string, lineNumber: number): RowRecord {
  try {
    const value: unknown = JSON.parse(line, INEXACT_NUMBER_PATTERN.test(line) ? keepNumberSpelling : undefined);
    if (isPlainObject(value)) return flattenRecord(value);
  } catch {
    // The error below replaces the parser's, which quotes the line.
  }
  throw new InputError(`line ${lineNumber} is not a JSON object. JSON Lines has one on each line`);
}

export function readJsonLines(source: ByteSource, { settings }: ReaderContext): ExtractedText[] {
  const lines = decodeUtf8(source.read()).split(/\r\n|[\r\n]/);
  const records = lines.flatMap((line, index) => (isNonBlank(line) ? [parseJsonLine(line, index + 1)] : []));
  return extractTexts(records, settings);
}

/** Reads Arrow and Parquet. */
export async function readFrame(
  source: ByteSource,
  { settings, isEntireCorpus }: ReaderContext,
): Promise<ExtractedText[] | undefined> {
  const bytes = source.read();
  const frame = await openFrame(bytes, detectBinaryTableFormat(bytes) === "arrow" ? "arrow" : "parquet");
  if (!isEntireCorpus && !hasTextPerRow(await sampleFrame(frame), settings, false)) return undefined;
  // An unnamed pandas index names the rows, unless a column does.
  return extractTexts(await readFrameRecords(frame, "text_id"), settings);
}
