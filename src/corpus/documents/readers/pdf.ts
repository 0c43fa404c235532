// The text layer of a PDF, without page numbers, running heads and hyphens at line breaks.
import { extractText, getDocumentProxy } from "unpdf";
import type { ByteSource } from "#platform";
import { InputError } from "../../../utils/errors.ts";
import { rejoinHyphenatedWords } from "./hyphens.ts";
import { hasCorruptStream } from "./pdf-streams.ts";
import type { ExtractedText } from "./types.ts";

const PAGE_NUMBER_PATTERN = /^[\s\-–—[\]]*\d+[\s\-–—[\]]*$/;
/** A running head is on at least this fraction of the pages: left and right pages may differ, and chapter openings have none. */
const MIN_RUNNING_HEAD_FRACTION = 1 / 3;
const MIN_RUNNING_HEAD_COUNT = 3;

function removeHeadersAndFooters(pages: string[][]): string[][] {
  const getKey = (line: string): string => line.replace(/\d+/g, "").trim();
  const bodyKeys = new Set(pages.flatMap((lines) => lines.slice(2, -2).map(getKey)));
  const marginCounts = new Map<string, number>();
  for (const lines of pages.filter(({ length }) => length > 2)) {
    for (const key of new Set([lines[0], lines.at(-1)!].map(getKey)))
      marginCounts.set(key, (marginCounts.get(key) ?? 0) + 1);
  }
  const minCount = Math.max(MIN_RUNNING_HEAD_COUNT, MIN_RUNNING_HEAD_FRACTION * pages.length);
  const isHeaderOrFooter = (line: string): boolean =>
    PAGE_NUMBER_PATTERN.test(line) ||
    ((marginCounts.get(getKey(line)) ?? 0) >= minCount && !bodyKeys.has(getKey(line)));
  return pages.map((lines) =>
    lines.filter((line, index) => (index > 0 && index < lines.length - 1) || !isHeaderOrFooter(line)),
  );
}

async function extractPageTexts(bytes: Uint8Array): Promise<string[]> {
  let isCharacterMapMissing = false;
  /** PDF.js requests the resources that it does not include from this. Without a character map, it omits the font's text. */
  class BinaryDataFactory {
    fetch({ kind }: { kind: string }): Promise<never> {
      isCharacterMapMissing ||= kind === "cMapUrl";
      return Promise.reject(new Error(`There is no ${kind}.`));
    }
  }
  // PDF.js detaches the buffer that it receives, so it gets a copy.
  const pdf = await getDocumentProxy(new Uint8Array(bytes), {
    verbosity: 0,
    stopAtErrors: true,
    BinaryDataFactory,
  }).catch((error: Error) => {
    if (error.name !== "PasswordException") throw error;
    throw new InputError("it is protected by a password. Save it without one");
  });
  await using _ = { [Symbol.asyncDispose]: () => pdf.loadingTask.destroy() };
  if (hasCorruptStream(bytes) && (await pdf.getPermissions()) === null)
    throw new InputError("its compressed data are corrupt. Download or save it again", { code: "CORRUPT_FILE" });
  const { text } = await extractText(pdf);
  if (isCharacterMapMissing)
    throw new InputError("it has a Chinese, Japanese or Korean font with no map to Unicode. Save it as plain text");
  return text;
}

export async function readPdf(source: ByteSource): Promise<ExtractedText[]> {
  const pageTexts = await extractPageTexts(source.read());
  const pages = pageTexts.map((pageText) => pageText.split("\n").filter((line) => line.trim() !== ""));
  if (pages.every(({ length }) => length === 0)) throw new InputError("it has no text layer. Run OCR on it first");
  return [{ text: rejoinHyphenatedWords(removeHeadersAndFooters(pages).flat().join("\n")) }];
}
