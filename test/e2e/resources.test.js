// Limits that a cluster or a container puts on the process.
import { spawnSync } from "node:child_process";
import { beforeAll, describe, expect, test } from "vitest";
import { CLI_PATH, createSuiteDirectory, PROJECT_ROOT, runBurrows, withPreload } from "../support/run.js";
import { generateTexts, toFiles } from "../support/synthetic.js";

const GIB = 2 ** 30;
const corpus = createSuiteDirectory(toFiles(generateTexts()));

describe.runIf(process.platform === "linux")("under ulimit -v", () => {
  const runNodeWithLimit = (gibCount, args, options) =>
    spawnSync("sh", ["-c", `ulimit -v ${gibCount * 2 ** 20} && exec "$@"`, "sh", process.execPath, ...args], {
      encoding: "utf8",
      cwd: PROJECT_ROOT,
      ...options,
    });
  const sweepArgs = ["sweep", corpus, ..."--segment 100 --mfw 50:400:10 --measure minkowski:1.5 --norm l2".split(" ")];
  const countWorkersScript = `process.on("worker", () => require("node:fs").writeSync(2, "<worker>"))`;

  let expectedCsv;
  beforeAll(() => void (expectedCsv = runBurrows(...sweepArgs).stdout));

  test.each([
    [4, 0],
    [8, 2],
    // At this limit Node keeps its trap handler, with which only one WebAssembly memory fits.
    [16, 4],
  ])("of %i GiB, the command uses the threads that fit", (gibCount, minWorkerCount) => {
    const args = [CLI_PATH, ...sweepArgs, "--threads", "5"];
    const { status, stdout, stderr } = runNodeWithLimit(gibCount, args, withPreload(countWorkersScript));
    expect([status, stdout], stderr).toEqual([0, expectedCsv]);
    expect(stderr.split("<worker>").length - 1).toBeGreaterThanOrEqual(minWorkerCount);
  });

  test.each([4, 48])("of %i GiB, the library's engines together start no more threads than fit", (gibCount) => {
    const program = `
      import { Engine, sweep } from "burrows";
      const engines = [8, 8].map((threads) => new Engine({ threads, inlineBelowMs: 0 }));
      for (const engine of engines) console.log((await sweep(${JSON.stringify(corpus)}, { mfw: 50, engine })).rows.length);`;
    const { stdout, stderr } = runNodeWithLimit(gibCount, ["--input-type=module", "-e", program]);
    expect(stdout, stderr).toBe("9\n9\n");
  });

  test("a job that does not fit is an error that names the limit and --threads", () => {
    const { status, stderr } = runNodeWithLimit(2, [CLI_PATH, "sweep", corpus, "--segment", "2", "--mfw", "5"]);
    expect([status, stderr]).toEqual([1, expect.stringMatching(/fewer --threads, or raise the limit .*ulimit -v/)]);
  });
});

describe.runIf(process.platform === "linux")("in a container whose usage is at its limit", () => {
  /** Runs a job of over 64 MB, the size from which the available memory is checked. */
  function runInCgroup(procFiles) {
    const cgroupScript = `
      const fs = require("node:fs"), { readFileSync } = fs, files = ${JSON.stringify(procFiles)};
      fs.readFileSync = (path, ...rest) => (/cgroup/.test(path) ? files[path] ?? readFileSync("") : readFileSync(path, ...rest));
      Object.assign(process, { constrainedMemory: () => ${4 * GIB}, availableMemory: () => 1e6 });`;
    const args = ["distances", corpus, "--segment", 6, "--mfw", 3, "--format", "table"];
    return runBurrows(...args, withPreload(cgroupScript));
  }
  const createV2Files = (stats) => ({ "/proc/self/cgroup": "0::/job/7\n", "/sys/fs/cgroup/job/7/memory.stat": stats });

  test.each([
    ["v2", createV2Files(`anon 9\ninactive_file ${GIB}\nactive_file ${2 * GIB}\n`)],
    [
      "v1 without a namespace",
      {
        "/proc/self/cgroup": "4:memory:/docker/7\n0::/\n",
        "/sys/fs/cgroup/memory/memory.stat": `inactive_file 0\ntotal_inactive_file ${3 * GIB}\n`,
      },
    ],
  ])("page cache counts as available (cgroup %s)", (_, procFiles) => {
    expect(runInCgroup(procFiles).status).toBe(0);
  });

  test("the memory of other processes does not", () => {
    const { stderr } = runInCgroup(createV2Files(`anon ${4 * GIB}\ninactive_file 1000000\nactive_file 1000000\n`));
    expect(stderr).toMatch(/needs about .* and 3 MB is available/);
  });
});
