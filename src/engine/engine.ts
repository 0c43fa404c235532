import { createWorkerPool, fitThreadCount, getCoreCount, getReadLog, type WorkerPool } from "#platform";
import { deserializeError, UsageError } from "../utils/errors.ts";
import { isPlainObject } from "../utils/objects.ts";
import type { Task } from "./task.ts";
import { TimeSlice } from "./time-slice.ts";
import { WorkQueue } from "./work-queue.ts";
import type { WorkerRequest, WorkerResponse } from "./worker-protocol.ts";
import { getKernelModule } from "./workspace.ts";

export interface EngineSettings {
  /** The number of threads that compute. Defaults to the available cores. Under `ulimit -v`, as many as fit. */
  threads?: number | undefined;
  /** Makes the calling thread one of them, which starts soonest but occupies its event loop. */
  useCallingThread?: boolean;
  /** Runs with a smaller `estimatedMs` stay on the calling thread. */
  inlineBelowMs?: number;
}

export interface RunPlan {
  itemCount: number;
  /** The approximate time on one core. It only decides whether workers are used. */
  estimatedMs: number;
  /** Gives each thread a contiguous range of items first, for a task that reuses state from one item to the next. */
  contiguous?: boolean;
  /** Limits the threads that take part, for a task that needs much memory on each. */
  maxThreads?: number;
  signal?: AbortSignal | undefined;
  /** Called periodically with the number of completed items, and once at the end. */
  onTick?: ((completedCount: number) => void) | undefined;
}

export const MAX_THREADS = 256;

/** The approximate overhead of starting workers, and of dispatching to running ones. */
const COLD_POOL_MS = 25;
const WARM_POOL_MS = 2;

const TICK_INTERVAL_MS = 50;
/** After a run fails, a worker has this long to finish its item before it is terminated and replaced. */
const TERMINATION_TIMEOUT_MS = 250;

/** Owns the threads, and divides tasks among them. Any number of runs may be in progress at once. */
export class Engine {
  readonly threads: number;
  readonly #useCallingThread: boolean;
  readonly #inlineBelowMs: number | undefined;
  #pool: WorkerPool | undefined;
  #isClosed = false;

  constructor({
    threads = Math.min(getCoreCount(), MAX_THREADS),
    useCallingThread = false,
    inlineBelowMs,
  }: EngineSettings = {}) {
    if (!Number.isInteger(threads) || threads < 1 || threads > MAX_THREADS)
      throw new UsageError(`\`threads\` expects an integer from 1 to ${MAX_THREADS}, but got ${String(threads)}.`);
    this.threads = fitThreadCount(threads);
    this.#useCallingThread = useCallingThread;
    this.#inlineBelowMs = inlineBelowMs;
  }

  /** Starts the workers if a run of `estimatedMs` would use them, so that they boot while the caller prepares it. */
  prepare(estimatedMs: number): void {
    if (this.#isClosed) throw new UsageError("This `engine` is closed. Create another.");
    const workerCount = this.threads - Number(this.#useCallingThread);
    if (workerCount > 0 && this.#needsWorkers(estimatedMs)) this.#pool ??= createWorkerPool(workerCount);
  }

  /** Runs every item of `task`, and returns the result of each thread that claimed one. Rejects if any item fails. */
  async run<Input, Output>(task: Task<Input, Output>, input: Input, plan: RunPlan): Promise<Output[]> {
    plan.signal?.throwIfAborted();
    const mustRunInline = (this.#useCallingThread && plan.itemCount === 1) || isUncloneable(input);
    this.prepare(mustRunInline ? 0 : plan.estimatedMs);
    const pool = !mustRunInline && this.#needsWorkers(plan.estimatedMs) ? this.#pool : undefined;
    const threadCount = pool ? Math.max(1, Math.min(this.threads, plan.itemCount, plan.maxThreads ?? Infinity)) : 1;
    const workerCount = pool ? threadCount - Number(this.#useCallingThread) : 0;
    const queue = WorkQueue.create(plan.itemCount, plan.contiguous ? threadCount : 1, threadCount);

    const request = { taskName: task.name, input, queueState: queue.state, logsReads: getReadLog() !== undefined };
    const submission = pool?.submit(
      Array.from({ length: workerCount }, (_, threadIndex): WorkerRequest => {
        return { ...request, threadIndex, kernelModule: getKernelModule() };
      }),
    );
    const threadResults = (submission?.responses ?? []).map((response) => unwrapResponse<Output>(response));
    // The calling thread has the last index and starts last, so that the workers have their requests by then.
    if (workerCount < threadCount) threadResults.push(queue.runTask(workerCount, task, input, new TimeSlice()));
    try {
      return await monitorRun(collectResults(threadResults, queue), queue, plan);
    } catch (error) {
      queue.stop();
      submission?.terminate(TERMINATION_TIMEOUT_MS);
      throw error;
    }
  }

  /** Terminates the workers. Runs that are in progress on them reject. */
  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#pool?.close();
  }

  #needsWorkers(estimatedMs: number): boolean {
    return estimatedMs >= (this.#inlineBelowMs ?? (this.#pool ? WARM_POOL_MS : COLD_POOL_MS));
  }
}

/**
 * Whether `value` contains what cannot be sent to another thread: a function, or a typed array that ends beyond 4 GiB,
 * whose offset and length Node silently truncates to 32 bits.
 */
function isUncloneable(value: unknown): boolean {
  if (typeof value !== "object") return typeof value === "function";
  if (ArrayBuffer.isView(value)) return value.byteOffset + value.byteLength >= 2 ** 32;
  return (Array.isArray(value) ? value : isPlainObject(value) ? Object.values(value) : []).some(isUncloneable);
}

async function unwrapResponse<Output>(pendingResponse: Promise<unknown>): Promise<Output[]> {
  const response = (await pendingResponse.catch((cause: Error) => {
    throw new Error(`A worker thread failed: ${cause.message}`, { cause });
  })) as WorkerResponse<Output>;
  if ("error" in response) throw deserializeError(response.error);
  for (const read of response.reads) getReadLog()!.push(read);
  return response.results;
}

/** When one thread finishes, all items are claimed, so workers that are still booting are not awaited. */
async function collectResults<Output>(threadResults: Promise<Output[]>[], queue: WorkQueue): Promise<Output[]> {
  await Promise.race(threadResults);
  const startedResults = threadResults.filter((_, threadIndex) => queue.hasStarted(threadIndex));
  return (await Promise.all(startedResults)).flat(1) as Output[];
}

/** Calls `onTick` until `pendingResult` settles. Rejects as soon as `signal` aborts or `onTick` throws. */
async function monitorRun<T>(pendingResult: Promise<T>, queue: WorkQueue, plan: RunPlan): Promise<T> {
  const { itemCount, signal, onTick } = plan;
  const { promise: failure, reject } = Promise.withResolvers<never>();
  const onAbort = (): void => reject(signal?.reason);
  const reportProgress = (): void => {
    try {
      onTick?.(queue.completedCount);
    } catch (error) {
      reject(error);
    }
  };
  const timer = onTick && setInterval(reportProgress, TICK_INTERVAL_MS);
  signal?.addEventListener("abort", onAbort);
  try {
    const result = await Promise.race([pendingResult, failure]);
    signal?.throwIfAborted();
    onTick?.(itemCount);
    return result;
  } finally {
    clearInterval(timer);
    signal?.removeEventListener("abort", onAbort);
  }
}
