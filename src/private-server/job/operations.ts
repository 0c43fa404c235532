// What a client can call: every analysis, and the operations that its classes and methods need.
import { type AnalysisName, isAnalysisName, loadAnalysis } from "../../analyses/registry.ts";
import { type AnyAnalysis, type InputDeclaration, runCall } from "../../analyses/shared/analysis.ts";
import { loadEncoders } from "../../analyses/shared/output/encoders.ts";
import { countOptions } from "../../analyses/count/options.ts";
import { decodeModel } from "../../classifiers/serialization/model-file.ts";
import { computeSparseFrequencies } from "../../classifiers/shared/rows.ts";
import { threadsOption } from "../../cli/terminal-job.ts";
import type { Job } from "../../engine/job.ts";
import { selectionOptions, tableOptions, tokenRuleOptions } from "../../features/options.ts";
import { getFeatureNames, selectColumns } from "../../features/select.ts";
import { deserializeIndex, serializeIndex } from "../../features/tables/saved-index.ts";
import { tabulate } from "../../features/tables/tabulate.ts";
import { buildVocabulary, countWithVocabulary } from "../../features/tables/vocabulary.ts";
import type { Tabulable, Vocabulary } from "../../features/types.ts";
import { figureOptions } from "../../figures/options.ts";
import { batchChunks } from "../../formats/batches.ts";
import type { Chunks } from "../../formats/view.ts";
import type { MatrixInput } from "../../matrix/input.ts";
import { computePairwiseDistances } from "../../measures/arrays.ts";
import { methodOptions } from "../../measures/options.ts";
import { defineOption, type OptionSet, resolveOptions, type Settings } from "../../options/options.ts";
import { acceptString } from "../../options/values.ts";
import { readFileShared } from "../../storage/files.ts";
import { UsageError } from "../../utils/errors.ts";
import { formatList } from "../../utils/format.ts";
import { concatBytes, splitRows } from "../../utils/typed-arrays.ts";
import { convertToColumns } from "./columns.ts";
import { decodeMessage } from "./message.ts";
import type { OperationName } from "./operation-names.ts";

/** The clients' functions, with their help, are generated from these declarations. */
export interface Operation<Inputs extends unknown[] = unknown[], Options extends OptionSet = OptionSet> {
  summary: string;
  /** A `value` is passed on unchanged. */
  inputs: (Omit<InputDeclaration, "kind"> & { kind: InputDeclaration["kind"] | "matrix" | "path" | "value" })[];
  options: Options;
  /** What the clients' function returns. Without it there is no function, and their classes use the operation. */
  returns?: "table" | "model" | "index" | "matrix";
  /** Returns the fields of the response. */
  run(inputs: Inputs, settings: Settings<Options>, job: Job): Promise<object>;
}

/** An analysis's name, and its response as the client received it. */
type SavedResult = [analysis: AnalysisName, response: Uint8Array];

/** Every operation takes these too. */
export const callOptions = { threads: threadsOption };

const defineOperation = <Inputs extends unknown[], Options extends OptionSet>(
  operation: Operation<Inputs, Options>,
): Operation => operation as Operation;

const joinChunks = (chunks: Chunks): Uint8Array => concatBytes([...batchChunks(chunks)].flat());

const SAVED_RESULT_INPUTS: Operation["inputs"] = [
  { name: "analysis", kind: "value" },
  { name: "response", kind: "value" },
];

function defineFileLoader(
  returns: "index" | "model",
  decodeFile: (bytes: Uint8Array, name: string) => object,
): Operation {
  return defineOperation({
    summary: `Read a saved ${returns}.`,
    inputs: [{ name: "path", kind: "path" }],
    options: {},
    returns,
    async run([path]: [string]) {
      const file = readFileShared(path);
      decodeFile(file, path);
      return { file };
    },
  });
}

