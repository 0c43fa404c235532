import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { Job } from "../../../src/engine/job.ts";
import { defineTask } from "../../../src/engine/task.ts";
import { withWorkspace } from "../../../src/engine/workspace.ts";
import { distances, Engine, LimitError, sweep } from "../../../src/api/index.ts";
import { PROJECT_ROOT } from "../../support/run.js";
import { generateTexts } from "../../support/synthetic.js";

const texts = generateTexts();
const slowSweep = { measure: "minkowski:1.5,minkowski:2.5", norm: "l1,l2", segment: 20, mfw: "1:400:1" };

function createEngine(settings) {
  const engine = new Engine(settings);
  onTestFinished(() => engine.close());
  return engine;
}

/** Runs a Node program that has `burrows`, `texts` and `slowSweep` in scope. */
function runProgram(body) {
  const preamble = `import * as burrows from "${pathToFileURL(join(PROJECT_ROOT, "dist/index.js")).href}";
    const texts = ${JSON.stringify(texts)}, slowSweep = ${JSON.stringify(slowSweep)};`;
  return spawnSync(process.execPath, ["--input-type=module"], {
    input: preamble + body,
    encoding: "utf8",
    timeout: 60_000,
  });
}

test("an idle pool lets the process exit", () => {
  const { status, stdout } = runProgram(`
    const engine = new burrows.Engine({ threads: 3, inlineBelowMs: 0 });
    console.log((await burrows.sweep(texts, { mfw: 50, engine })).rows.length);`);
  expect([status, stdout]).toEqual([0, "9\n"]);
});

test("a small job starts no worker", () => {
  const { stdout } = runProgram(`
    let workerCount = 0;
    process.on("worker", () => workerCount++);
    await burrows.sweep(texts, { mfw: 50, threads: 4 });
    setImmediate(() => console.log(workerCount));`);
  expect(stdout).toBe("0\n");
});

test("a worker that dies fails its job with an error, and is replaced", () => {
  const { status, stdout } = runProgram(`
    const workers = [];
    process.on("worker", (worker) => workers.push(worker));
    const engine = new burrows.Engine({ threads: 2, inlineBelowMs: 0 });
    let isTerminated = false;
    const onProgress = ({ stage, done }) => {
      if (stage !== "sweeping" || done < 4 || isTerminated) return;
      isTerminated = true;
      workers[0].terminate();
    };
    await burrows.sweep(texts, { ...slowSweep, engine, onProgress }).catch((error) => console.log(error.message));
    console.log((await burrows.sweep(texts, { mfw: 50, engine })).rows.length);`);
  expect(stdout).toMatch(/^A worker thread failed: .*\n9\n$/);
  expect(status).toBe(0);
});

test.each([false, true])(
  "a signal cancels a running job, and the engine remains usable (useCallingThread: %s)",
  async (useCallingThread) => {
    const engine = createEngine({ threads: 2, useCallingThread });
    const controller = new AbortController();
    const onProgress = ({ stage }) => stage === "sweeping" && controller.abort(new Error("cancelled"));
    await expect(sweep(texts, { ...slowSweep, engine, signal: controller.signal, onProgress })).rejects.toThrow(
      "cancelled",
    );
    expect((await sweep(texts, { mfw: 50, engine })).rows).toHaveLength(9);
  },
);

test("concurrent calls return the same results as sequential ones", async () => {
  const mfwSizes = [20, 50, 90, 140, 200, 300];
  for (const engine of [
    createEngine({ threads: 2, inlineBelowMs: 0 }),
    createEngine({ threads: 1, useCallingThread: true }),
  ]) {
    const concurrentResults = await Promise.all(mfwSizes.map((mfw) => distances(texts, { mfw, engine })));
    for (const [index, mfw] of mfwSizes.entries())
      expect(concurrentResults[index]).toEqual(await distances(texts, { mfw }));
  }
});

test("an error in a worker reaches the caller", async () => {
  const unregisteredTask = defineTask("no-such", async () => {});
  await expect(
    createEngine({ threads: 2, inlineBelowMs: 0 }).run(unregisteredTask, {}, { itemCount: 3, estimatedMs: 1 }),
  ).rejects.toThrow('The task "no-such"');
});

test("a closed engine rejects calls", async () => {
  const engine = createEngine();
  await engine.close();
  await expect(distances(texts, { engine })).rejects.toMatchObject({
    message: expect.stringContaining("closed"),
    option: "engine",
  });
});

test("a workspace works above 2 GiB, and throws beyond 4 GiB", () => {
  withWorkspace((workspace) => {
    workspace.allocate(Uint8Array, 3 * 2 ** 30);
    expect([...workspace.copyOut(Float64Array, workspace.copyIn(Float64Array.of(1, 2)), 2)]).toEqual([1, 2]);
    expect(() => workspace.allocate(Uint8Array, 2 ** 30)).toThrow(LimitError);
  });
});

test.each([
  ["of 4 GiB", (buffer) => new Uint32Array(buffer, 0, 2 ** 30)],
  ["that starts beyond 4 GiB", (buffer) => new Uint32Array(buffer, 2 ** 32, 2)],
])("a task receives every element of an array %s", async (_, createView) => {
  const cells = createView(new SharedArrayBuffer(2 ** 32 + 8));
  cells[cells.length - 1] = 7;
  const lastCellTask = defineTask("last-cell", async ({ blocks }) => blocks[0].cells.at(-1));
  const engine = createEngine({ threads: 2, inlineBelowMs: 0 });
  expect(await engine.run(lastCellTask, { blocks: [{ cells }] }, { itemCount: 3, estimatedMs: 1 })).toEqual([7]);
});

test("a task that needs much memory on each thread gets fewer threads, and is rejected only if one does not fit", async () => {
  const engine = createEngine({ threads: 4, inlineBelowMs: 0 });
  const job = new Job(engine, {}, { memoryLimit: { bytes: 250, settingName: "the limit" } });
  expect([100, 250].map((byteCount) => job.getMaxThreads(byteCount, "This", ""))).toEqual([2, 1]);
  expect(() => job.getMaxThreads(251, "This", "")).toThrow(LimitError);

  const callingEngine = createEngine({ threads: 4, useCallingThread: true, inlineBelowMs: 0 });
  // A worker would not find this task.
  const listTask = defineTask("list-items", (_, { items }) => Array.fromAsync(items));
  expect(await callingEngine.run(listTask, {}, { itemCount: 4, estimatedMs: 1, maxThreads: 1 })).toEqual([
    [0, 1, 2, 3],
  ]);
});
