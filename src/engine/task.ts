import type { Workspace } from "./workspace.ts";

/** What a task receives on each thread. */
export interface TaskContext {
  workspace: Workspace;
  /** The indices of the items that this thread claims: at least one, and ascending unless the plan is `contiguous`. */
  items: AsyncIterable<number>;
}

/**
 * Work that divides into numbered items. Each participating thread calls `run` once: it sets up, loops over its items
 * and returns a partial result. The assignment of items to threads varies, so no result may depend on it.
 *
 * Input and output cross threads by structured clone, so large arrays belong in shared memory.
 */
export interface Task<Input, Output> {
  /**
   * How a worker finds the task. A task of one analysis is named `ANALYSIS/TASK` and listed in that analysis's `tasks`.
   * Any other has a line in `src/worker/tasks.ts`.
   */
  name: string;
  run(input: Input, context: TaskContext): Promise<Output>;
}

export type AnyTask = Task<unknown, unknown>;

export function defineTask<Input, Output>(name: string, run: Task<Input, Output>["run"]): Task<Input, Output> {
  return { name, run };
}
