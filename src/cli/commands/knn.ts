// `burrows knn` accepts TiMBL's command line, so that a script written for TiMBL runs unchanged.
import { readFileSync } from "node:fs";
import { extname } from "node:path";
import knn from "../../analyses/knn/index.ts";
import { formatTimblLines, formatTimblWeights, parseVoteScaling } from "../../analyses/knn/timbl.ts";
import { exampleFileOptions } from "../../analyses/knn/inputs.ts";
import type { KnnFile, KnnResult } from "../../analyses/knn/types.ts";
import { toAnyAnalysis } from "../../analyses/shared/analysis.ts";
import { loadEncoders } from "../../analyses/shared/output/encoders.ts";
import { knnOptions } from "../../classifiers/knn/options.ts";
import { withFileErrors } from "../../corpus/read-errors.ts";
import { isSameFile, findPathStats } from "../../storage/path-stats.ts";
import { alignColumns, escapeControlCharacters } from "../../formats/terminal.ts";
import { defineOption } from "../../options/options.ts";
import { acceptList, acceptOneOf, acceptParsedString, acceptString } from "../../options/values.ts";
import { UsageError } from "../../utils/errors.ts";
import { type Command, defineCommand } from "../command.ts";
import { createResultWriter } from "../destination.ts";
import { isTerminal, STDOUT, writeAtomically, writeStderr, writeStdout } from "../output.ts";
import { threadsOption, withTerminalJob } from "../terminal-job.ts";
import { translateTimblArguments } from "../timbl-arguments.ts";

const LEAVE_ONE_OUT = "leave_one_out";

const options = {
  train: { ...defineOption(acceptString("FILE"), "the training rows, in C4.5, ARFF or column format"), short: "f" },
  test: { ...defineOption(acceptString("FILE"), `the rows to classify, or ${LEAVE_ONE_OUT}`), short: "t" },
  ...knnOptions,
  metric: { ...knnOptions.metric, short: "m" },
  weighting: { ...knnOptions.weighting, short: "w" },
  k: { ...knnOptions.k, short: "k" },
  decay: { ...knnOptions.decay, short: "d" },
  bins: { ...knnOptions.bins, short: "B" },
  leastCount: { ...knnOptions.leastCount, short: "L" },
  inputFormat: { ...exampleFileOptions.inputFormat, short: "F" },
  labelField: { ...exampleFileOptions.labelField, short: "T" },
  scaleVotes: {
    ...defineOption(
      acceptParsedString("NAME", (text) => (parseVoteScaling(text), text)),
      "make the votes in TiMBL's lines sum to 1: 0 as they are, 1:f after adding f to each class, 2 as logarithms",
    ),
    short: "G",
  },
  show: defineOption(
    acceptList(acceptOneOf(["db", "di", "cf", "cm", "s"])),
    "db votes, di distance, cf the prediction's votes, cm confusion matrix, s no accuracy (TiMBL's +v db+di)",
  ),
  saveWeights: { ...defineOption(acceptString("FILE"), "write all five weightings to this file"), short: "W" },
  output: {
    ...defineOption(acceptString("FILE"), "write TiMBL's lines to this file, or the format that its extension names"),
    short: "o",
  },
  format: defineOption(acceptString("NAME"), "table, csv, json, …, instead of TiMBL's lines"),
  threads: threadsOption,
};

function readExampleFile(path: string): Promise<KnnFile> {
  return withFileErrors(path, () => ({ name: path, content: readFileSync(path) }));
}

function assertNotAnInput(flag: string, outputPath: string | undefined, inputPaths: string[]): void {
  const stats = outputPath !== undefined && findPathStats(outputPath);
  if (stats && stats.isFile() && inputPaths.some((inputPath) => isSameFile(findPathStats(inputPath)!, stats)))
    throw new UsageError(`${flag} ${outputPath} would overwrite an input file. Use another path.`);
}

async function hasEncoderExtension(path: string): Promise<boolean> {
  const extension = extname(path).slice(1).toLowerCase();
  const encoders = await loadEncoders(toAnyAnalysis(knn));
  return encoders.values().some(({ extensions }) => extensions.includes(extension));
}

async function writeLines(path: string | undefined, lines: string[]): Promise<void> {
  const isStdout = path === undefined || path === "-";
  const outputLines =
    isStdout && isTerminal(STDOUT)
      ? lines.map((line) => line.split("\t").map(escapeControlCharacters).join("\t"))
      : lines;
  const chunks = outputLines.map((line) => `${line}\n`);
  if (isStdout) writeStdout(chunks);
  else await writeAtomically(path, chunks);
}

async function printAccuracy({ correct, total, score: metrics }: KnnResult, showsMatrix: boolean): Promise<void> {
  writeStderr(`overall accuracy: ${(correct / total).toFixed(6)} (${correct}/${total})`);
  if (!showsMatrix) return;
  if (!metrics) return writeStderr("There are too many classes for a confusion matrix.");
  const rows = metrics.confusion.map((counts, row) => [metrics.authors[row], ...counts]);
  writeStderr((await alignColumns(["true \\ predicted", ...metrics.authors], rows)).trimEnd());
}

const command = defineCommand(
  { usage: "knn", summary: knn.summary, examples: knn.examples, options },
  async ({ train, test, show = [], scaleVotes, saveWeights, output, format, threads, ...settings }, invocation) => {
    const { operands } = invocation;
    const usage = `Use: burrows knn -f TRAIN -t TEST, or -t ${LEAVE_ONE_OUT}`;
    if (operands[0]?.startsWith("+"))
      throw new UsageError(`There is no option ${operands[0]}. See burrows knn --help.`, { code: "UNKNOWN_OPTION" });
    if (operands.length > 0) throw new UsageError(`"${operands[0]}" is not the value of any option. ${usage}`);
    if (train === undefined || test === undefined) throw new UsageError(`${train ? "-t" : "-f"} is missing. ${usage}`);
    if (test === "cross_validate") throw new UsageError(`There is no -t cross_validate. ${usage}`);

    const usesEncoder = format !== undefined || (output !== undefined && (await hasEncoderExtension(output)));
    const writeResult = usesEncoder
      ? await createResultWriter(toAnyAnalysis(knn), { output, format }, invocation)
      : undefined;
    const inputs: [KnnFile, KnnFile | undefined] = [
      await readExampleFile(train),
      test === LEAVE_ONE_OUT ? undefined : await readExampleFile(test),
    ];
    const inputPaths = test === LEAVE_ONE_OUT ? [train] : [train, test];
    assertNotAnInput("-o", output, inputPaths);
    assertNotAnInput("-W", saveWeights, inputPaths);
    const result = await withTerminalJob(invocation, threads, (job) => knn.run(inputs, settings, job));

    if (saveWeights !== undefined) await writeLines(saveWeights, formatTimblWeights(result));
    if (writeResult) await writeResult(result);
    else
      await writeLines(
        output,
        formatTimblLines(result, {
          showsVotes: show.includes("db"),
          showsDistance: show.includes("di"),
          showsConfidence: show.includes("cf"),
          voteScaling: scaleVotes,
        }),
      );
    if (!show.includes("s")) await printAccuracy(result, show.includes("cm"));
  },
);

export default { ...command, run: (args) => command.run(translateTimblArguments(args)) } satisfies Command;
