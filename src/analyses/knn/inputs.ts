// Validates and encodes the inputs of `knn`.
import { decodeUtf8, encodeUtf8 } from "#platform";
import { encodeMatrix } from "../../classifiers/knn/classify.ts";
import { type EncodedRows, MAX_FEATURE_VALUE } from "../../classifiers/knn/examples.ts";
import { convertToUtf8 } from "../../corpus/decoding/encoding.ts";
import { withFileErrors } from "../../corpus/read-errors.ts";
import { FieldSeparator } from "../../engine/generated/kernels.ts";
import type { Job } from "../../engine/job.ts";
import { defineOption, type Settings } from "../../options/options.ts";
import { acceptInteger, acceptParsedString } from "../../options/values.ts";
import { InputError, UsageError } from "../../utils/errors.ts";
import { formatCount, formatInteger, formatList } from "../../utils/format.ts";
import { sum } from "../../utils/lists.ts";
import { createSharedArray, isArrayOfType } from "../../utils/typed-arrays.ts";
import readTask, { type ExampleFile, type SourceText } from "./read.task.ts";
import type { KnnFile, KnnInput, KnnRows } from "./types.ts";

interface EncodedInputs {
  encodedRows: EncodedRows;
  trainingLabels: string[];
  /** The labels of the rows to classify. In leave-one-out, those are the training rows. */
  testLabels: (string | null)[];
  /** Only for files. */
  sourceText?: SourceText;
}

const SET_NAMES = ["the training set", "the test set"];
const BYTES_PER_MS = 300_000;
/** The high 32 bits of a quiet NaN. The low 32 bits hold a symbol's id. */
const NAN_HIGH_BITS = 0x7ff80000;

const SEPARATOR_BY_FORMAT = new Map([
  ["c4.5", FieldSeparator.Comma],
  ["arff", FieldSeparator.Comma],
  ["columns", FieldSeparator.Whitespace],
  ["tabbed", FieldSeparator.Tab],
]);
const ARFF_HEAD_BYTES = 2 ** 16;

function normalizeFormatName(text: string): string {
  if (SEPARATOR_BY_FORMAT.has(text.toLowerCase())) return text.toLowerCase();
  throw new UsageError(`expects C4.5, ARFF, Columns or Tabbed, but got "${text}".`);
}

export const exampleFileOptions = {
  inputFormat: defineOption(
    acceptParsedString("NAME", normalizeFormatName),
    "the format of files: C4.5, ARFF, Columns or Tabbed; by default it is detected",
  ),
  labelField: defineOption(acceptInteger(1), "the field of a file's rows that has the label; by default the last"),
};

type FileSettings = Partial<Settings<typeof exampleFileOptions>>;

/** Whether the first line that is not a comment declares a relation. */
function isArff(bytes: Uint8Array): boolean {
  const firstLine = /^[ \t]*[^\s%].*/m.exec(decodeUtf8(bytes, 0, ARFF_HEAD_BYTES))?.[0];
  return /^\s*@relation\s/i.test(firstLine ?? "");
}

