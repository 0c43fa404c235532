import { getAvailableMemory } from "#platform";
import { LimitError } from "../utils/errors.ts";
import { formatBytes } from "../utils/format.ts";
import type { Engine, RunPlan } from "./engine.ts";
import type { Task } from "./task.ts";

export interface Progress {
  /** The current stage, as a present participle: "counting", "sweeping". */
  stage: string;
  done: number;
  total: number;
  /** The approximate time of the whole stage on one core. */
  estimatedMs?: number;
}

/** How the caller of an analysis observes and cancels it. */
export interface JobCallbacks {
  signal?: AbortSignal | undefined;
  onProgress?: ((progress: Progress) => void) | undefined;
  /** Receives what the command writes to standard error: what was read, skipped or truncated. */
  onNotice?: ((notice: string) => void) | undefined;
  /** Receives result rows in batches as they are finished, from an analysis that streams them. */
  onRows?(this: void, rows: object[]): void;
}

/** The callbacks of a job, with those that only burrows itself sets. */
interface AllCallbacks extends JobCallbacks {
  onSettings?: ((variants: Record<string, unknown>[]) => void) | undefined;
}

/** What the interface that runs a job imposes on it. */
export interface JobPolicy {
  /** A limit on the memory of one stage, below what is available, and the name of the setting that raises it. */
  memoryLimit?: { bytes: number; settingName: string };
  /** Paths that are never texts of a corpus, such as the metadata file that an option names. */
  excludedPaths?: readonly string[];
}

/** Smaller allocations are not compared with the available memory, which takes a system call. */
const MEMORY_CHECK_MIN_BYTES = 64 * 2 ** 20;

/** One call of an analysis: what the layers below need in order to compute, report progress and be cancelled. */
export class Job {
  readonly engine: Engine;
  readonly callbacks: AllCallbacks;
  readonly policy: JobPolicy;

  constructor(engine: Engine, callbacks: AllCallbacks = {}, policy: JobPolicy = {}) {
    this.engine = engine;
    this.callbacks = callbacks;
    this.policy = policy;
  }

  /** Returns a job with some callbacks replaced. It has the same signal and policy. */
  withCallbacks(callbacks: Omit<AllCallbacks, "signal">): Job {
    return new Job(this.engine, { ...this.callbacks, ...callbacks }, this.policy);
  }

  /** For work that would repeat notices already given. Its settings are not reported either. */
  withoutNotices(): Job {
    return this.withCallbacks({ onNotice: undefined, onSettings: undefined });
  }

  /** Without notices and progress, for one of many steps whose progress the caller reports. */
  withoutReporting(): Job {
    return this.withoutNotices().withCallbacks({ onProgress: undefined });
  }

  emitNotice(text: string): void {
    this.callbacks.onNotice?.(text);
  }

  /**
   * Tells provenance the values that are in effect for some options, where they may differ from those passed. An option
   * that has no effect is `undefined`. A run that compares several variants of the settings passes each.
   */
  reportSettings(...variants: Record<string, unknown>[]): void {
    this.callbacks.onSettings?.(variants);
  }

  /** Divides `task` among the engine's threads, and returns each thread's result, in no fixed order. */
  run<Input, Output>(
    task: Task<Input, Output>,
    input: Input,
    plan: Omit<RunPlan, "signal"> & { stage: string },
  ): Promise<Output[]> {
    const { signal, onProgress } = this.callbacks;
    const onTick = (completedCount: number): void => {
      plan.onTick?.(completedCount);
      onProgress?.({ stage: plan.stage, done: completedCount, total: plan.itemCount, estimatedMs: plan.estimatedMs });
    };
    if (onProgress) onTick(0);
    return this.engine.run(task, input, { ...plan, signal, onTick: (onProgress ?? plan.onTick) && onTick });
  }

  /** Throws a LimitError if `byteCount` would not fit. `operationLabel` starts the message, and `hint` names what to change. */
  assertMemoryAvailable(byteCount: number, operationLabel: string, hint: string): void {
    const createError = (limit: string): LimitError =>
      new LimitError(`${operationLabel} needs about ${formatBytes(byteCount)} of memory, and ${limit}. ${hint}`, {
        code: "OUT_OF_MEMORY",
      });
    const { memoryLimit } = this.policy;
    if (memoryLimit && byteCount > memoryLimit.bytes)
      throw createError(`${memoryLimit.settingName} is ${formatBytes(memoryLimit.bytes)}`);
    if (byteCount < MEMORY_CHECK_MIN_BYTES) return;
    const availableBytes = getAvailableMemory();
    if (byteCount > availableBytes) throw createError(`${formatBytes(availableBytes)} is available`);
  }

  /**
   * Returns the `maxThreads` of a task that needs `bytesPerThread` on each thread. Further threads take at most half of
   * the available memory. Throws like `assertMemoryAvailable` if not even one fits.
   */
  getMaxThreads(bytesPerThread: number, operationLabel: string, hint: string): number {
    this.assertMemoryAvailable(bytesPerThread, operationLabel, hint);
    const budgetBytes = Math.min(getAvailableMemory() / 2, this.policy.memoryLimit?.bytes ?? Infinity);
    return Math.max(1, Math.floor(budgetBytes / bytesPerThread));
  }
}
