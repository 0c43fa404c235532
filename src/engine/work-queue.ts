import { createSharedArray } from "../utils/typed-arrays.ts";
import type { Task } from "./task.ts";
import type { TimeSlice } from "./time-slice.ts";
import { withWorkspace } from "./workspace.ts";

const ITEM_COUNT = 0;
const PARTITION_COUNT = 1;
const COMPLETED_COUNT = 2;
const IS_STOPPED = 3;
const CLAIMED_COUNTS = 4;

/**
 * The items of one run, as atomic counters in shared memory. Threads claim one item at a time, so none waits for another.
 * The items form contiguous partitions of equal length. A thread starts in the partition with its own index, and moves
 * to the next when that is exhausted. The layout of `state`:
 *
 *     | itemCount | partitionCount | completedCount | isStopped | claimed count per partition … | started flag per thread … |
 */
export class WorkQueue {
  readonly state: Int32Array;

  constructor(state: Int32Array) {
    this.state = state;
  }

  static create(itemCount: number, partitionCount: number, threadCount: number): WorkQueue {
    const state = createSharedArray(Int32Array, CLAIMED_COUNTS + partitionCount + threadCount);
    state[ITEM_COUNT] = itemCount;
    state[PARTITION_COUNT] = partitionCount;
    return new WorkQueue(state);
  }

  get completedCount(): number {
    return Atomics.load(this.state, COMPLETED_COUNT);
  }

  /** Whether a thread may hold items. One that has not started when all items are claimed need not be awaited. */
  hasStarted(threadIndex: number): boolean {
    return Atomics.load(this.state, this.#getStartedFlagIndex(threadIndex)) === 1;
  }

  /** Makes every further claim fail. */
  stop(): void {
    Atomics.store(this.state, IS_STOPPED, 1);
  }

  /**
   * Marks `threadIndex` as started and runs `task` on items claimed from the queue. Returns `[result]`, or `[]` if every
   * item was already claimed. With `timeSlice`, the event loop runs between items.
   */
  async runTask<Input, Output>(
    threadIndex: number,
    task: Task<Input, Output>,
    input: Input,
    timeSlice?: TimeSlice,
  ): Promise<Output[]> {
    Atomics.store(this.state, this.#getStartedFlagIndex(threadIndex), 1);
    const firstItem = this.#claimItem(threadIndex);
    if (firstItem === undefined) return [];
    const items = this.#iterateItems(threadIndex, firstItem, timeSlice);
    return [await withWorkspace((workspace) => task.run(input, { workspace, items }))];
  }

  #getStartedFlagIndex(threadIndex: number): number {
    return CLAIMED_COUNTS + this.state[PARTITION_COUNT] + threadIndex;
  }

  #claimItem(threadIndex: number): number | undefined {
    const [itemCount, partitionCount] = [this.state[ITEM_COUNT], this.state[PARTITION_COUNT]];
    for (let step = 0; step < partitionCount && !Atomics.load(this.state, IS_STOPPED); step++) {
      const partition = (threadIndex + step) % partitionCount;
      const item =
        Math.floor((itemCount * partition) / partitionCount) + Atomics.add(this.state, CLAIMED_COUNTS + partition, 1);
      if (item < Math.floor((itemCount * (partition + 1)) / partitionCount)) return item;
    }
    return undefined;
  }

  async *#iterateItems(threadIndex: number, firstItem: number, timeSlice?: TimeSlice): AsyncGenerator<number> {
    for (let item: number | undefined = firstItem; item !== undefined; item = this.#claimItem(threadIndex)) {
      yield item;
      Atomics.add(this.state, COMPLETED_COUNT, 1);
      if (timeSlice?.isExpired) await timeSlice.yieldThread();
    }
  }
}
