import { UsageError } from "../../utils/errors.ts";
import { defineCommand, withFlagsInErrors } from "../command.ts";
import {
  commandFigureOptions,
  createIndexWriter,
  createResultWriter,
  isIndexOutput,
  outputOptions,
} from "../destination.ts";
import { loadShardedAnalysis, mergeProvenance, readParts } from "../parts.ts";
import { threadsOption, withTerminalJob } from "../terminal-job.ts";

export default defineCommand(
  {
    usage: "merge FILE…",
    summary: "Merge the part files that were written with --shard into the result of a single run.",
    options: { ...outputOptions, ...commandFigureOptions, threads: threadsOption },
    examples: ["burrows merge parts/*.part -o grid.csv", "burrows merge parts/*.part -o novels.burrows"],
  },
  async ({ threads, ...outputSettings }, { operands: paths }) => {
    if (paths.length === 0) throw new UsageError("FILE is missing. Use: burrows merge FILE…");
    const parts = readParts(paths);
    const [{ analysis: name, inputs, settings }] = parts;
    const { analysis, sharding } = await loadShardedAnalysis(name);
    const contents = parts.map(({ content }) => content);
    const { options } = analysis;
    const invocation = { operands: [...paths, ...inputs.flat().map(String)], optionPaths: [], options };

    await withFlagsInErrors(options, async () => {
      if (sharding.mergeIndex && isIndexOutput(outputSettings)) {
        const write = await createIndexWriter(outputSettings.output, invocation);
        return write(
          await withTerminalJob(invocation, threads, (job) => sharding.mergeIndex!(contents, settings, job)),
        );
      }
      const write = await createResultWriter(analysis, outputSettings, invocation);
      const result = await withTerminalJob(invocation, threads, (job) => sharding.merge(contents, settings, job));
      await write(Object.assign(result, write.includesProvenance && { provenance: mergeProvenance(analysis, parts) }));
    });
  },
);