/** Blanks the declarations and comments, so that the rows keep their line numbers. */
function extractArffRows({ name, bytes }: ExampleFile): ExampleFile {
  const text = decodeUtf8(bytes).replace(/^[ \t]*(%|@(relation|attribute|data)\b).*/gim, "");
  if (/^[ \t]*\{/m.test(text))
    throw new InputError(`${name} is sparse ARFF, which is not supported. Save it with all values.`);
  return { name, bytes: encodeUtf8(text) };
}

function isFileInput(input: KnnInput | null | undefined): input is KnnFile {
  const content = (input as KnnFile | null | undefined)?.content;
  return typeof content === "string" || isArrayOfType(content, Uint8Array);
}

function isRowsInput(input: KnnInput | null | undefined): input is KnnRows {
  return Array.isArray((input as KnnRows | null)?.rows);
}

async function decodeFile({ content, name }: KnnFile, setIndex: number): Promise<ExampleFile> {
  const displayName = name ?? SET_NAMES[setIndex];
  const bytes =
    typeof content === "string"
      ? encodeUtf8(content)
      : await withFileErrors(displayName, async () => (await convertToUtf8(content)).utf8);
  const hasByteOrderMark = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf;
  return { name: displayName, bytes: bytes.subarray(hasByteOrderMark ? 3 : 0) };
}

async function encodeFiles(
  job: Job,
  inputs: KnnFile[],
  { inputFormat, labelField }: FileSettings,
): Promise<EncodedInputs> {
  const decodedFiles = await Promise.all(inputs.map(decodeFile));
  const format = inputFormat ?? (decodedFiles.some(({ bytes }) => isArff(bytes)) ? "arff" : "");
  const files = format === "arff" ? decodedFiles.map(extractArffRows) : decodedFiles;
  const input = { files, separator: SEPARATOR_BY_FORMAT.get(format), labelField };
  const estimatedMs = sum(files.map(({ bytes }) => bytes.length)) / BYTES_PER_MS;
  // The workers start while the files are parsed.
  job.engine.prepare(estimatedMs);
  const [{ encodedRows, fileResults, sourceText }] = await job.run(readTask, input, {
    stage: "reading",
    itemCount: 1,
    estimatedMs,
  });
  for (const [fileIndex, { skippedLines }] of fileResults.entries()) {
    if (skippedLines.length === 0) continue;
    job.emitNotice(
      `Skipped ${formatCount(skippedLines.length, "row")} of ${files[fileIndex].name} without ${formatInteger(encodedRows.columnCount + 1)} fields: ` +
        `${skippedLines.length === 1 ? "line" : "lines"} ${formatList(skippedLines.map(String), "and", 5)}.`,
    );
  }
  return { encodedRows, trainingLabels: fileResults[0].labels, testLabels: fileResults.at(-1)!.labels, sourceText };
}

function validateLabels({ rows, labels }: KnnRows, setIndex: number): (string | null)[] {
  const isTestSet = setIndex > 0;
  if (rows.length === 0) throw new InputError(`There are no rows in ${SET_NAMES[setIndex]}.`);
  if (isTestSet && labels === undefined) return rows.map(() => null);
  const labelList: unknown[] = Array.isArray(labels) ? [...labels] : [];
  if (
    labelList.length !== rows.length ||
    !labelList.every((label) => typeof label === "string" || (isTestSet && label === null))
  )
    throw new InputError(
      `The labels of ${SET_NAMES[setIndex]} must be ${formatCount(rows.length, "string")}, one for each row.`,
    );
  return labelList as (string | null)[];
}

async function encodeRows(job: Job, sets: KnnRows[]): Promise<EncodedInputs> {
  const labelsBySet = sets.map(validateLabels);
  const columnCount = sets[0].rows[0]?.length;
  if (!Number.isInteger(columnCount) || columnCount < 1)
    throw new InputError("The first training row must be a list of features.");
  const formatRowName = (setIndex: number, rowIndex: number): string => `Row ${rowIndex + 1} of ${SET_NAMES[setIndex]}`;
  for (const [setIndex, { rows }] of sets.entries()) {
    const invalidIndex = rows.findIndex((row) => typeof row !== "object" || row?.length !== columnCount);
    if (invalidIndex >= 0)
      throw new InputError(
        `${formatRowName(setIndex, invalidIndex)} must be a list of ${formatCount(columnCount, "feature")}.`,
      );
  }

  const cellCount = labelsBySet.flat().length * columnCount;
  job.assertMemoryAvailable(
    24 * cellCount,
    `A table of ${formatCount(cellCount, "value")}`,
    "Use fewer rows or features.",
  );
  const values = createSharedArray(Float64Array, cellCount);
  const valueBits = new Uint32Array(values.buffer);
  const symbolIds = new Map<string, number>();
  let cellIndex = 0;
  for (const [setIndex, { rows }] of sets.entries()) {
    for (const [rowIndex, row] of rows.entries()) {
      for (let column = 0; column < columnCount; column++, cellIndex++) {
        const value = row[column];
        if (typeof value === "number" && Math.abs(value) <= MAX_FEATURE_VALUE) values[cellIndex] = value;
        else if (typeof value === "string") {
          valueBits[2 * cellIndex] = symbolIds.getOrInsert(value, symbolIds.size);
          valueBits[2 * cellIndex + 1] = NAN_HIGH_BITS;
        } else {
          throw new InputError(
            `${formatRowName(setIndex, rowIndex)} has ${String(value)} as feature ${column + 1}. Pass a string, or a number within ±${MAX_FEATURE_VALUE}.`,
          );
        }
      }
    }
  }
  return {
    encodedRows: await encodeMatrix(job, columnCount, values),
    trainingLabels: labelsBySet[0] as string[],
    testLabels: labelsBySet.at(-1)!,
  };
}

/** Encodes the training set and, if there is one, the test set. */
export function encodeInputs(job: Job, sets: KnnInput[], settings: FileSettings = {}): Promise<EncodedInputs> {
  if (sets.every(isFileInput)) return encodeFiles(job, sets, settings);
  if (sets.every(isRowsInput)) return encodeRows(job, sets);
  throw new InputError("knn expects its inputs either all as { rows, labels } or all as { content } of TiMBL's files.");
}
