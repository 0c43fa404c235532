import { availableParallelism } from "node:os";

export function getCoreCount(): number {
  return availableParallelism();
}

/** Resolves once pending I/O callbacks and timers have run. */
export function yieldToEventLoop(): Promise<void> {
  return new Promise((resolve) => setImmediate(resolve));
}

/** Formats any value on one line, for an error message. */
export function formatValue(value: unknown): string {
  return process.getBuiltinModule("node:util").inspect(value, { depth: 0, breakLength: Infinity, maxArrayLength: 9 });
}
