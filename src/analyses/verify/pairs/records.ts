// Reads the small files that describe verification problems: pairs of texts, and the truth.
import { decodeUtf8, encodeUtf8, readFile } from "#platform";
import { decodeForParsing } from "../../../corpus/decoding/encoding.ts";
import { normalizeKey } from "../../../corpus/names.ts";
import { withFileErrors } from "../../../corpus/read-errors.ts";
import { parseRows, toRecords } from "../../../corpus/tables/delimited.ts";
import { InputError } from "../../../utils/errors.ts";
import { isPlainObject } from "../../../utils/objects.ts";

/** A row of a CSV file, or an object of a JSON Lines file. Its keys are normalized. */
export type PairRecord = Map<string, unknown>;

/** A file that is read from `path`, unless it has `content`. */
export interface RecordFile {
  path: string;
  content?: Uint8Array | string | undefined;
}

const NAME_KEYS = ["id", "problem", "name", "pair_id"];
const ANSWER_KEYS = ["same", "answer", "truth", "label", "value"];
const SAME_PATTERN = /^(y|yes|true|1(\.0+)?|same)$/i;
const DIFFERENT_PATTERN = /^(n|no|false|0(\.0+)?|different)$/i;
/** A line of PAN's truth.txt, or of a CSV file without a header. */
const ANSWER_LINE_PATTERN = /^\s*(\S.*?)[\s,;]+(\S+)\s*$/;

export function findValue(record: PairRecord, keys: string[]): unknown {
  return keys.map((key) => record.get(key)).find((value) => (value ?? "") !== "");
}

const formatValue = (value: unknown): string => (typeof value === "string" ? value.trim() : JSON.stringify(value));

export function findName(record: PairRecord): string | undefined {
  const value = findValue(record, NAME_KEYS);
  return value === undefined ? undefined : formatValue(value);
}

const isAnswer = (text: string): boolean => SAME_PATTERN.test(text) || DIFFERENT_PATTERN.test(text);

/** Returns whether the record says that the authors are the same, or undefined if it does not say. */
export function findAnswer(record: PairRecord, name: string): boolean | undefined {
  const value = findValue(record, ANSWER_KEYS);
  if (value === undefined) return undefined;
  const text = formatValue(value);
  if (isAnswer(text)) return SAME_PATTERN.test(text);
  throw new InputError(`the answer for ${name} is "${text.slice(0, 40)}". Use Y or N, true or false, or 1 or 0`);
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function parseObjects(utf8: Uint8Array): unknown[] {
  const text = decodeUtf8(utf8);
  const lines = text.split(/\r\n|[\r\n]/);
  const filledLines = lines.filter((line) => line.trim() !== "");
  if (/^\s*[[{]/.test(text)) {
    const document = parseJson(text) as { problems?: unknown } | undefined;
    if (document) return [document.problems ?? document].flat();
    return filledLines.map((line) => {
      const value = parseJson(line);
      if (isPlainObject(value)) return value;
      throw new InputError(`line ${lines.indexOf(line) + 1} is not a JSON object. JSON Lines has one on each line`);
    });
  }
  if (filledLines.length > 0 && !isAnswer(ANSWER_LINE_PATTERN.exec(filledLines[0])?.[2].replace(/^same$/i, "") ?? ""))
    return toRecords(parseRows(utf8));
  return filledLines.map((line) => {
    const [, name, answer] = ANSWER_LINE_PATTERN.exec(line) ?? [];
    return { name, answer };
  });
}

/** Reads JSON Lines, JSON, CSV, or lines of a name and an answer. An error of `convertRecord` also names the file. */
export function readRecords<T>(
  { path, content }: RecordFile,
  encoding: string | undefined,
  convertRecord: (record: PairRecord, index: number) => T,
): Promise<T[]> {
  return withFileErrors(path, async () => {
    const bytes = typeof content === "string" ? encodeUtf8(content) : (content ?? readFile(path));
    return parseObjects(await decodeForParsing(bytes, encoding)).map((object, index) => {
      const entries = Object.entries(isPlainObject(object) ? object : {});
      return convertRecord(new Map(entries.map(([key, value]) => [normalizeKey(key), value])), index);
    });
  });
}

/** Returns whether the authors are the same, by the name of the problem. */
export async function readTruth(file: RecordFile, encoding: string | undefined): Promise<Map<string, boolean>> {
  const entries = await readRecords(file, encoding, (record, index): [string, boolean] => {
    const name = findName(record);
    const answer = name === undefined ? undefined : findAnswer(record, name);
    if (answer === undefined)
      throw new InputError(
        `entry ${index + 1} needs a name and an answer, such as "EE001 Y", or the columns id and same`,
      );
    return [name!, answer];
  });
  return new Map(entries);
}
