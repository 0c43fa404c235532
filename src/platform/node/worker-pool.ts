import type { Piscina } from "piscina";
import type { Submission, WorkerPool } from "../types.ts";
import { countAvailableWorkers, getWorkerResourceLimits } from "./address-space.ts";
import { findPackageRequire } from "./package-files.ts";

class PiscinaPool implements WorkerPool {
  readonly #piscina: Piscina;

  constructor(require: NodeJS.Require, workerCount: number) {
    // The build's bundle of Piscina loads in a quarter of the time that the package takes.
    const { Piscina } = require("./dist/piscina.cjs") as typeof import("piscina");
    this.#piscina = new Piscina({
      filename: require.resolve("./dist/worker.cjs"),
      minThreads: workerCount,
      maxThreads: workerCount,
      execArgv: [],
      resourceLimits: getWorkerResourceLimits(),
      recordTiming: false,
    });
    // A worker that dies while idle has no request to reject, and an unhandled error event would end the process.
    this.#piscina.on("error", () => {});
  }

  submit(requests: readonly unknown[]): Submission {
    const controllers = requests.map(() => new AbortController());
    return {
      responses: requests.map((request, index) => this.#piscina.run(request, { signal: controllers[index].signal })),
      terminate(delayMs) {
        setTimeout(() => controllers.forEach((controller) => controller.abort()), delayMs).unref();
      },
    };
  }

  close(): Promise<void> {
    return this.#piscina.destroy();
  }
}

/**
 * Starts `workerCount` workers, which are replaced when they die and never keep an idle process alive. Returns
 * `undefined` in a bundle that was deployed without the package, since workers start from the package's files, and if
 * the address space cannot hold a worker.
 */
export function createWorkerPool(workerCount: number): WorkerPool | undefined {
  const require = findPackageRequire();
  const fittedCount = Math.min(workerCount, countAvailableWorkers());
  return require && fittedCount > 0 ? new PiscinaPool(require, fittedCount) : undefined;
}
