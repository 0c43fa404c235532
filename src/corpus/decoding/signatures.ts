// The formats that the first bytes of a file indicate. `detectFormat` weighs them against the file's name.
import { decodeLatin1 } from "#platform";
import type { NamedFormat } from "../names.ts";

/** "result" is a table, word list, figure or stored file that burrows or stylo wrote. */
export type Format = NamedFormat | "gzip" | "result";

/** A pattern is tested only if the head starts with one of `firstCharacters`, so that prose has few of them compiled. */
type Signature = [firstCharacters: string, pattern: RegExp, format: Format];

export const HEAD_BYTES = 2048;
const TAR_MAGIC_OFFSET = 257;
const BYTE_ORDER_MARK = "\xef\xbb\xbf";

const BINARY_SIGNATURES: Signature[] = [
  // oxlint-disable no-control-regex -- signatures are bytes
  ["\x1f", /^\x1f\x8b\x08/, "gzip"],
  ["P", /^PK\x03\x04[^]{26}mimetypeapplication\/epub/, "epub"],
  ["P{\xd0", /^PK\x03\x04[^]{26}mimetypeapplication\/vnd\.oasis|^\{\\rtf|^\xd0\xcf\x11\xe0/, "unsupported"],
  ["P", /^PK\x03\x04[^]{26}(\[Content_Types\]\.xml|_rels\/|word\/|docProps\/)/, "docx"],
  ["P", /^PK(\x03\x04|\x05\x06)/, "zip"],
  ["%", /^%PDF-\d/, "pdf"],
  // oxlint-enable no-control-regex
];

const TEXT_SIGNATURES: Signature[] = [
  // Comments may precede the root element.
  ["<", /^(<\?xml[^>]*>\s*)?(<!--([^-]|-(?!->))*-->\s*)*<(!doctype html|html[\s>])/i, "html"],
  ["<", /^(<!--([^-]|-(?!->))*-->\s*)*<(\?xml|TEI|teiCorpus|FictionBook|!DOCTYPE TEI)[\s>.]/, "xml"],
  ["#", /^######OpenITI#/, "openiti"],
  ["#1", /^(#.*\r?\n)*1(-\d+)?(\t[^\t\n]+){9}\r?\n/, "conllu"],
  ["#", /^# global\.columns =/, "conllu"],
  // stylo's frequency table, whose header row may be longer than the head.
  ['"', /^("(?:[^"\n\\]|\\.)*" ){20}|^("(?:[^"\n\\]|\\.)*" ?)+\r?\n"(?:[^"\n\\]|\\.)*" \d[\d.e+ -]*\r?\n/, "result"],
  // Results of burrows with a name such as results.txt: CSV whose header has the user's names, JSON, SVG and Newick.
  ["_{<", /^_(text|collocation),|^\{\r?\n\s*"\w+":|^<svg[\s>]/, "result"],
  ["(", /^\(+('.*?'|[^\s(),:']+)(:[\d.e+-]+)?,\S(.*\)\S*;\s*|.{1000,})$/, "result"],
  // The word lists of stylo and of burrows.
  [
    "#",
    /^# (This file contains the words that were used|The file contains words that were extracted|The features in rank order)/,
    "result",
  ],
  ["{", /^\{ ?"[^"\n]*" ?:/, "jsonl"],
];
const VERTICAL_PATTERN = /^((<.*>\s*\n)*[^\s]+\t[A-Z$.,:(#"'`][^\s]*\t[^\s]+\s*\n){5}/;
/** The CSV reader decides whether the rows contain texts. */
const CSV_PATTERN = /^\w+(,\w+)+\r?\n.*,\S/;

function matchSignature(signatures: Signature[], head: string): Format | undefined {
  return signatures.find(([firstCharacters, pattern]) => firstCharacters.includes(head[0]) && pattern.test(head))?.[2];
}

/** Returns the first `HEAD_BYTES` of `bytes`, with one character per byte. */
export function decodeHead(bytes: Uint8Array): string {
  return decodeLatin1(bytes, 0, HEAD_BYTES);
}

export function sniffBinaryFormat(head: string): Format | undefined {
  const isTar = head.startsWith("ustar\0", TAR_MAGIC_OFFSET) || head.startsWith("ustar  \0", TAR_MAGIC_OFFSET);
  return matchSignature(BINARY_SIGNATURES, head) ?? (isTar ? "unsupported" : undefined);
}

export function sniffTextFormat(head: string): Format {
  const text = head.slice(head.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.length : 0).trimStart();
  return (
    matchSignature(TEXT_SIGNATURES, text) ??
    (text.includes("\t") && VERTICAL_PATTERN.test(text) ? "vertical" : CSV_PATTERN.test(text) ? "csv" : "text")
  );
}

const BYTE_ORDER_MARKS = {
  "\xff\xfe\0\0": "UTF-32LE",
  "\0\0\xfe\xff": "UTF-32BE",
  "\xff\xfe": "UTF-16LE",
  "\xfe\xff": "UTF-16BE",
};

/** Returns the encoding that a byte order mark states, other than UTF-8. */
export function findByteOrderMark(head: string): string | undefined {
  return Object.entries(BYTE_ORDER_MARKS).find(([mark]) => head.startsWith(mark))?.[1];
}

/** Returns the encoding that an XML or HTML file declares, except a Unicode one, which the bytes show more reliably. */
export function findDeclaredEncoding(head: string): string | undefined {
  return /<(?:\?xml[^>]*encoding|meta[^>]*charset)\s*=\s*["']?(?!utf)([\w-]+)/i.exec(head)?.[1];
}
