import { expect, test } from "vitest";
import { assertOutputIsNotInput } from "../../../src/cli/overwrite-guard.ts";
import { createTempDirectory } from "../../support/run.js";

test.each([
  ["c/a_x.txt", "c"],
  ["c/rows.csv", "c"],
  ["c/posts.csv", "c"],
  ["./c/../c/rows.csv", "c/rows.csv"],
])("%s may not be overwritten in a run on %s", async (output, corpus) => {
  const directory = createTempDirectory({
    "c/a_x.txt": "one",
    "c/rows.csv": "text,year\nA sentence.,1\n",
    "c/posts.csv": "post,year\nA sentence.,1\n",
  });
  await expect(assertOutputIsNotInput(`${directory}/${output}`, [`${directory}/${corpus}`])).rejects.toMatchObject({
    name: "UsageError",
    option: "output",
    message: expect.stringContaining("would overwrite an input"),
  });
});
