// Writes to the standard streams and to files. The calls are synchronous, since creating a stream takes longer than
// writing most results.
import {
  closeSync,
  existsSync,
  fchmodSync,
  fstatSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writev,
  writevSync,
} from "node:fs";
import { basename, dirname, join, parse } from "node:path";
import { promisify } from "node:util";
import { batchChunks } from "../formats/batches.ts";
import { escapeControlCharacters } from "../formats/terminal.ts";
import type { Chunks } from "../formats/view.ts";
import { getSystemErrorReason, InputError } from "../utils/errors.ts";

export const STDOUT = 1;
export const STDERR = 2;

const TERMINATION_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

const getStandardStream = (descriptor: number): NodeJS.WriteStream =>
  descriptor === STDOUT ? process.stdout : process.stderr;

/** Creates `process.stdout` or `process.stderr` only for a character device other than /dev/null. */
export function isTerminal(descriptor: typeof STDOUT | typeof STDERR): boolean {
  const stats = fstatSync(descriptor);
  if (!stats.isCharacterDevice() || stats.rdev === statSync("/dev/null", { throwIfNoEntry: false })?.rdev) return false;
  return getStandardStream(descriptor).isTTY;
}

/** Returns `buffers` without their first `byteCount` bytes. */
function skipBytes(buffers: Uint8Array[], byteCount: number): Uint8Array[] {
  let skippedCount = 0;
  while (skippedCount < buffers.length && byteCount >= buffers[skippedCount].length)
    byteCount -= buffers[skippedCount++].length;
  return skippedCount < buffers.length
    ? [buffers[skippedCount].subarray(byteCount), ...buffers.slice(skippedCount + 1)]
    : [];
}

function writeBuffers(descriptor: number, buffers: Uint8Array[]): void {
  for (let remainingBuffers = skipBytes(buffers, 0); remainingBuffers.length > 0;) {
    try {
      remainingBuffers = skipBytes(remainingBuffers, writevSync(descriptor, remainingBuffers));
    } catch (error) {
      // A non-blocking pipe is full. Sleep for 1 ms, and retry.
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

function writeChunks(descriptor: number, chunks: Chunks): void {
  for (const batch of batchChunks(chunks)) writeBuffers(descriptor, batch);
}

/** A Windows console would show raw bytes in its code page. Node's stream for a terminal converts them from UTF-8. */
function writeStandardStream(descriptor: typeof STDOUT | typeof STDERR, chunks: Chunks): void {
  if (!isTerminal(descriptor)) return writeChunks(descriptor, chunks);
  const stream = getStandardStream(descriptor);
  // A terminal that has hung up must not end a job whose result goes to a file.
  if (stream.listenerCount("error") === 0) stream.on("error", () => {});
  for (const batch of batchChunks(chunks)) stream.write(Buffer.concat(batch));
}

/** Converts a system error to an InputError. EPIPE is unchanged, since it only means that the reader closed the pipe. */
function toWriteError(error: unknown, destination: string): unknown {
  const { syscall, code } = error as NodeJS.ErrnoException;
  if (!syscall || code === "EPIPE") return error;
  return new InputError(`Cannot write ${destination}: ${getSystemErrorReason(error as Error)}.`, {
    code: "UNWRITABLE_FILE",
  });
}

export function writeStdout(chunks: Chunks): void {
  try {
    writeStandardStream(STDOUT, chunks);
  } catch (error) {
    throw toWriteError(error, "to standard output");
  }
}

/** Writes a notice or an error as a line, with its control characters escaped. */
export function writeStderr(text: string): void {
  try {
    writeStandardStream(STDERR, [`${text.split("\n").map(escapeControlCharacters).join("\n")}\n`]);
  } catch {
    // A closed standard error must not fail the job.
  }
}

/** Until the returned function is called, a signal that ends the process removes this file first. */
function removeOnSignal(path: string): () => void {
  const removeListeners = (): void => TERMINATION_SIGNALS.forEach((signal) => process.off(signal, onSignal));
  function onSignal(signal: NodeJS.Signals): void {
    rmSync(path, { force: true });
    removeListeners();
    process.kill(process.pid, signal);
  }
  for (const signal of TERMINATION_SIGNALS) process.on(signal, onSignal);
  return removeListeners;
}

/**
 * Each batch but the last is written on another thread while the next is encoded. Signal listeners are added only if
 * there are several batches, since adding them takes longer than writing one.
 */
async function writeTempFile(tempPath: string, chunks: Chunks, mode: number | undefined): Promise<void> {
  using cleanup = new DisposableStack();
  const descriptor = cleanup.adopt(openSync(tempPath, "wx"), closeSync);
  if (mode !== undefined) fchmodSync(descriptor, mode);
  const batches = batchChunks(chunks);
  let [batch, nextBatch] = [batches.next().value!, batches.next().value];
  if (nextBatch) cleanup.defer(removeOnSignal(tempPath));
  while (nextBatch) {
    const pendingWrite = promisify(writev)(descriptor, batch);
    const pendingBatch = Promise.try(() => batches.next().value);
    // The file must stay open until the write completes, even if encoding the next batch failed.
    await Promise.allSettled([pendingWrite, pendingBatch]);
    writeBuffers(descriptor, skipBytes(batch, (await pendingWrite).bytesWritten));
    [batch, nextBatch] = [nextBatch, await pendingBatch];
  }
  writeBuffers(descriptor, batch);
}

function writeInPlace(path: string, chunks: Chunks): void {
  using cleanup = new DisposableStack();
  writeChunks(cleanup.adopt(openSync(path, "w"), closeSync), chunks);
}

/** Renames a finished file to the first of NAME-2.EXT, NAME-3.EXT, … that is unused, if it can. Returns its path. */
function keepBesideTarget(tempPath: string, targetPath: string): string {
  const { dir, name, ext } = parse(targetPath);
  for (let suffix = 2; ; suffix++) {
    const keptPath = join(dir, `${name}-${suffix}${ext}`);
    if (existsSync(keptPath)) continue;
    try {
      renameSync(tempPath, keptPath);
      return keptPath;
    } catch {
      return tempPath;
    }
  }
}

/** Windows cannot replace a file that a program such as Excel has open. The finished result is then kept beside it. */
function replaceFile(tempPath: string, targetPath: string): void {
  try {
    renameSync(tempPath, targetPath);
  } catch (cause) {
    const keptPath = keepBesideTarget(tempPath, targetPath);
    throw new InputError(
      `Cannot replace ${targetPath}: ${getSystemErrorReason(cause as Error)}. Another program may have it open. The result is in ${keptPath}.`,
      { code: "UNWRITABLE_FILE", cause },
    );
  }
}

/** Writes a temporary file in the same directory and renames it, so that `path` never has partial content. */
export async function writeAtomically(path: string, chunks: Chunks): Promise<void> {
  let targetPath = path;
  let tempPath: string | undefined;
  try {
    const existingStats = statSync(path, { throwIfNoEntry: false });
    // A device or a named pipe cannot be replaced.
    if (existingStats && !existingStats.isFile()) return writeInPlace(path, chunks);
    if (existingStats) targetPath = realpathSync(path);
    tempPath = join(dirname(targetPath), `.${basename(targetPath).slice(0, 50)}.${process.pid}-${Date.now()}.tmp`);
    await writeTempFile(tempPath, chunks, existingStats?.mode);
  } catch (error) {
    if (tempPath) rmSync(tempPath, { force: true });
    throw toWriteError(error, path);
  }
  replaceFile(tempPath, targetPath);
}
