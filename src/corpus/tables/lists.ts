// The word lists and spelling rules that options name.
import { decodeUtf8, encodeUtf8 } from "#platform";
import { InputError } from "../../utils/errors.ts";
import { decodeForParsing } from "../decoding/encoding.ts";
import { unescapeFormula } from "../formula-escape.ts";
import { normalizeKey } from "../names.ts";
import { isNonBlank, isNumeric } from "./cells.ts";
import { parseRows, type Row } from "./delimited.ts";
import { decodeTableText, isWorkbook } from "./workbook.ts";

const WORD_HEADING_PATTERN = /^(words?|features?|tokens?|terms?|stop_?words?)$/;
const RULE_HEADER_PATTERN =
  /^(from|old|original|pattern|variant|source|find),(to|new|normali[sz]ed|replace(ment)?|standard|target),*$/;
const ARROW_PATTERN = /[-=]>|→/;
/** A list with a longer line than this is of words that are separated by spaces, and not of phrases. */
const MAX_PHRASE_LENGTH = 5;

/** stylo writes a character n-gram with spaces between its characters. */
const isCharacter = (field: string): boolean => field.length === 1;

/** Returns the cells of the column with a heading such as "word", or else all cells that are not numbers. */
function extractWordCells(rows: Row[]): string[] {
  const isWordHeading = (cell: string): boolean => WORD_HEADING_PATTERN.test(normalizeKey(cell));
  const headerIndex = rows.slice(0, 10).findIndex(({ cells }) => cells.some(isWordHeading) && !cells.some(isNumeric));
  if (headerIndex < 0 || headerIndex === rows.length - 1)
    return rows.flatMap(({ cells }) => cells.filter((cell) => !isNumeric(cell)));
  const column = rows[headerIndex].cells.findIndex(isWordHeading);
  return rows.slice(headerIndex + 1).map(({ cells }) => cells[column] ?? "");
}

/** Returns the text of a list without its comments, which start with `#`, or with `|` as in Snowball's lists. */
async function readListText(bytes: Uint8Array, encoding: string | undefined): Promise<string> {
  const text = decodeUtf8(await decodeForParsing(bytes, encoding)).replace(/\r\n?/g, "\n");
  return text.replace(/^#.*|(?<=^|[ \t])(?:\|.*|#[ \t].*)/gm, "");
}

/** Returns the strings of a list in the syntax of JSON, Python or R, or undefined for any other text. */
function parseListLiteral(text: string): string[] | undefined {
  if (!/^\s*(?:[\w.]+\s*(?:=|<-)\s*)?(?:[[({]|c\()\s*["']/.test(text)) return undefined;
  const unescapeText = (body: string): string =>
    body.replace(
      /\\(?:u([\da-f]{4})|(.))/gi,
      (_, hex?: string, character?: string) => character ?? String.fromCharCode(parseInt(hex!, 16)),
    );
  // A string before a colon is a key, and not a word.
  return Array.from(text.matchAll(/(["'])((?:\\.|(?!\1)[^\\\n])*)\1(\s*:\s*\[)?/g)).flatMap(([, , body, key]) =>
    key ? [] : unescapeText(body),
  );
}

/** A line is one entry, unless the lines are a frequency list, or are too long or too few to be a list of phrases. */
function splitListLines(text: string): string[] {
  const lines = text
    .split("\n")
    .filter(isNonBlank)
    .map((line) => line.trim().split(/\s+/));
  const hasNumber = (fields: string[]): boolean => fields.length > 1 && fields.some(isNumeric);
  if (2 * lines.filter(hasNumber).length > lines.length)
    return lines.filter(hasNumber).map((fields) => fields.filter((field) => !isNumeric(field)).join(" "));
  const isRunningList =
    lines.length === 1
      ? lines[0].length > 2
      : lines.some((fields) => fields.length > MAX_PHRASE_LENGTH && !fields.every(isCharacter));
  return isRunningList ? lines.flat() : text.split("\n");
}

async function readWordCells(bytes: Uint8Array, encoding: string | undefined): Promise<string[]> {
  if (isWorkbook(bytes)) return extractWordCells(parseRows(await decodeTableText(bytes, encoding)));
  const text = await readListText(bytes, encoding);
  // With one word per line, a quotation mark or a comma may itself be the word.
  const isDelimited = /[^\s,;][,;\t]|[,;\t][^\s,;]|^".+"\s*$/m.test(text);
  return parseListLiteral(text) ?? (isDelimited ? extractWordCells(parseRows(encodeUtf8(text))) : splitListLines(text));
}

/** docs/features.md lists the accepted layouts. */
export async function parseWordList(bytes: Uint8Array, encoding?: string): Promise<string[]> {
  const words = (await readWordCells(bytes, encoding)).map((cell) => unescapeFormula(cell.trim())).filter(isNonBlank);
  if (words.length === 0) throw new InputError("it lists no words. Put one on each line");
  return words;
}

/** Returns the cells of each line: those of a table, or those around an arrow, or the first word and the rest. */
async function readRuleRows(bytes: Uint8Array, encoding: string | undefined): Promise<string[][]> {
  if (isWorkbook(bytes)) return parseRows(await decodeTableText(bytes, encoding)).map(({ cells }) => cells);
  const text = await readListText(bytes, encoding);
  if (!ARROW_PATTERN.test(text) && /\S[,;\t] *\S/.test(text))
    return parseRows(encodeUtf8(text)).map(({ cells }) => cells);
  const lines = text.split("\n").filter(isNonBlank);
  return lines.map((line) =>
    ARROW_PATTERN.test(line) ? line.split(ARROW_PATTERN) : /^\s*(\S+)(.*)/s.exec(line)!.slice(1),
  );
}

/** Accepts a pattern and its replacement on each line, after an optional header such as "from,to". */
export async function parseReplacements(bytes: Uint8Array, encoding?: string): Promise<string[][]> {
  const rows = (await readRuleRows(bytes, encoding)).map((cells) => cells.map((cell) => unescapeFormula(cell.trim())));
  const hasHeader = RULE_HEADER_PATTERN.test(rows[0]?.join().toLowerCase() ?? "");
  const rules = rows.slice(Number(hasHeader)).map(([pattern, replacement = "", ...extraCells]) => {
    if (extraCells.some(isNonBlank)) throw new InputError(`the rule for "${pattern}" has more than two columns`);
    return [pattern, replacement];
  });
  if (rules.length === 0) throw new InputError('it has no rules. Put one on each line, such as "vnto unto"');
  return rules;
}
