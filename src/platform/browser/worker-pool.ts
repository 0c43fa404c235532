import type { WorkerPool } from "../types.ts";

/** In a browser, every task runs on the calling thread. */
export function createWorkerPool(_workerCount: number): WorkerPool | undefined {
  return undefined;
}
