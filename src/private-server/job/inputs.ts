// Converts the arguments of a Python or R function to the inputs and settings of an operation. A string is a path.
import { readFile } from "#platform";
import { findOptionFileReader } from "../../cli/option-files.ts";
import { withFileErrors } from "../../corpus/read-errors.ts";
import { wrapMatrixAsTable } from "../../corpus/tables/matrix.ts";
import type { Table } from "../../corpus/tables/table.ts";
import type { Job } from "../../engine/job.ts";
import { createMatrixReader, type MatrixInput } from "../../matrix/input.ts";
import { LazyMatrixView } from "../../matrix/transpose.ts";
import { type OptionSet, resolveOptions } from "../../options/options.ts";
import type { Fields } from "../../server/job/body.ts";
import { isCorpusOption, unwrapInput } from "../../server/job/call.ts";
import { loadUpload } from "../../server/job/thread.ts";
import { InputError } from "../../utils/errors.ts";
import { isPlainObject } from "../../utils/objects.ts";
import { type ColumnTable, encodeFrame } from "./columns.ts";
import type { Operation } from "./operations.ts";

/** The forms of a corpus that the library lacks. */
interface ClientCorpus extends Partial<Pick<Table, "texts" | "features">> {
  /** The id of an index or a model. */
  upload?: string;
  frame?: ColumnTable;
  matrix?: MatrixInput;
}

/** A sparse matrix is made dense one row at a time. */
function createRowView(matrix: MatrixInput, name: string): Table["counts"] {
  if (Array.isArray(matrix)) return matrix;
  const reader = createMatrixReader(matrix, name);
  const { rowCount, columnCount } = reader;
  const denseRow = new Float64Array(columnCount);
  return new LazyMatrixView(rowCount, columnCount, 1, (row) => {
    const { values, columns } = reader.readRow(row);
    denseRow.fill(0);
    for (let cell = 0; cell < values.length; cell++) denseRow[columns?.[cell] ?? cell] = values[cell];
    return denseRow;
  });
}

async function readExamples(value: unknown): Promise<unknown> {
  return typeof value === "string"
    ? { name: value, content: await withFileErrors(value, () => readFile(value)) }
    : value;
}

/** Reads the files that options name, and validates the options. `optionPaths` are never texts of a corpus. */
export async function resolveClientOptions(
  options: OptionSet,
  fields: Fields,
): Promise<{ settings: Fields; optionPaths: string[] }> {
  const [values, optionPaths] = [{ ...fields }, [] as string[]];
  const corpusValues: Fields = {};
  for (const [key, option] of Object.entries(options)) {
    const [value, readOptionFile] = [fields[key], findOptionFileReader(option.type.kind)];
    if (readOptionFile && typeof value === "string") {
      optionPaths.push(value);
      values[key] = await readOptionFile(value, fields.encoding as string | undefined);
    } else if (isCorpusOption(option) && typeof value === "object") {
      corpusValues[key] = value;
      delete values[key];
    }
  }
  return { settings: Object.assign(resolveOptions(options, values), corpusValues), optionPaths };
}

/** Returns the inputs of `operation`, and converts the corpora among `settings` in place. */
export async function resolveInputs(
  operation: Operation,
  fields: Fields,
  settings: Fields,
  job: Job,
): Promise<unknown[]> {
  const resolveCorpus = async (value: unknown, name: string, acceptsModel = false): Promise<unknown> => {
    // The items of a list are either texts or paths, which are passed on, or several corpora.
    if (Array.isArray(value))
      return isPlainObject(value[0]) && "name" in value[0]
        ? value
        : Array.fromAsync(value, (item) => resolveCorpus(item, name));
    const { upload, frame, matrix, ...labels } = (isPlainObject(value) ? value : {}) as ClientCorpus;
    if (upload) return unwrapInput(await loadUpload(upload), { field: name, acceptsModel }, settings, job);
    if (frame?.header.length === 0) throw new InputError(`${name} is a data frame without columns.`);
    if (frame) return [{ name: `${name}.arrow`, text: await encodeFrame(frame) }];
    return matrix ? { ...wrapMatrixAsTable(createRowView(matrix, name)), ...labels } : value;
  };
  for (const [key, option] of Object.entries(operation.options))
    if (isCorpusOption(option)) settings[key] = await resolveCorpus(settings[key], key);
  return Array.fromAsync(operation.inputs, ({ name, kind, acceptsModel }) => {
    if (kind === "corpus") return resolveCorpus(fields[name], name, acceptsModel);
    return kind === "examples" ? readExamples(fields[name]) : fields[name];
  });
}
