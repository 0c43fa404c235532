// OpenITI mARkdown. Its texts are in Arabic script, and all its tags are in ASCII.
import { type ByteSource, decodeUtf8 } from "#platform";
import type { ExtractedText } from "./types.ts";

const HEADER_END = "#META#Header#End#";
/** Metadata, an image, or a section that is not the author's, up to the next heading. */
const PARATEXT_PATTERN =
  /^#META#.*|!\[[^\][\n]*\]\([^()\n]*\)|^### \|(?:EDITOR|PARATEXT|APPENDIX)\|.*(?:[\r\n]+(?![\r\n]|### ).*)*/gm;
/** A run of ASCII without the punctuation of prose. */
const ASCII_RUN_PATTERN = /[\w#@$%~|+=-]+/g;
/** What distinguishes a tag from a number or a word in Latin script: `PageV01P002`, `ms12`, `@QB@`, `%~%`, `CHECK`. */
const TAG_PATTERN = /[#@$%~|_]|[a-zA-Z]\d|[A-Z]{2}|^(?:Page|Folio|Milestone)/;

export function readOpenIti(source: ByteSource): ExtractedText[] {
  const content = decodeUtf8(source.read());
  const body = content.slice(Math.max(0, content.indexOf(HEADER_END))).replace(PARATEXT_PATTERN, "");
  return [{ text: body.replace(ASCII_RUN_PATTERN, (run) => (TAG_PATTERN.test(run) ? " " : run)) }];
}
