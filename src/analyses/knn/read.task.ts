// Parses and encodes TiMBL's C4.5, column and tabbed files.
import { decodeUtf8 } from "#platform";
import { copyOutEncodedRows, type EncodedRows, MAX_FEATURE_VALUE } from "../../classifiers/knn/examples.ts";
import { EXAMPLE_OVERRUN_BYTES, FieldSeparator, LineStatus, type Pointer } from "../../engine/generated/kernels.ts";
import { offsetPointer } from "../../engine/pointers.ts";
import { defineTask } from "../../engine/task.ts";
import type { Workspace } from "../../engine/workspace.ts";
import { InputError, UsageError } from "../../utils/errors.ts";
import { formatCount } from "../../utils/format.ts";
import { sum } from "../../utils/lists.ts";

export interface ExampleFile {
  name: string;
  /** UTF-8, without a byte order mark. */
  bytes: Uint8Array;
}

/** The part of the input that TiMBL's output repeats. */
export interface SourceText {
  separator: string;
  /** Each row of the last file, up to its label. */
  rowTexts: string[];
}

interface ReadInput {
  files: ExampleFile[];
  separator: FieldSeparator | undefined;
  /** From 1. */
  labelField: number | undefined;
}

interface ReadOutput {
  encodedRows: EncodedRows;
  /** `skippedLines` has the line numbers of the malformed rows. */
  fileResults: { labels: string[]; skippedLines: number[] }[];
  sourceText: SourceText;
}

const SEPARATOR_NAMES = {
  [FieldSeparator.Comma]: "commas",
  [FieldSeparator.Whitespace]: "spaces",
  [FieldSeparator.Tab]: "tabs",
};

/** The first row determines the layout: comma-separated if it has at least as many commas as runs of white space. */
function detectLayout(
  { kernels }: Workspace,
  { name, bytes }: ExampleFile,
  text: Pointer<"u8">,
  requestedSeparator: FieldSeparator | undefined,
): { separator: FieldSeparator; columnCount: number } {
  const separators = requestedSeparator ? [requestedSeparator] : [FieldSeparator.Comma, FieldSeparator.Whitespace];
  const fieldCounts = separators.map((separator) => kernels.countExampleFields(text, bytes.length, separator));
  const fieldCount = Math.max(...fieldCounts);
  if (fieldCount === 0) throw new InputError(`${name} has no rows.`);
  if (fieldCount < 2) {
    const separatorNames = separators.map((separator) => SEPARATOR_NAMES[separator]).join(" or ");
    throw new InputError(
      `The first row of ${name} has one field. Separate its features and its label by ${separatorNames}.`,
    );
  }
  return { separator: separators[fieldCounts.indexOf(fieldCount)], columnCount: fieldCount - 1 };
}

/** Reads the training file and then the test file, if there is one, in one item. */
export default defineTask<ReadInput, ReadOutput>("knn/read", async (input, { workspace }) => {
  const { files } = input;
  const { kernels } = workspace;
  const texts = files.map(({ bytes }) => workspace.copyIn(bytes));
  const { separator, columnCount } = detectLayout(workspace, files[0], texts[0], input.separator);
  const { labelField = columnCount + 1 } = input;
  if (labelField > columnCount + 1)
    throw new UsageError(
      `\`labelField\` is ${labelField}, but the rows of ${files[0].name} have ${columnCount + 1} fields.`,
    );
  const lineCounts = files.map(({ bytes }, i) => kernels.countExampleLines(texts[i], bytes.length));
  // A field has at least one byte, which gives a tighter bound for a file of many short lines.
  const maxCellCount = sum(
    files.map(({ bytes }, i) => Math.min(lineCounts[i] * (columnCount + 1), bytes.length + columnCount + 1)),
  );
  const dictionary = kernels.createValueDictionary(maxCellCount);
  const readers = files.map(({ bytes }, i) =>
    kernels.createExampleReader(dictionary, texts[i], bytes.length, separator, columnCount, labelField - 1),
  );
  const codes = workspace.allocate(Uint32Array, maxCellCount);
  const getRowCodes = (row: number): Pointer<"u32"> => offsetPointer(Uint32Array, codes, row * columnCount);
  const readString = (pointer: Pointer<"u8">, byteLength: number): string =>
    decodeUtf8(workspace.view(Uint8Array, pointer, byteLength));
  const decodeValue = (code: number): string =>
    readString(kernels.getDictionaryValueBytes(dictionary, code), kernels.getDictionaryValueLength(dictionary, code));
  const labelsByCode: string[] = [];

  let totalRowCount = 0;
  const fileResults = files.map(({ name }, fileIndex) => {
    const labelCodes = workspace.allocate(Uint32Array, lineCounts[fileIndex]);
    const skippedLines: number[] = [];
    let rowCount = 0;
    for (let lineNumber = 1; lineNumber <= lineCounts[fileIndex]; lineNumber++) {
      const labelCode = offsetPointer(Uint32Array, labelCodes, rowCount);
      const status = kernels.readExampleLine(readers[fileIndex], getRowCodes(totalRowCount + rowCount), labelCode);
      if (status === LineStatus.Example) rowCount++;
      if (status === LineStatus.Malformed) skippedLines.push(lineNumber);
    }
    if (rowCount === 0) {
      throw new InputError(
        `${name} has no row of ${formatCount(columnCount, "feature")} and a label, separated by ${SEPARATOR_NAMES[separator]}.`,
      );
    }
    if (fileIndex === 0 && skippedLines.length > rowCount) {
      throw new InputError(
        `Most rows of ${name} do not have the ${columnCount + 1} fields of its first row, such as line ${skippedLines[0]}. ` +
          "Remove any header, and use a decimal point in numbers.",
      );
    }
    totalRowCount += rowCount;
    const labels = Array.from(
      workspace.view(Uint32Array, labelCodes, rowCount),
      (code) => (labelsByCode[code] ??= decodeValue(code)),
    );
    return { labels, skippedLines };
  });

  const encodedRows = copyOutEncodedRows(workspace, dictionary, codes, totalRowCount, columnCount);
  const { numbers } = encodedRows;
  for (let code = 0; code < numbers.length; code++) {
    if (!(Math.abs(numbers[code]) > MAX_FEATURE_VALUE)) continue;
    // The kernel writes Infinity for the rare decimal that it cannot round exactly.
    const value = Number(decodeValue(code));
    numbers[code] = Math.abs(value) <= MAX_FEATURE_VALUE ? value : NaN;
  }

  const rowBuffer = workspace.allocate(Uint8Array, files.at(-1)!.bytes.length + EXAMPLE_OVERRUN_BYTES);
  const [testReader, testLabels] = [readers.at(-1)!, fileResults.at(-1)!.labels];
  const firstTestRow = totalRowCount - testLabels.length;
  const rowTexts = testLabels.map((_, i) =>
    readString(rowBuffer, kernels.formatExampleRow(testReader, getRowCodes(firstTestRow + i), rowBuffer)),
  );
  return { encodedRows, fileResults, sourceText: { separator: String.fromCharCode(separator), rowTexts } };
});
