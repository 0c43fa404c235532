import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync, openSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { CLI_PATH, runBurrows, createTempDirectory, withPreload } from "../support/run.js";
import { toFiles, generateTexts } from "../support/synthetic.js";

const files = toFiles(generateTexts());

/** Sends `signal` to a run that is replacing an earlier result, and returns the state of the output directory. */
async function interruptWrite(signal) {
  const directory = createTempDirectory({ "distances.csv": "the earlier result" });
  const output = join(directory, "distances.csv");
  const child = spawn(
    process.execPath,
    [CLI_PATH, "distances", createTempDirectory(files), "--segment", "6", "-o", output],
    {
      stdio: "ignore",
    },
  );
  const isWriting = () => readdirSync(directory).some((name) => statSync(join(directory, name)).size > 3e6);
  await expect.poll(isWriting, { interval: 2, timeout: 60_000 }).toBe(true);
  child.kill(signal);
  expect(await once(child, "exit")).toEqual([null, signal]);
  return { names: readdirSync(directory), content: readFileSync(output, "utf8") };
}

test("killing the process while it writes leaves the earlier file intact", async () => {
  expect((await interruptWrite("SIGKILL")).content).toBe("the earlier result");
});

test.each(["SIGINT", "SIGTERM"])("%s while it writes leaves no temporary file either", async (signal) => {
  expect(await interruptWrite(signal)).toEqual({ names: ["distances.csv"], content: "the earlier result" });
});

test("the result is written even if standard error is closed", async () => {
  const [corpus, output] = [createTempDirectory(files), join(createTempDirectory(), "counts.csv")];
  const child = spawn(process.execPath, [CLI_PATH, "count", corpus, "-o", output]);
  child.stderr.destroy();
  expect(await once(child, "exit")).toEqual([0, null]);
  expect(readFileSync(output, "utf8")).toBe(runBurrows("count", corpus).stdout);
});

test.skipIf(!existsSync("/dev/full"))("a full disk is reported as the cause", () => {
  const descriptor = openSync("/dev/full", "w");
  onTestFinished(() => closeSync(descriptor));
  const { status, stderr } = runBurrows("count", createTempDirectory(files), { stdio: ["ignore", descriptor, "pipe"] });
  expect(status).toBe(1);
  expect(stderr).toMatch(/burrows: Cannot write to standard output: no space left on device\.\n$/);
});

test("a result that cannot replace a file that another program has open is kept beside it", () => {
  const corpus = createTempDirectory(files);
  const directory = createTempDirectory({ "counts.csv": "open in a spreadsheet", "counts-2.csv": "an earlier copy" });
  const lockScript = `
    const fs = require("node:fs"), { renameSync } = fs;
    fs.renameSync = (from, to) => {
      if (!to.endsWith("counts.csv")) return renameSync(from, to);
      throw Object.assign(new Error("EPERM: operation not permitted, rename"), { code: "EPERM", syscall: "rename" });
    };`;
  const { status, stderr } = runBurrows("count", corpus, "-o", join(directory, "counts.csv"), withPreload(lockScript));
  expect([status, stderr]).toEqual([
    1,
    expect.stringMatching(/not permitted\..* The result is in .*counts-3\.csv\.\n$/),
  ]);
  const contents = readdirSync(directory).map((name) => [name, readFileSync(join(directory, name), "utf8")]);
  expect(Object.fromEntries(contents)).toEqual({
    "counts.csv": "open in a spreadsheet",
    "counts-2.csv": "an earlier copy",
    "counts-3.csv": runBurrows("count", corpus).stdout,
  });
});

test("a terminal is written through Node's streams, which convert UTF-8 for a Windows console", () => {
  const terminalScript = `
    const fs = require("node:fs"), { fstatSync } = fs;
    fs.fstatSync = (descriptor) => (descriptor > 2 ? fstatSync(descriptor) : { isCharacterDevice: () => true, isFile: () => false, rdev: -1 });
    for (const stream of [process.stdout, process.stderr])
      Object.assign(stream, { isTTY: true, write: (bytes) => fs.writeSync(stream.fd, "<" + bytes + ">") });`;
  const corpus = createTempDirectory({ "Brontë_a.txt": "été", "Žižek_b.txt": "…" });
  const { stdout, stderr } = runBurrows("count", corpus, "--format", "csv", withPreload(terminalScript));
  expect(stdout).toMatch(/^<_text.*été\nBrontë_a[^<]*>$/);
  expect(stderr).toMatch(/<[^>]*Žižek_b[^>]*>/);
});
