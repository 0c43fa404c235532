// The commands around parts. test/unit/cli/parts.test.js covers more options, and the checks of a set of parts.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createTempDirectory, runBurrows } from "../support/run.js";
import { generateTexts, toFiles } from "../support/synthetic.js";

const files = toFiles(generateTexts({ wordCount: 600, style: 0.3 }));

test.each([
  [["count"], ["json", "burrows"]],
  [["sweep", "--mfw", "50,100", "--features", "words,chars:2"], ["json"]],
  [["evaluate", "--classifier", "ridge,delta", "--features", "words", "--mfw", "20,50", "--folds", "3"], ["json"]],
])("merged shards of %j, run with different thread counts, equal a single run", (command, formats) => {
  const args = [...command, createTempDirectory(files)];
  const cwd = createTempDirectory();
  for (const index of [1, 2]) {
    const { status, stderr } = runBurrows(
      ...args,
      "--shard",
      `${index}/2`,
      "--threads",
      2 * index - 1,
      "-o",
      `${index}.part`,
      { cwd },
    );
    expect(status, stderr).toBe(0);
  }
  for (const format of formats) {
    const singleRun = runBurrows(...args, "--format", format, { encoding: "latin1" });
    const mergedRun = runBurrows("merge", "2.part", "1.part", "--format", format, { cwd, encoding: "latin1" });
    expect([singleRun.status, mergedRun.stdout === singleRun.stdout], format).toEqual([0, true]);
  }
});

test("merge finds a part's files by the path that was passed, and does not overwrite a part", () => {
  const [originalDirectory, otherDirectory] = ["a b", "b b"].map((text) =>
    createTempDirectory({ "texts/ann_one.txt": text }),
  );
  const partPath = join(createTempDirectory(), "1.part");
  runBurrows("count", "texts", "--shard", "1/1", "-o", partPath, { cwd: originalDirectory });
  expect(readFileSync(partPath, "latin1")).not.toContain(originalDirectory);
  expect(runBurrows("merge", partPath, { cwd: originalDirectory }).status).toBe(0);
  expect(runBurrows("merge", partPath, { cwd: otherDirectory })).toMatchObject({
    status: 1,
    stdout: "",
    stderr: expect.stringContaining(`${join("texts", "ann_one.txt")} has changed`),
  });
  expect(runBurrows("merge", partPath, "--format", "csv", "-o", partPath).stderr).toContain("would overwrite an input");
});

test("an invalid --shard is a usage error", () => {
  expect(runBurrows("count", "anywhere", "--shard", "3/2")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("--shard expects I/N"),
  });
});
