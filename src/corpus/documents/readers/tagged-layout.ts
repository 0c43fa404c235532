// The columns and the documents of a tagged file, from its declarations, comments and structural tags.
import { decodeUtf8, encodeUtf8, findBytes } from "#platform";
import { TaggedColumn } from "../../../engine/generated/kernels.ts";
import { InputError } from "../../../utils/errors.ts";
import type { Fields } from "../../types.ts";

export type TaggedFormat = "conllu" | "vertical";

export interface ColumnLayout {
  columnCount: number;
  /** By `TaggedColumn`: its index in a line, or `columnCount` if the file lacks it. */
  indices: number[];
}

/** A document ends where the next one starts. */
export interface DocumentStart {
  offset: number;
  fields: Fields;
}

const LINE_FEED = 0x0a;
const CARRIAGE_RETURN = 0x0d;
const SPACE = 0x20;
const HEAD_BYTES = 2 ** 14;
/** A document's attributes or comments are read from at most this many bytes. */
const MAX_HEADER_BYTES = 2 ** 14;
const MAX_COLUMN_COUNT = 1000;
const CONLLU_COLUMNS = "id form lemma upos xpos feats head deprel deps misc".split(" ");
/** In order of preference. */
const COLUMN_NAMES: Record<TaggedColumn, string[]> = {
  [TaggedColumn.Form]: ["form", "word"],
  [TaggedColumn.Lemma]: ["lemma"],
  [TaggedColumn.Tag]: ["upos", "upostag", "pos", "tag"],
  [TaggedColumn.Xpos]: ["xpos", "xpostag", "pos", "tag"],
  [TaggedColumn.Id]: ["id"],
  [TaggedColumn.Misc]: ["misc"],
};
/** The declarations of CoNLL-U Plus and of Korp. */
const DECLARATION_PATTERN = /^(?:#\s*global\.columns\s*=|<!--\s*#vrt positional-attributes:)(.*?)(?:-->)?$/m;
const DOCUMENT_MARKERS = { conllu: ["newdoc"], vertical: ["<text", "<doc"] };
const NUMBER_SIGN = 0x23;
const COMMENT_FIELD_PATTERN = /^#\s*(?:newdoc\s+(\S+?)|meta::(\S+?)|(author|title|genre|date|year))\s*=(.*)/gm;
const ATTRIBUTE_PATTERN = /\s([^\s=]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))/g;

/** TreeTagger writes the tag before the lemma, and many corpora after it. Lemmas often equal their forms. */
function inferVerticalColumns(head: string): string[] {
  const rows = head.split(/[\r\n]+/).map((line) => line.toLowerCase().split("\t"));
  const countForms = (column: number): number =>
    rows.filter((cells) => cells.length > 2 && cells[column] === cells[0] && /^[^ -@]{2}/.test(cells[0])).length;
  return countForms(1) > countForms(2) ? ["word", "lemma", "tag"] : ["word", "tag", "lemma"];
}

export function detectColumns(format: TaggedFormat, utf8: Uint8Array): ColumnLayout {
  const head = decodeUtf8(utf8, 0, HEAD_BYTES);
  const declaredNames = DECLARATION_PATTERN.exec(head)?.[1]
    .toLowerCase()
    .match(/[^\s/]+/g);
  const names: string[] = declaredNames ?? (format === "conllu" ? CONLLU_COLUMNS : inferVerticalColumns(head));
  const indices = Object.values(COLUMN_NAMES).map(
    (aliases) => aliases.map((alias) => names.indexOf(alias)).find((index) => index >= 0) ?? names.length,
  );
  // Whatever its name, the first attribute of a vertical file is the word.
  if (format === "vertical" && indices[TaggedColumn.Form] === names.length) indices[TaggedColumn.Form] = 0;
  if (indices[TaggedColumn.Form] === names.length || names.length > MAX_COLUMN_COUNT)
    throw new InputError(`its declaration must name the column FORM, and at most ${MAX_COLUMN_COUNT} columns`);
  return { columnCount: names.length, indices };
}

/** Returns the offsets of the lines that start with `marker` as a whole word, after any indentation and, with `isComment`, a `#`. */
function findMarkedLines(utf8: Uint8Array, marker: string, isComment: boolean): number[] {
  const pattern = encodeUtf8(marker);
  const offsets: number[] = [];
  for (let index = findBytes(utf8, pattern); index >= 0; index = findBytes(utf8, pattern, index + 1)) {
    let offset = index;
    if (isComment && utf8[(offset -= utf8[offset - 1] === SPACE ? 2 : 1)] !== NUMBER_SIGN) continue;
    while (utf8[offset - 1] === SPACE) offset--;
    const isLineStart = offset === 0 || utf8[offset - 1] === LINE_FEED || utf8[offset - 1] === CARRIAGE_RETURN;
    if (isLineStart && /[ >\r\n]/.test(String.fromCharCode(utf8[index + pattern.length]))) offsets.push(offset);
  }
  return offsets;
}

/** Decodes the first line of `document`, and the comments that follow it. */
function decodeHeader(document: Uint8Array): string {
  const bytes = document.subarray(0, MAX_HEADER_BYTES);
  let end = findBytes(bytes, LINE_FEED);
  while (end >= 0 && bytes[end + 1] === NUMBER_SIGN) end = findBytes(bytes, LINE_FEED, end + 1);
  return decodeUtf8(bytes, 0, end < 0 ? bytes.length : end);
}

function parseFields(format: TaggedFormat, header: string): Fields {
  // Lines that end in a carriage return alone are not yet split.
  const matches =
    format === "conllu"
      ? header.split(/\r(?![#\r\n])/, 1)[0].matchAll(COMMENT_FIELD_PATTERN)
      : header.split(/[\r\n]/, 1)[0].matchAll(ATTRIBUTE_PATTERN);
  const entries = matches.map(([, ...groups]) => groups.filter((group) => group !== undefined));
  return Object.fromEntries(entries.map(([key, value]) => [key, value.trim()]).filter(([, value]) => value !== ""));
}

/** If a vertical file has both `<text>` and `<doc>`, the outer one marks the documents, unless it occurs only once. */
export function findDocuments(format: TaggedFormat, utf8: Uint8Array): DocumentStart[] {
  const candidates = DOCUMENT_MARKERS[format]
    .map((marker) => findMarkedLines(utf8, marker, format === "conllu"))
    .filter(({ length }) => length > 0)
    .sort((a, b) => a[0] - b[0]);
  const offsets = candidates.find(({ length }) => length > 1) ?? candidates[0] ?? [];
  return offsets.map((offset, index) => ({
    offset,
    fields: parseFields(format, decodeHeader(utf8.subarray(offset, offsets[index + 1]))),
  }));
}
