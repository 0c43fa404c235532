export function getCoreCount(): number {
  return navigator.hardwareConcurrency;
}

/** Browsers do not report free memory. This is the address space of one WebAssembly memory. */
export function getAvailableMemory(): number {
  return 2 ** 32;
}

export function getAddressSpaceLimit(): number {
  return Infinity;
}

export function fitThreadCount(threadCount: number): number {
  return threadCount;
}

export function createKernelMemory(initialPageCount: number): WebAssembly.Memory {
  return new WebAssembly.Memory({ initial: initialPageCount });
}

/** A message task, since `setTimeout` waits at least 4 ms when nested. */
export function yieldToEventLoop(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}

export function formatValue(value: unknown): string {
  return typeof value === "object" && value !== null ? Object.prototype.toString.call(value) : String(value);
}
