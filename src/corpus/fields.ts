import { decodeUtf8 } from "#platform";
import { isPlainObject } from "../utils/objects.ts";
import { normalizeKey, removeExtension } from "./names.ts";
import type { Fields, TextInfo } from "./types.ts";

const FILE_COLUMNS = ["file", "filename", "file_name"];
const ID_COLUMNS = ["name", "id", "doc_id", "text_id"];
const MAX_FIELD_DEPTH = 8;
const MAX_LIST_LENGTH = 20;
/** In a record without the field `author`, the first of these takes its place. */
const NESTED_AUTHOR_PATHS = ["author.name", "meta.author", "metadata.author"];

/** Converts scalar values to strings and null to "". Undefined and nested values are omitted. */
export function toFields(record: object): Fields {
  const entries = Object.entries(record).filter(
    ([, value]) => value === null || ["string", "number", "boolean"].includes(typeof value),
  );
  return Object.fromEntries(entries.map(([key, value]) => [key, String(value ?? "")]));
}

export function getTextFields({ author, work, metadata }: Partial<TextInfo>): Fields {
  return { ...toFields(metadata ?? {}), ...toFields({ author, work }) };
}

/** Returns the keys of all rows, in order of first appearance. */
export function listColumns(rows: readonly (object | undefined)[]): string[] {
  const columns = new Set<string>();
  for (const row of rows) for (const column in row) columns.add(column);
  return [...columns];
}

/** Converts a value from JSON, Arrow, Parquet or a workbook to a label. A missing value, or a long list, is "". */
export function formatField(value: unknown): string {
  if (typeof value === "string") return value;
  if (value instanceof Date) return value.toJSON()?.replace("T00:00:00.000Z", "") ?? "";
  if (value instanceof Uint8Array) return decodeUtf8(value);
  if (Array.isArray(value))
    return value.length > MAX_LIST_LENGTH
      ? ""
      : value
          .filter((item) => typeof item !== "object")
          .map(formatField)
          .join("; ");
  return typeof value === "object" || value === undefined || Number.isNaN(value) ? "" : String(value as number);
}

export function formatFields(record: Record<string, unknown>): Fields {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, formatField(value)]));
}

function* listLeaves(record: object, prefix: string, depth: number): Generator<[path: string, value: unknown]> {
  for (const [key, value] of Object.entries(record)) {
    if (!isPlainObject(value)) yield [prefix + key, value];
    else if (depth < MAX_FIELD_DEPTH) yield* listLeaves(value, `${prefix}${key}.`, depth + 1);
  }
}

/** Replaces each nested object by its fields, under keys such as `user.name`. */
export function flattenRecord(record: Record<string, unknown>): Record<string, unknown> {
  if (!Object.values(record).some(isPlainObject)) return record;
  const fields = Object.fromEntries(listLeaves(record, "", 1));
  const authorPath = NESTED_AUTHOR_PATHS.find((path) => Object.hasOwn(fields, path));
  return authorPath ? { author: fields[authorPath], ...fields } : fields;
}

/** Removes an extension only if it is a text file's, since `v1.10` and `john.doe` are identifiers. */
export function removeTextExtension(name: string): string {
  return name.replace(/(?<=.)\.(txt|md|xml|tei|x?html?|docx?|epub|pdf)(\.gz)?$/i, "");
}

/** Returns the columns with one of `headings`, in the order of `headings`. */
export function findColumns(header: readonly string[], headings: readonly string[]): number[] {
  const keys = header.map(normalizeKey);
  return headings.map(normalizeKey).flatMap((key) => [...keys.keys()].filter((column) => keys[column] === key));
}

/** Returns the values of the first usual column that names every record differently, or else numbers from 1. */
export function findRecordNames(records: readonly Record<string, unknown>[], header = listColumns(records)): string[] {
  for (const column of findColumns(header, [...FILE_COLUMNS, ...ID_COLUMNS])) {
    const heading = header[column];
    const getStem = findColumns([heading], FILE_COLUMNS).length > 0 ? removeExtension : removeTextExtension;
    const names = records.map((record) => getStem(formatField(record[heading])));
    if (new Set(names.filter((name) => name.trim() !== "")).size === records.length) return names;
  }
  return records.map((_, index) => String(index + 1));
}
