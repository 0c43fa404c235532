// Runs each job on a thread of its own, with its own workers. Nothing that a job does can then delay another request or
// outlast its timeout, and the operating system schedules the cores, so that a short job does not wait for a long one.
import { addAbortListener } from "node:events";
import { Worker } from "node:worker_threads";
import type { BirpcReturn } from "birpc";
import PQueue from "p-queue";
import { countAvailableWorkers, fitThreadCount, getWorkerResourceLimits } from "../platform/node/address-space.ts";
import { resolvePackageFile } from "../platform/node/package-files.ts";
import { getCoreCount } from "../platform/node/system.ts";
import { LimitError } from "../utils/errors.ts";
import { formatCount } from "../utils/format.ts";
import { type HostFunctions, type JobThreadFunctions, openChannel } from "./protocol/channel.ts";
import { HttpError } from "./protocol/http-error.ts";
import type { ServerSettings } from "./protocol/settings.ts";

/** A cancelled job has this long to stop before its thread is terminated. */
const TERMINATION_TIMEOUT_MS = 250;

export interface JobThread {
  rpc: BirpcReturn<JobThreadFunctions, Partial<HostFunctions>>;
  terminate(reason: Error): void;
}

/** `file` is a file of the package that calls `serveJobs`. */
export interface ThreadScript {
  file: string;
  argv?: string[];
}

export class JobRunner {
  readonly #script: ThreadScript;
  readonly #settings: ServerSettings;
  readonly #queue: PQueue;
  readonly #threads = new Set<JobThread>();
  /** A stack, so that the most recently used thread, whose code is optimized, is reused first. */
  readonly #idleThreads: JobThread[] = [];

  constructor({ threads = getCoreCount(), ...settings }: ServerSettings, script: ThreadScript) {
    this.#script = script;
    const totalThreadCount = fitThreadCount(settings.jobs * threads);
    const jobs = Math.min(settings.jobs, totalThreadCount);
    this.#settings = { ...settings, jobs, threads: Math.floor(totalThreadCount / jobs) };
    this.#queue = new PQueue({ concurrency: jobs });
    this.#idleThreads.push(this.#startThread());
  }

  get load(): { running: number; waiting: number } {
    return { running: this.#queue.pending, waiting: this.#queue.size };
  }

  /**
   * Runs `startJob` once a job slot is free, in order of arrival, and cancels it if `closeSignal` aborts. If its reply
   * is not the last batch, the thread stays reserved until `closeSignal` aborts, but the slot does not.
   */
  async run<Reply extends object>(
    closeSignal: AbortSignal,
    hostFunctions: HostFunctions,
    startJob: (thread: JobThread["rpc"]) => Promise<Reply>,
  ): Promise<Reply> {
    // The queue's signal aborts only while the job waits, since a cancelled job occupies its slot until it has stopped.
    const waitController = new AbortController();
    using waitListener = addAbortListener(closeSignal, () => waitController.abort(closeSignal.reason));
    const runJob = async (): Promise<Reply> => {
      waitListener[Symbol.dispose]();
      closeSignal.throwIfAborted();
      const thread = this.#acquireThread();
      Object.assign(thread.rpc.$functions, hostFunctions);
      let reply: Reply | undefined;
      try {
        return (reply = await this.#superviseJob(thread, startJob(thread.rpc), closeSignal));
      } finally {
        if (reply && "isLast" in reply && !reply.isLast)
          addAbortListener(closeSignal, () => this.#releaseThread(thread));
        else this.#releaseThread(thread);
      }
    };
    return await this.#queue.add(runJob, { signal: waitController.signal });
  }

  async #superviseJob<Reply>(
    thread: JobThread,
    pendingReply: Promise<Reply>,
    closeSignal: AbortSignal,
  ): Promise<Reply> {
    const { maxSeconds } = this.#settings;
    using cleanup = new DisposableStack();
    let cancellation: Error | undefined;
    const cancelJob = (reason: Error): void => {
      cancellation ??= reason;
      thread.rpc.abortJob().catch(() => {});
      cleanup.use(setTimeout(() => thread.terminate(reason), TERMINATION_TIMEOUT_MS));
    };
    const message = `This job took over ${formatCount(maxSeconds, "second")}. Send a smaller job, or raise the server's --max-seconds.`;
    cleanup.use(setTimeout(() => cancelJob(new LimitError(message, { code: "TIMEOUT" })), 1000 * maxSeconds));
    cleanup.use(addAbortListener(closeSignal, () => cancelJob(closeSignal.reason as Error)));
    return await pendingReply.catch((error: unknown) => Promise.reject(cancellation ?? error));
  }

  #acquireThread(): JobThread {
    const idleThread = this.#idleThreads.pop();
    if (idleThread) return this.#threads.has(idleThread) ? idleThread : this.#acquireThread();
    if (this.#threads.size >= this.#settings.jobs && countAvailableWorkers() === 0)
      throw new HttpError(429, "Too many large responses are in flight. Try again shortly.");
    return this.#startThread();
  }

  #releaseThread(thread: JobThread): void {
    if (this.#idleThreads.length < this.#settings.jobs) this.#idleThreads.push(thread);
    else thread.terminate(new Error("The thread is idle."));
  }

  #startThread(): JobThread {
    const worker = new Worker(resolvePackageFile(this.#script.file), {
      argv: this.#script.argv ?? [],
      workerData: this.#settings,
      resourceLimits: getWorkerResourceLimits(),
    });
    const thread: JobThread = {
      rpc: openChannel(worker, {}),
      terminate: (reason) => {
        this.#threads.delete(thread);
        thread.rpc.$close(reason);
        void worker.terminate();
      },
    };
    const onFailure = (cause: string): void => thread.terminate(new Error(`A worker thread failed: ${cause}`));
    worker.on("error", ({ message }: Error) => onFailure(message)).on("exit", () => onFailure("it exited."));
    worker.unref();
    this.#threads.add(thread);
    return thread;
  }
}
