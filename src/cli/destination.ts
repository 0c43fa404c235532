// Where a result goes, and in which format. Both are checked before the work starts.
import { dirname } from "node:path";
import type { AnyAnalysis } from "../analyses/shared/analysis.ts";
import { type Encoder, loadEncoders } from "../analyses/shared/output/encoders.ts";
import { findPathStats } from "../storage/path-stats.ts";
import type { FrequencyTable } from "../features/types.ts";
import { figureOptions } from "../figures/options.ts";
import type { Chunks } from "../formats/view.ts";
import { formatMentionsAsFlags } from "../options/flags.ts";
import { defineOption, type Settings } from "../options/options.ts";
import { acceptStringList } from "../options/string-list.ts";
import { acceptList, acceptString } from "../options/values.ts";
import { InputError, UsageError } from "../utils/errors.ts";
import type { Invocation } from "./command.ts";
import { listOutputs, type Output } from "./output-list.ts";
import { isTerminal, STDOUT, writeAtomically, writeStderr, writeStdout } from "./output.ts";

export const outputOptions = {
  output: {
    ...defineOption(acceptStringList("FILE"), "write to this file, in the format of its extension; may be repeated"),
    short: "o",
  },
  format: defineOption(
    acceptList(acceptString("NAME")),
    "table, csv, json, …, or one for each -o; by default a table on a terminal and CSV in a pipe",
  ),
};

/** The command can write several figures of one result. */
export const commandFigureOptions = {
  ...figureOptions,
  figure: defineOption(
    acceptList(acceptString("NAME")),
    "the figure to write to an .svg, .pdf or .png file, or one for each such file (default: the first)",
  ),
};

type OutputSettings = Partial<Settings<typeof commandFigureOptions>> &
  Partial<Record<keyof typeof outputOptions, string | string[] | undefined>>;
type InputPaths = Pick<Invocation, "operands" | "optionPaths">;

const isTerminalOutput = (path: string): boolean => path === "-" && isTerminal(STDOUT);
const toList = (value: string | string[] | undefined): string[] => [value ?? []].flat();

export function isIndexOutput({ output, format }: OutputSettings): boolean {
  return format === undefined
    ? toList(output).some((path) => /\.burrows$/i.test(path))
    : toList(format).includes("burrows");
}

/** Throws if `path` cannot be written, or is one of the inputs. */
async function assertWritable(path: string, { operands, optionPaths }: InputPaths): Promise<void> {
  const createError = (reason: string): InputError =>
    new InputError(`Cannot write ${path}: ${reason}.`, { code: "UNWRITABLE_FILE" });
  if (!findPathStats(dirname(path))?.isDirectory()) throw createError(`the directory ${dirname(path)} does not exist`);
  const stats = findPathStats(path);
  if (stats?.isDirectory()) throw createError("it is a directory. Pass the path of a file");
  if (stats?.isFile())
    await (await import("./overwrite-guard.ts")).assertOutputIsNotInput(path, [...operands, ...optionPaths]);
}

type ChunkWriter = (chunks: Chunks) => void | Promise<void>;

/** Returns a function that writes to standard output or, atomically, to one file. `binaryName` names binary content. */
export async function createChunkWriter(
  outputs: OutputSettings["output"],
  inputPaths: InputPaths,
  binaryName?: string,
): Promise<ChunkWriter> {
  const [output, ...otherOutputs] = toList(outputs ?? "-");
  if (otherOutputs.length > 0) {
    throw new UsageError(`A ${binaryName} must be the only output of its run. Pass one -o.`, {
      code: "CONFLICTING_OPTIONS",
      option: "output",
    });
  }
  if (binaryName && isTerminalOutput(output))
    throw new UsageError(`The ${binaryName} is binary. Add -o FILE, or send it to a pipe.`);
  if (output === "-") return writeStdout;
  await assertWritable(output, inputPaths);
  return (chunks) => writeAtomically(output, chunks);
}

export async function createIndexWriter(
  output: OutputSettings["output"],
  inputPaths: InputPaths,
): Promise<(table: FrequencyTable) => Promise<void>> {
  const write = await createChunkWriter(output, inputPaths, "saved index");
  return async (table) => write((await import("../features/tables/saved-index.ts")).serializeIndex(table));
}

function formatCommandLine(args: readonly string[]): string {
  const quoteArgument = (text: string): string =>
    /^[\w.,:/+@=-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
  return ["burrows", ...args].map(quoteArgument).join(" ");
}

/**
 * V8 would spend longer optimizing the rasterizer than one figure takes, and the exit would wait for that. The chart
 * modules are loaded first, since V8 rejects every code cache once a flag has changed.
 */
async function limitWasmOptimization(analysis: AnyAnalysis): Promise<void> {
  await Promise.all([import("../analyses/shared/output/render.ts"), analysis.loadReport?.()]);
  process.getBuiltinModule("node:v8").setFlagsFromString("--wasm-tiering-budget=100000000");
}

export interface ResultWriter {
  (result: object): Promise<void>;
  /** The name of each output's format. */
  formats: string[];
  /** A format shows the result's `provenance`, which must be recorded during the run. */
  includesProvenance: boolean;
}

/** Returns a function that writes a result to every output. */
export async function createResultWriter(
  analysis: AnyAnalysis,
  { output, format, figure: figures = [], ...figureSettings }: OutputSettings,
  inputPaths: InputPaths,
): Promise<ResultWriter> {
  const encoders = await loadEncoders(analysis);
  const { fileFormat } = (await analysis.loadView()).default;
  if (fileFormat && output === undefined && format === undefined)
    throw new UsageError(`The ${fileFormat} needs an output path. Add -o FILE.`);
  const outputs = listOutputs(encoders, {
    paths: toList(output ?? "-"),
    formats: toList(format),
    figures,
    stdoutFormat: isTerminal(STDOUT) ? "table" : "csv",
    fileFormat,
  });
  const targets: (Output & { encoder: Encoder; write: ChunkWriter })[] = [];
  for (const { path, format: name, figure } of outputs) {
    const encoder = encoders.get(name)!;
    const write = await createChunkWriter(path, inputPaths, encoder.isBinary ? `${name} format` : undefined);
    if (name === "table" && path !== "-")
      (await import("./overwrite-guard.ts")).assertOutputOutsideCorpus(path, inputPaths.operands);
    else if (name === "table" && format !== undefined)
      (await import("./overwrite-guard.ts")).assertStdoutOutsideCorpus(inputPaths.operands);
    targets.push({ path, format: name, figure, encoder, write });
  }
  // Figures come last, so that an invalid figure option does not lose the other outputs of a long run.
  targets.sort((a, b) => Number(a.encoder.drawsFigures ?? false) - Number(b.encoder.drawsFigures ?? false));

  const writeResult = async (result: object): Promise<void> => {
    const commandLine = formatCommandLine(process.argv.slice(2));
    const onNotice = (notice: string): void => writeStderr(formatMentionsAsFlags(notice, figureOptions));
    for (const { path, format: name, figure, encoder, write } of targets) {
      if (name === "png") await limitWasmOptimization(analysis);
      const terminalWidth = (isTerminalOutput(path) && process.stdout.columns) || undefined;
      await write(await encoder.encode(result, { ...figureSettings, figure, terminalWidth, commandLine, onNotice }));
    }
  };
  return Object.assign(writeResult, {
    formats: outputs.map(({ format: name }) => name),
    includesProvenance: targets.some(({ encoder }) => encoder.includesProvenance),
  });
}
