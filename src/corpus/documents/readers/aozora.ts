// The plain-text format of Aozora Bunko (www.aozora.gr.jp/annotation/): a title block, a legend, the text and a colophon.
import { type ByteSource, decodeUtf8 } from "#platform";
import type { ExtractedText } from "./types.ts";

/** The title block, and the legend of symbols between two rules. */
const LEGEND_PATTERN = /^(?:.*\n){0,12}?-{10,}\n(?:.*\n){1,60}?-{10,}\n/;
/** Without a legend, the title block ends at the first blank line. */
const TITLE_PATTERN = /^(?:.{1,60}\n){1,6}\n/;
const COLOPHON_PATTERN = /^(?:(?:翻訳の)?底本(?:・初出)?[：:]|［＃本文終わり］|青空文庫作成ファイル：)/m;
/** A note, which may quote another. After ※, it describes a character that Shift JIS lacks. */
const NOTE_PATTERN = /(※?)［＃(?:[^［］\n]|［[^［］\n]*］)*］/g;
const RUBY_PATTERN = /《[^《》\n]*》|｜/g;
/** The customary stand-in for a character that cannot be printed. */
const GETA_MARK = "〓";

function replaceNote(note: string, referenceMark: string): string {
  if (!referenceMark) return "";
  const hexDigits = /U\+([\dA-F]{4,5})/i.exec(note)?.[1];
  return hexDigits ? String.fromCodePoint(parseInt(hexDigits, 16)) : GETA_MARK;
}

export function readAozora(source: ByteSource): ExtractedText[] {
  const content = decodeUtf8(source.read()).replace(/\r\n?/g, "\n");
  const colophonIndex = content.search(COLOPHON_PATTERN);
  const body = colophonIndex < 0 ? content : content.slice(0, colophonIndex);
  // A file that has neither a legend nor a colophon may be an excerpt, and have no title.
  const title = colophonIndex < 0 ? "" : (TITLE_PATTERN.exec(body.trimEnd())?.[0] ?? "");
  const header = LEGEND_PATTERN.exec(body)?.[0] ?? title;
  return [{ text: body.slice(header.length).replace(NOTE_PATTERN, replaceNote).replace(RUBY_PATTERN, "") }];
}
