import type { FileRead } from "#platform";
import type { SerializedError } from "../utils/errors.ts";

/** Asks a worker to join a run. */
export interface WorkerRequest {
  taskName: string;
  input: unknown;
  queueState: Int32Array;
  threadIndex: number;
  /** The calling thread's compiled kernels, so that all threads share their optimized code. */
  kernelModule: WebAssembly.Module;
  /** The calling thread has a read log, to which the response adds. */
  logsReads: boolean;
}

/** `results` is the return value of `WorkQueue.runTask`. */
export type WorkerResponse<Output> = { results: Output[]; reads: FileRead[] } | { error: SerializedError };
