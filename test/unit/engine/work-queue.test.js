import * as fc from "fast-check";
import { expect, test } from "vitest";
import { WorkQueue } from "../../../src/engine/work-queue.ts";
import { defineTask } from "../../../src/engine/task.ts";

const collectTask = defineTask("collect", async (_, { items }) => {
  const claimedItems = [];
  for await (const item of items) claimedItems.push(item);
  return claimedItems;
});

test("every item is claimed once, for any number of partitions and of threads that start", async () => {
  const smallInteger = fc.integer({ min: 1, max: 6 });
  const checkClaims = async (itemCount, partitionCount, startedThreadCount) => {
    const queue = WorkQueue.create(itemCount, partitionCount, 6);
    const threadResults = await Promise.all(
      Array.from({ length: startedThreadCount }, (_, threadIndex) => queue.runTask(threadIndex, collectTask, {})),
    );
    expect(threadResults.flat(2).sort((a, b) => a - b)).toEqual([...Array(itemCount).keys()]);
    expect(queue.completedCount).toBe(itemCount);
  };
  await fc.assert(fc.property(fc.nat(40), smallInteger, smallInteger, checkClaims));
});
