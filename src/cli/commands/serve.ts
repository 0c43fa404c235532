import { basename, extname } from "node:path";
import type { Upload } from "../../server/protocol/channel.ts";
import { serverOptions } from "../../server/protocol/settings.ts";
import { readFileShared } from "../../storage/files.ts";
import { UsageError } from "../../utils/errors.ts";
import { defineCommand } from "../command.ts";
import { writeStderr, writeStdout } from "../output.ts";
import { threadsOption } from "../terminal-job.ts";

/** A second signal finds no listener, and ends the process at once. */
function waitForSignal(): Promise<void> {
  const signals = ["SIGTERM", "SIGINT"];
  return new Promise((resolve) => {
    const onSignal = (): void => {
      for (const signal of signals) process.off(signal, onSignal);
      resolve();
    };
    for (const signal of signals) process.on(signal, onSignal);
  });
}

/** Returns the files by id. */
async function loadUploads(paths: string[]): Promise<Map<string, Upload>> {
  const uploads = new Map<string, Upload>();
  for (const path of paths) {
    const id = basename(path, extname(path));
    if (uploads.has(id)) throw new UsageError(`Two files would have the id "${id}". Rename one.`);
    const { kind, value } = await (await import("../../server/job/call.ts")).decodeInput(readFileShared(path), path);
    uploads.set(id, { kind, value: (await import("../../server/protocol/packed-value.ts")).packValue(value) });
    writeStderr(`${path} is the ${kind} "${id}".`);
  }
  return uploads;
}

export default defineCommand(
  {
    usage: "serve [FILE…]",
    summary: "Serve the analyses over HTTP. Each FILE, a model, saved index or table, is loaded with its name as id.",
    options: { ...serverOptions, threads: threadsOption },
    examples: ["burrows serve", "burrows serve novels.burrows novels-ridge.model --port 0"],
  },
  async ({ token = process.env.BURROWS_TOKEN || undefined, ...settings }, { operands: paths }) => {
    const pinnedUploads = await loadUploads(paths);
    const { startServer } = await import("../../server/server.ts");
    const pendingSignal = waitForSignal();
    const { url, drain } = await startServer({ ...settings, token }, pinnedUploads, (stack) =>
      writeStderr(`burrows: ${stack}`),
    );
    writeStdout([`${url}\n`]);
    await pendingSignal;
    await drain();
  },
);
