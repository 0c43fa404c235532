import { type AnyAnalysis, type InputDeclaration, runCall } from "../../analyses/shared/analysis.ts";
import { applyViewSettings } from "../../analyses/shared/output/encoders.ts";
import { parseShard, shardOption } from "../../analyses/shared/sharding.ts";
import type { Job } from "../../engine/job.ts";
import { splitFigureOptions } from "../../figures/options.ts";
import { defineOption } from "../../options/options.ts";
import { acceptString } from "../../options/values.ts";
import { UsageError } from "../../utils/errors.ts";
import { type Command, defineCommand, type Invocation } from "../command.ts";
import {
  commandFigureOptions,
  createChunkWriter,
  createIndexWriter,
  createResultWriter,
  isIndexOutput,
  outputOptions,
} from "../destination.ts";
import { threadsOption, withTerminalJob } from "../terminal-job.ts";

/** The analyses that have a counterpart in stylo, or that compare its settings. */
const STYLO_ANALYSES = new Set(
  "count distances neighbours cluster consensus project sweep attribute train evaluate rolling zeta".split(" "),
);
const styloConfigOption = defineOption(
  acceptString("FILE"),
  "take the options that no flag sets from stylo_config.txt",
);

/** Each input but the last is one path. The last takes all remaining operands, so that it can be a list of files. */
function assignOperands(
  operands: string[],
  inputs: InputDeclaration[],
  settings: Record<string, unknown>,
  usage: string,
): unknown[] {
  const missingInput = inputs[operands.length];
  if (missingInput && !missingInput.optional && settings[missingInput.replacedBy ?? ""] === undefined)
    throw new UsageError(`${missingInput.name.toUpperCase()} is missing. Use: burrows ${usage}`);
  const lastIndex = inputs.length - 1;
  return inputs.map((_, index) =>
    index === lastIndex && operands.length > inputs.length ? operands.slice(lastIndex) : operands[index],
  );
}

export function createAnalysisCommand(analysis: AnyAnalysis): Command {
  const { name, summary, examples } = analysis;
  const operandNames = analysis.inputs.map(({ name, optional }) => (optional ? `[${name}]` : name).toUpperCase());
  const usage = [name.replace("-", " "), ...operandNames].join(" ");
  const options = {
    ...analysis.options,
    ...outputOptions,
    ...((analysis.loadReport && commandFigureOptions) as typeof commandFigureOptions),
    ...((analysis.loadSharding && { shard: shardOption }) as { shard: typeof shardOption }),
    ...(STYLO_ANALYSES.has(name) && { styloConfig: styloConfigOption }),
    threads: threadsOption,
  };
  const expandValues = async (
    { styloConfig, ...values }: Record<string, unknown>,
    invocation: Invocation,
  ): Promise<Record<string, unknown>> =>
    typeof styloConfig === "string"
      ? (await import("../stylo-config/index.ts")).applyStyloConfig(styloConfig, name, values, invocation)
      : values;

  return defineCommand(
    { usage, summary, examples, options, expandValues },
    async ({ output, format, shard, threads, styloConfig: _styloConfig, ...values }, invocation) => {
      const [figureValues, settings] = splitFigureOptions(values);
      const inputs = assignOperands(invocation.operands, analysis.inputs, settings, usage);
      const runJob = <T>(callback: (job: Job) => Promise<T>): Promise<T> =>
        withTerminalJob(invocation, threads, callback);
      if (shard !== undefined) {
        if (format !== undefined)
          throw new UsageError(
            "`format` does not apply to the part file that `shard` writes. Pass it to burrows merge.",
            { code: "CONFLICTING_OPTIONS" },
          );
        const write = await createChunkWriter(output, invocation, "part");
        const { buildPartFile: packPart } = await import("../parts.ts");
        return write(await runJob((job) => packPart({ analysis, inputs, settings }, parseShard(shard), job)));
      }
      if (analysis.buildIndex && isIndexOutput({ output, format })) {
        const write = await createIndexWriter(output, invocation);
        return write(await runJob((job) => analysis.buildIndex!(inputs, settings, job)));
      }
      const write = await createResultWriter(analysis, { output, format, ...figureValues }, invocation);
      await applyViewSettings(analysis, write.formats, settings);
      await write(await runJob((job) => runCall({ analysis, inputs, settings }, job, write.includesProvenance)));
    },
  );
}
