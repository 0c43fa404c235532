// The engine process of the Python and R packages: the server's routes, on a socket that only its user can open.
// `private-server.cjs LANGUAGE` prints the socket's path, and exits when its standard input closes.
import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { getRequestListener } from "@hono/node-server";
import { ANALYSIS_NAMES } from "../analyses/registry.ts";
import { resolveOptions } from "../options/options.ts";
import { getAddressSpaceLimit, restartIfAddressSpaceIsLow } from "../platform/node/address-space.ts";
import { type AppPolicy, createApp } from "../server/app.ts";
import { serverOptions } from "../server/protocol/settings.ts";
import { OPERATION_NAMES } from "./job/operation-names.ts";

/** A socket's path has at most 103 bytes on macOS. */
const MAX_TEMP_PATH_BYTES = 75;

/** Other users can neither enter the directory of the socket, nor write to a named pipe on Windows. */
function createSocketPath(): string {
  if (process.platform === "win32") return `\\\\.\\pipe\\burrows-${randomUUID()}`;
  const parentDirectory = Buffer.byteLength(tmpdir()) > MAX_TEMP_PATH_BYTES ? "/tmp" : tmpdir();
  return join(mkdtempSync(join(parentDirectory, "burrows-")), "socket");
}

/** Relative paths are those of the client, which may have changed its directory since the last request. */
const followWorkingDirectory: AppPolicy["guards"][number] = (context, next) => {
  const directory = context.req.header("burrows-directory");
  if (directory) process.chdir(decodeURIComponent(directory));
  return next();
};

restartIfAddressSpaceIsLow();
const defaultSettings = resolveOptions(serverOptions);
const app = createApp(
  {
    ...defaultSettings,
    threads: undefined,
    // Under `ulimit -v`, concurrent jobs would divide the threads that fit.
    jobs: getAddressSpaceLimit() < Infinity ? 1 : defaultSettings.jobs,
    queue: Infinity,
    maxBody: Infinity,
    maxJob: Infinity,
    maxSeconds: 2_000_000,
    maxUploads: 1e9,
  },
  {
    guards: [followWorkingDirectory],
    onInternalError: () => {},
    operationNames: [...ANALYSIS_NAMES, ...OPERATION_NAMES],
    jobThread: { file: "./dist/private-job-thread.cjs", argv: process.argv.slice(2) },
  },
  new Map(),
);

const socketPath = createSocketPath();
createServer({ requestTimeout: 0 }, getRequestListener(app.fetch)).listen(socketPath, () => {
  process.stdout.write(`${socketPath}\n`);
  // The client reads no more of standard output, so what a user's module prints goes to standard error.
  process.stdout.write = process.stderr.write.bind(process.stderr);
});

/** `process.exit` would wait for the threads. */
function terminate(): void {
  if (process.platform !== "win32") rmSync(dirname(socketPath), { recursive: true, force: true });
  process.kill(process.pid, "SIGKILL");
}

// The operating system closes the pipe however the client ends.
process.stdin.on("close", terminate).resume();
process.on("SIGTERM", terminate).on("SIGHUP", terminate);
// A terminal sends Ctrl-C to the client and to this process. The client cancels its job by closing the connection.
process.on("SIGINT", () => {});
