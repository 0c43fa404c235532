import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createTempDirectory, runBurrows } from "../support/run.js";
import { getReferencePath, SHARED_DIRECTORY } from "../support/shared.js";

describe.skipIf(!SHARED_DIRECTORY)("compared with TiMBL 6.5", () => {
  const readReference = (path) => readFileSync(getReferencePath("timbl/cases", path), "utf8");
  const cases = SHARED_DIRECTORY ? JSON.parse(readReference("manifest.json")).cases : [];
  const isFreeOfDefects = ({ quirks }) => quirks.every((quirk) => quirk === "sum-order");

  test.each(cases.filter(isFreeOfDefects))("$id has byte-identical output and weights", ({ command, out, weights }) => {
    const outputDirectory = createTempDirectory();
    const getOutputPath = (referencePath) => join(outputDirectory, referencePath.split("/")[1]);
    const args = command
      .split(" ")
      .map((argument) => ([out, weights].includes(argument) ? getOutputPath(argument) : argument));
    expect(runBurrows("knn", ...args.slice(1), { cwd: getReferencePath("timbl/cases") }).status).toBe(0);
    for (const path of [out, weights]) expect(readFileSync(getOutputPath(path), "utf8")).toBe(readReference(path));
  });

  test("unlike in TiMBL, a tie does not change the votes for later rows", () => {
    const args = ["-f", "train.data", "-t", "test.data", "-mN", "-w0", "-k3", "-dIL", "+vdb"];
    const lines = runBurrows("knn", ...args, { cwd: getReferencePath("timbl/cases/12-quirks") }).stdout.split("\n");
    expect(lines[2]).toBe(lines[0]);
  });
});
