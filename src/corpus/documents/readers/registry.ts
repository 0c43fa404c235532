import { InputError } from "../../../utils/errors.ts";
import type { NamedFormat } from "../../names.ts";
import type { Reader } from "./types.ts";

function throwUnsupportedFormat(): never {
  throw new InputError(
    "its format is not supported. Save a text as plain text, DOCX, EPUB or PDF, a table as CSV, and an archive as zip",
  );
}

/**
 * The reader of each format, imported on first use. A new format needs a line here, its extensions in names.ts, and any
 * signature in decoding/signatures.ts. A binary format is also listed in decoding/format.ts.
 */
export const READERS: Record<Exclude<NamedFormat, "text" | "zip">, () => Promise<Reader>> = {
  xml: async () => (await import("./xml.ts")).readXml,
  html: async () => (await import("./html.ts")).readHtml,
  markdown: async () => (await import("./markdown.ts")).readMarkdown,
  aozora: async () => (await import("./aozora.ts")).readAozora,
  openiti: async () => (await import("./openiti.ts")).readOpenIti,
  docx: async () => (await import("./docx.ts")).readDocx,
  epub: async () => (await import("./epub.ts")).readEpub,
  pdf: async () => (await import("./pdf.ts")).readPdf,
  csv: async () => (await import("./rows.ts")).readCsv,
  jsonl: async () => (await import("./rows.ts")).readJsonLines,
  arrow: async () => (await import("./rows.ts")).readFrame,
  parquet: async () => (await import("./rows.ts")).readFrame,
  conllu: async () => (await import("./tagged.ts")).readConllu,
  vertical: async () => (await import("./tagged.ts")).readVertical,
  unsupported: async () => throwUnsupportedFormat,
};