const OPERATIONS: Record<OperationName, Operation> = {
  tabulate: defineOperation({
    summary: "Count every feature of a corpus once, as an index that any analysis of counts accepts as its corpus.",
    inputs: [{ name: "corpus", kind: "corpus" }],
    options: tableOptions,
    returns: "index",
    run: async ([corpus]: [Tabulable], settings, job) => ({
      file: concatBytes(serializeIndex(await tabulate(corpus, settings, job))),
    }),
  }),
  "load-index": defineFileLoader("index", deserializeIndex),
  "load-model": defineFileLoader("model", decodeModel),

  "pairwise-distances": defineOperation({
    summary: "Measure the distances between all rows of a matrix, or from each row to each row of the references.",
    inputs: [
      { name: "matrix", kind: "matrix" },
      { name: "references", kind: "matrix", optional: true },
    ],
    options: methodOptions,
    returns: "matrix",
    async run([matrix, references]: [MatrixInput, MatrixInput?], settings, job) {
      const { data, shape } = await computePairwiseDistances(job, matrix, references, settings);
      return { matrix: splitRows(data, ...shape) };
    },
  }),

  "fit-vocabulary": defineOperation({
    summary: "Select the most frequent features of a corpus.",
    inputs: [{ name: "corpus", kind: "corpus" }],
    options: { mfw: countOptions.mfw, features: tableOptions.features, ...selectionOptions, ...tokenRuleOptions },
    async run([corpus]: [Tabulable], selectionSettings, job) {
      const settings = resolveOptions(countOptions, selectionSettings);
      const table = await tabulate(corpus, settings, job, { maxMfw: settings.mfw });
      const selection = selectColumns(table, settings, [settings.mfw], job);
      return { features: getFeatureNames(table, selection), vocabulary: buildVocabulary(table, selection) };
    },
  }),
  "apply-vocabulary": defineOperation({
    summary: "Compute the relative frequencies of a vocabulary's features, as sparse rows.",
    inputs: [
      { name: "corpus", kind: "corpus" },
      { name: "vocabulary", kind: "value" },
    ],
    options: {},
    async run([corpus, vocabulary]: [Tabulable, Vocabulary], _settings, job) {
      const { table, selection } = await countWithVocabulary(corpus, vocabulary, resolveOptions(countOptions), job);
      const { starts, columns, values } = computeSparseFrequencies(selection);
      return { names: table.texts.map(({ name }) => name), indptr: starts, indices: columns, data: values };
    },
  }),

  "list-figures": defineOperation({
    summary: "List the figures of a result.",
    inputs: SAVED_RESULT_INPUTS,
    options: {},
    async run([name, response]: SavedResult) {
      if (!(await loadAnalysis(name)).loadReport) return { figures: [] };
      const { listFigures } = await import("../../api/figures.ts");
      return { figures: await listFigures(name, decodeMessage(response).result as object) };
    },
  }),
  render: defineOperation({
    summary: "Encode a result as the command does.",
    inputs: SAVED_RESULT_INPUTS,
    options: {
      format: defineOption(acceptString("NAME"), "the name of one of the command's formats, or its file extension"),
      ...figureOptions,
    },
    async run([name, response]: SavedResult, { format = "", ...figureSettings }) {
      const encoders = await loadEncoders(await loadAnalysis(name));
      const encoder = encoders.get(format) ?? encoders.values().find(({ extensions }) => extensions.includes(format));
      if (!encoder)
        throw new UsageError(`\`format\` expects ${formatList([...encoders.keys()], "or")}, but got "${format}".`);
      return { file: joinChunks(await encoder.encode(decodeMessage(response).result as object, figureSettings)) };
    },
  }),
};

/** The response has the result's table, and either the whole result or, for a model, its file. */
async function convertAnalysis(analysis: AnyAnalysis): Promise<Operation> {
  const { toTable, fileFormat, formats } = (await analysis.loadView()).default;
  return {
    ...analysis,
    returns: fileFormat ? "model" : "table",
    async run(inputs, settings, job) {
      const result = await runCall({ analysis, inputs, settings }, job, !fileFormat);
      const table = convertToColumns(toTable(result));
      return fileFormat ? { table, file: joinChunks(await formats![fileFormat].encode(result)) } : { table, result };
    },
  };
}

export async function loadOperation(name: string): Promise<Operation> {
  return isAnalysisName(name) ? convertAnalysis(await loadAnalysis(name)) : OPERATIONS[name as OperationName];
}
