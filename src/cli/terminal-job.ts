import { Engine, MAX_THREADS } from "../engine/engine.ts";
import { Job, type JobCallbacks } from "../engine/job.ts";
import { formatMentionsAsFlags } from "../options/flags.ts";
import { defineOption } from "../options/options.ts";
import { acceptInteger } from "../options/values.ts";
import type { Invocation } from "./command.ts";
import { isTerminal, STDERR, writeStderr } from "./output.ts";
import { ProgressBar } from "./progress.ts";

export const threadsOption = defineOption(
  acceptInteger(1, MAX_THREADS),
  "number of threads (default: the available cores)",
);

/** Runs `callback` with a job whose notices and progress go to standard error. */
export async function withTerminalJob<T>(
  { options, optionPaths }: Invocation,
  threads: number | undefined,
  callback: (job: Job) => Promise<T>,
): Promise<T> {
  const progressBar = isTerminal(STDERR) ? new ProgressBar() : undefined;
  const callbacks: JobCallbacks = {
    onProgress: progressBar && ((progress) => progressBar.update(progress)),
    onNotice(notice) {
      progressBar?.clear();
      writeStderr(formatMentionsAsFlags(notice, options));
    },
  };
  try {
    return await callback(
      new Job(new Engine({ threads, useCallingThread: true }), callbacks, { excludedPaths: optionPaths }),
    );
  } finally {
    progressBar?.clear();
  }
}
