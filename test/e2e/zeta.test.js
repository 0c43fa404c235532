import { join } from "node:path";
import { expect, test } from "vitest";
import { createTempDirectory, parseCsv, runBurrows } from "../support/run.js";

const FILES = { "a_1.txt": "sea sea ship the", "b_1.txt": "sea the the the", "c_1.txt": "inn inn inn the" };

test("zeta contrasts the values of a metadata column", () => {
  const corpus = createTempDirectory(FILES);
  const metadataPath = join(createTempDirectory({ "m.csv": "file,genre\na_1,naval\nb_1,naval\nc_1,rural\n" }), "m.csv");
  const flags = ["--metadata", metadataPath, "--label", "genre", "--contrast", "naval,rural", "--slice", 2];
  expect(parseCsv(runBurrows("zeta", corpus, ...flags).stdout)).toMatchObject([
    { word: "sea", side: "preferred", score: 0.5, craig: 0.5, eder: 1, primary: 0.5, secondary: 0, top_work: "a_1" },
    {
      word: "the",
      side: "preferred",
      score: 0.25,
      craig: 0.25,
      eder: 0.2,
      primary: 0.75,
      secondary: 0.5,
      dp: 0.25,
      top_work_share: 0.75,
      single_work: 0,
    },
    { word: "inn", side: "avoided", score: -1, craig: -1, eder: -1, primary: 0, secondary: 1 },
  ]);
  expect(runBurrows("zeta", corpus, ...flags, "--format", "table").stdout).toContain(
    "naval (2 texts, 4 slices) against rural",
  );
});

test("zeta without --contrast is a usage error that shows the flag", () => {
  expect(runBurrows("zeta", createTempDirectory(FILES))).toMatchObject({
    status: 2,
    stdout: "",
    stderr: expect.stringMatching(/--contrast is missing.*--contrast doyle,hardy/),
  });
});
