import * as v from "valibot";
import { defineFlag, defineOption, type Settings } from "../options/options.ts";
import { acceptList, acceptOneOf, acceptParsedString, acceptString, type OptionType } from "../options/values.ts";
import { toFields } from "./fields.ts";
import { workOptions } from "./work-options.ts";
import { validateNamePattern } from "./name-pattern.ts";
import type { Fields } from "./types.ts";

/** An array in the library, and on the command line a file with a word on each line. */
export const wordListType: OptionType<readonly string[], string[]> = {
  schema: v.array(v.string()) as v.GenericSchema<readonly string[], string[]>,
  description: "a list of words",
  placeholder: "FILE",
  kind: "wordList",
};

type MetadataRow = Record<string, string | number | boolean | null>;

const metadataType: OptionType<readonly MetadataRow[], Fields[]> = {
  schema: v.pipe(
    v.array(v.record(v.string(), v.nullable(v.union([v.string(), v.number(), v.boolean()])))),
    v.transform((rows) => rows.map(toFields)),
  ) as v.GenericSchema<readonly MetadataRow[], Fields[]>,
  description: "rows such as { file, author }",
  placeholder: "FILE",
  kind: "metadata",
};

/** The list of encodings is loaded on demand, so `assertEncodingSupported` checks the name when a corpus is opened. */
const encodingType: OptionType<string> = {
  schema: v.string(),
  description: "the name of an encoding",
  placeholder: "NAME",
  kind: "string",
};

const readOptions = {
  encoding: defineOption(
    encodingType,
    "encoding of the files and zip member names that are not UTF-8 (default: detected)",
  ),
  textColumn: defineOption(acceptString("COLUMN"), "in CSV or JSON Lines with a text per row, the column of the text"),
  elements: defineOption(acceptList(acceptString("NAME")), "in XML and HTML, count only the text in these elements"),
  dropElements: defineOption(acceptList(acceptString("NAME")), "in XML and HTML, also exclude these elements"),
  choice: defineOption(
    acceptOneOf(["edited", "original"]),
    "the reading of a TEI choice element to count: edited or original",
    "edited",
  ),
  lenientXml: defineFlag(
    "read XML that is not well-formed as a browser would, and omit included files that are missing",
  ),
  keepMarkup: defineFlag("count the markup in plain text and Markdown as it is, instead of removing or rejecting it"),
  layer: defineOption(
    acceptOneOf(["form", "lemma", "tag", "xpos"]),
    "in tagged texts, the column to count: form, lemma, tag or xpos",
    "form",
  ),
  pos: defineOption(
    acceptList(acceptString("TAG")),
    "in tagged texts, count only these parts of speech; V* matches all that start with V",
  ),
};

/** The options of every analysis that reads a corpus. */
export const corpusOptions = {
  metadata: defineOption(
    metadataType,
    "a table (CSV or .xlsx) with a row per file, and columns such as author and work",
  ),
  names: defineOption(
    acceptParsedString("PATTERN", validateNamePattern),
    "pattern of the file names, such as {year}_{author}_{title}",
  ),
  label: defineOption(
    acceptString("COLUMN"),
    "source of each text's class: a metadata column, a pattern field, name or folder",
  ),
  ...workOptions,
  ...readOptions,
  textsIn: defineOption(
    acceptOneOf(["rows", "columns"]),
    "in a frequency table, whether the texts are rows or columns",
  ),
  tableValues: defineOption(
    acceptOneOf(["counts", "shares", "percent"]),
    "the unit of a frequency table's values: counts, shares or percent",
  ),
  tableOrder: defineOption(
    acceptOneOf(["stored"]),
    "stored takes a frequency table's features in its own order, without ranking them",
  ),
};

export type ReadSettings = Settings<typeof readOptions>;
export type CorpusSettings = Settings<typeof corpusOptions>;

/** Returns only the settings that reading needs. The others may be large, or impossible to send to a thread. */
export function selectReadSettings(settings: ReadSettings): ReadSettings {
  return Object.fromEntries(Object.entries(settings).filter(([key]) => key in readOptions)) as ReadSettings;
}

/** Whether the settings apply only to tagged texts. */
export function needsTags({ layer, pos }: ReadSettings): boolean {
  return layer !== "form" || pos !== undefined;
}
