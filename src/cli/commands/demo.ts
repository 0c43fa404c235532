import { dirname, join } from "node:path";
import { loadAnalysis } from "../../analyses/registry.ts";
import { runCall } from "../../analyses/shared/analysis.ts";
import { defineOption, resolveOptions } from "../../options/options.ts";
import { acceptString } from "../../options/values.ts";
import { resolvePackageFile } from "../../platform/node/package-files.ts";
import { defineCommand } from "../command.ts";
import { createResultWriter, outputOptions } from "../destination.ts";
import { writeStderr } from "../output.ts";
import { threadsOption, withTerminalJob } from "../terminal-job.ts";

const syntax = {
  usage: "demo",
  summary: "Run a sweep on presidents' messages to Congress, which are included in the package.",
  options: {
    report: defineOption(acceptString("FILE"), "also write a report with figures, as one HTML file"),
    ...outputOptions,
    threads: threadsOption,
  },
  examples: ["burrows demo", "burrows demo --report demo.html"],
};

export default defineCommand(syntax, async ({ report, output, format, threads }, invocation) => {
  const corpus = join(dirname(resolvePackageFile("./package.json")), "dist/demo");
  const sweep = await loadAnalysis("sweep");
  const settings = resolveOptions(sweep.options);
  const writers = [await createResultWriter(sweep, { output, format }, invocation)];
  if (report) writers.push(await createResultWriter(sweep, { output: report, format: "html" }, invocation));

  writeStderr(
    "Comparing Delta measures on nineteenth-century presidents, using the openings of three annual messages each.",
  );
  const includesProvenance = writers.some((write) => write.includesProvenance);
  const result = await withTerminalJob(invocation, threads, (job) =>
    runCall({ analysis: sweep, inputs: [corpus], settings }, job, includesProvenance),
  );
  for (const write of writers) await write(result);
  writeStderr("\nTo run this on your texts, named like author_title.txt: burrows sweep DIRECTORY");
});
