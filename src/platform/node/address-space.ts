// Fits threads and WebAssembly memories into a limit on the address space (`ulimit -v`, RLIMIT_AS), which clusters set.
// V8 aborts the process if it cannot reserve addresses for a thread, so they are budgeted in advance.
import { readProcFile } from "./proc-files.ts";
import { getCoreCount } from "./system.ts";

const MIB = 2 ** 20;
const PAGE_BYTES = 2 ** 16;
const MAX_MEMORY_BYTES = 4096 * MIB;
/** Fewer threads are used rather than give each memory less than this. */
const MIN_MEMORY_BYTES = 512 * MIB;
/** A task's workspace, and one for a step inside it. */
const MEMORIES_PER_THREAD = 2;

/** V8's default is 512 MiB per thread. */
const CODE_RANGE_MIB = 32;
/** A worker with that code range reserves about 400 MiB as it starts. The rest is for its heap. */
const WORKER_BYTES = 512 * MIB;

/** With the trap handler, each memory reserves this much whatever its maximum, and needs no bounds checks. */
const GUARDED_MEMORY_BYTES = 8192 * MIB;
/** Below this limit, Node disables the trap handler itself. */
const MIN_TRAP_HANDLER_LIMIT = 2 * GUARDED_MEMORY_BYTES;
const DISABLE_TRAP_HANDLER_FLAG = "--disable-wasm-trap-handler";

/** The key of the environment data that tells workers the maximum size of a memory. */
const MEMORY_BYTES_KEY = "burrows:memoryBytes";

let limitBytes: number | undefined;

/** Returns Infinity if there is no limit. */
export function getAddressSpaceLimit(): number {
  return (limitBytes ??= Number(/^Max address space +(\d+)/m.exec(readProcFile("/proc/self/limits"))?.[1] ?? Infinity));
}

const isLimited = (): boolean => getAddressSpaceLimit() < Infinity;
const loadWorkerThreads = (): typeof import("node:worker_threads") => process.getBuiltinModule("node:worker_threads");

function getFreeBytes(): number {
  return getAddressSpaceLimit() - 1024 * Number(/^VmSize:\s+(\d+)/m.exec(readProcFile("/proc/self/status"))![1]);
}

function hasTrapHandler(): boolean {
  const nodeFlags = [...process.execArgv, process.env.NODE_OPTIONS].join(" ");
  return getAddressSpaceLimit() >= MIN_TRAP_HANDLER_LIMIT && !nodeFlags.includes(DISABLE_TRAP_HANDLER_FLAG);
}

function getMaxMemoryBytes(): number {
  return (loadWorkerThreads().getEnvironmentData(MEMORY_BYTES_KEY) as number | undefined) ?? MAX_MEMORY_BYTES;
}

/** Returns how many more workers fit, each with its memories. One memory's size is left for shared arrays. */
export function countAvailableWorkers(): number {
  if (!isLimited()) return Infinity;
  const memoryBytes = hasTrapHandler() ? GUARDED_MEMORY_BYTES : MIN_MEMORY_BYTES;
  return Math.max(0, Math.floor((getFreeBytes() - memoryBytes) / (WORKER_BYTES + MEMORIES_PER_THREAD * memoryBytes)));
}

/** Returns how many of `threadCount` threads fit, at least 1, and sizes later memories so that each gets its part. */
export function fitThreadCount(threadCount: number): number {
  if (!isLimited()) return threadCount;
  const fittedCount = Math.max(1, Math.min(threadCount, countAvailableWorkers()));
  const memoryBytes = (getFreeBytes() - fittedCount * WORKER_BYTES) / (MEMORIES_PER_THREAD * fittedCount);
  if (fittedCount > 1)
    loadWorkerThreads().setEnvironmentData(MEMORY_BYTES_KEY, Math.min(memoryBytes, getMaxMemoryBytes()));
  return fittedCount;
}

export function getWorkerResourceLimits(): { codeRangeSizeMb?: number } {
  return isLimited() ? { codeRangeSizeMb: CODE_RANGE_MIB } : {};
}

/** Returns a memory that can grow to 4 GiB or to its part of the address space. Throws a RangeError if none fits. */
export function createKernelMemory(initialPageCount: number): WebAssembly.Memory {
  const maxBytes = isLimited() ? Math.min(getMaxMemoryBytes(), getFreeBytes() / 2) : MAX_MEMORY_BYTES;
  const maximum = Math.max(initialPageCount, Math.floor(maxBytes / PAGE_BYTES));
  return new WebAssembly.Memory({ initial: initialPageCount, maximum });
}

/** Replaces this process by one without the trap handler, if the guarded memories of a thread per core do not fit. */
export function restartIfAddressSpaceIsLow(): void {
  if (!isLimited() || !hasTrapHandler() || countAvailableWorkers() >= getCoreCount()) return;
  const args = [DISABLE_TRAP_HANDLER_FLAG, ...process.execArgv, ...process.argv.slice(1)];
  process.execve!(process.execPath, [process.execPath, ...args]);
}
