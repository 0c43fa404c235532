// Compiles the kernels with their assertions, for the tests. A failed assertion throws with its message and source position.
import { once } from "node:events";
import { isMainThread, Worker } from "node:worker_threads";
import { compileKernels, embedBinary } from "./kernels.js";

export { sources } from "./kernels.js";

/** Compiles on a worker thread, in parallel with the other steps. */
export async function build() {
  await once(new Worker(import.meta.filename), "exit");
}

if (!isMainThread) {
  await compileKernels("debug");
  embedBinary("dist/kernels.debug.wasm", "dist/kernels.debug.ts");
}
