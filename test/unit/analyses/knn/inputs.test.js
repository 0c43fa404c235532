import { expect, test } from "vitest";
import { knn } from "../../../../src/api/index.ts";
import { collectNotices } from "../../../support/authored-texts.js";

const TRAINING_CONTENT = "1,red,a\n2,red,a\n9,blue,b\n10,blue,b\n";

function classifyFiles({ train = TRAINING_CONTENT, test = "3,red,a\n8,red,b\n" }, options = {}) {
  const files = Object.entries({ train, test }).map(([name, content]) => ({ name, content: Buffer.from(content) }));
  return collectNotices(knn, ...files, options);
}

test.each([
  [
    "a byte order mark, CRLF, padding and final periods",
    "\uFEFF1, red, a.\r\n\r\n 2 , red,a .\r\n9,blue,b\r\n10,blue,b",
  ],
  ["carriage returns alone", TRAINING_CONTENT.replaceAll("\n", "\r")],
  ["UTF-16", Buffer.from(`\uFEFF${TRAINING_CONTENT}`, "utf16le")],
])("a file with %s is read", async (_, content) => {
  const { predictions } = await classifyFiles({ train: content }, { metric: "N" });
  expect(predictions).toEqual((await classifyFiles({}, { metric: "N" })).predictions);
});

test("notices name the skipped lines and the columns that are not numeric", async () => {
  const { notices } = await classifyFiles({ train: `${TRAINING_CONTENT}\n1,a\n1,2,3,a\n` }, { metric: "N" });
  expect(notices).toEqual([
    "Skipped 2 rows of train without 3 fields: lines 6 and 7.",
    expect.stringContaining("Not every training value is a number in column 2"),
  ]);
});

test.each([
  [{ train: " \n" }, "train has no rows."],
  [{ train: "1;red;a\n" }, "The first row of train has one field."],
  [{ test: "1 red a\n" }, "test has no row of 2 features and a label, separated by commas."],
  [{ train: `made on,Monday\n${TRAINING_CONTENT}` }, "Most rows of train do not have the 2 fields of its first"],
  [{ train: TRAINING_CONTENT.replaceAll("\n", ",\n") }, "train has no row of 3 features and a label"],
  [{ test: Buffer.alloc(100) }, "binary"],
])("an invalid file is rejected (%#)", async (files, message) => {
  await expect(classifyFiles(files)).rejects.toMatchObject({
    name: "InputError",
    message: expect.stringContaining(message),
  });
});

test.each([
  [{ rows: [] }, /no rows in the training set/],
  [{ rows: [[1], [2]], labels: ["a"] }, /must be 2 strings/],
  [{ rows: [[1], [2, 3]], labels: ["a", "b"] }, /Row 2 of the training set must be a list of 1 feature/],
  [{ rows: [[1], [NaN]], labels: ["a", "b"] }, /Row 2 of the training set has NaN as feature 1/],
  [{ rows: [[1]], labels: ["a"] }, /Leave-one-out needs at least two training rows/],
  ["train.data", /\{ rows, labels \}/],
])("the training set %j is rejected", async (trainingSet, message) => {
  await expect(knn(trainingSet)).rejects.toMatchObject({ name: "InputError", message: expect.stringMatching(message) });
});

test.each([
  ["metric", "L", "does not support the Levenshtein metric"],
  ["metric", "O:N3", "names column 3, but rows have 2 features"],
  ["metric", "O:I1-2", "ignores every feature"],
  ["weighting", "5", 'but got "5"'],
  ["decay", "ED:0", "above 0"],
])("the option %s rejects %s", async (option, value, message) => {
  await expect(classifyFiles({}, { [option]: value })).rejects.toMatchObject({
    name: "UsageError",
    code: "INVALID_OPTION",
    option,
    message: expect.stringContaining(message),
  });
});
