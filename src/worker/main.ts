// The entry point of each worker thread.
import { type FileRead, withReadLog } from "#platform";
import { WorkQueue } from "../engine/work-queue.ts";
import type { WorkerRequest, WorkerResponse } from "../engine/worker-protocol.ts";
import { setKernelModule } from "../engine/workspace.ts";
import { serializeError } from "../utils/errors.ts";
import { loadTask } from "./tasks.ts";

export default async function handleRequest(request: WorkerRequest): Promise<WorkerResponse<unknown>> {
  const { taskName, input, queueState, threadIndex, kernelModule, logsReads } = request;
  try {
    setKernelModule(kernelModule);
    const task = await loadTask(taskName);
    const runTask = (): Promise<unknown[]> => new WorkQueue(queueState).runTask(threadIndex, task, input);
    const reads: FileRead[] = [];
    return { results: await (logsReads ? withReadLog(reads, runTask) : runTask()), reads };
  } catch (error) {
    return { error: serializeError(error) };
  }
}
