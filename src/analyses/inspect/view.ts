import { alignColumns, escapeControlCharacters } from "../../formats/terminal.ts";
import type { View } from "../../formats/view.ts";
import { formatFlag } from "../../options/flags.ts";
import { formatCount, formatInteger } from "../../utils/format.ts";
import type { InspectResult } from "./types.ts";

const HEADER = ["text", "author", "work", "file", "format", "encoding", "words", "warnings"];
const MAX_SHOWN_TEXTS = 200;
const MAX_SHOWN_WARNINGS = 40;

function buildRows({ texts, empty, warnings }: InspectResult): (string | number | null)[][] {
  const kindsByName = new Map<string, Set<string>>();
  for (const { kind, texts: names } of warnings)
    for (const name of names) kindsByName.getOrInsert(name, new Set()).add(kind);
  return [...texts, ...empty].map(({ name, author, work, file, format, encoding, words }) => {
    return [name, author, work, file, format, encoding, words, [...(kindsByName.get(name) ?? [])].join(" ")];
  });
}

function formatOmissionNote(omittedCount: number, noun: string, completeFormat: string): string {
  if (omittedCount <= 0) return "";
  return `… and ${formatCount(omittedCount, `more ${noun}`)}. ${formatFlag("format")} ${completeFormat} has them all.\n`;
}

export default {
  toTable: (result) => ({ header: HEADER, rows: buildRows(result) }),
  async toSummary({ texts, warnings }) {
    const rows = texts
      .slice(0, MAX_SHOWN_TEXTS)
      .map(({ file, author, format, encoding, words }) => [
        file,
        author,
        format,
        encoding,
        words === null ? null : formatInteger(words),
      ]);
    const warningLines = warnings
      .slice(0, MAX_SHOWN_WARNINGS)
      .map(({ message }) => `  ${escapeControlCharacters(message)}\n`);
    return [
      await alignColumns(["file", "author", "format", "encoding", "words"], rows),
      formatOmissionNote(texts.length - MAX_SHOWN_TEXTS, "text", "csv"),
      warnings.length > 0 ? `\n${formatCount(warnings.length, "warning")}:\n` : "\nNo warnings.\n",
      ...warningLines,
      formatOmissionNote(warnings.length - MAX_SHOWN_WARNINGS, "warning", "json"),
    ].join("");
  },
} satisfies View<InspectResult>;
