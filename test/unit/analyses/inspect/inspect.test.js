import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { findSimilarLabels } from "../../../../src/analyses/inspect/similar-labels.ts";
import { inspect } from "../../../../src/api/index.ts";
import { formatResult } from "../../../support/encode-result.js";
import { createHtml } from "../../../support/file-formats.js";
import { createTempDirectory, parseCsv } from "../../../support/run.js";
import { generateTexts } from "../../../support/synthetic.js";

const [emma, susan, kim, anonymous] = generateTexts({ authorCount: 2, wordCount: 2500 }).map(({ text }) => text);

const files = {
  "austen_emma.txt": emma,
  "austen_copy.html": createHtml(`<p>${emma}</p>`),
  "austin_susan.txt": susan,
  "kipling_kim.txt": iconv.encode(kim, "utf-16le", { addBOM: true }),
  "kipling_reprint.txt": `A new preface ${kim}`,
  "kipling_note.txt": "Three words only",
  "kipling_blank.txt": "",
  "unsigned.txt": anonymous,
};

test("each file has its format, encoding, label, length and warnings", async () => {
  const rows = parseCsv(await formatResult("inspect", await inspect(createTempDirectory(files))));
  expect(
    rows.map(({ file, author, format, encoding, words, warnings }) => [
      file,
      author,
      format,
      encoding,
      words,
      warnings,
    ]),
  ).toEqual([
    ["austen_copy.html", "austen", "html", "UTF-8", 2500, "duplicate single"],
    ["austen_emma.txt", "austen", "text", "UTF-8", 2500, "duplicate single"],
    ["austin_susan.txt", "austin", "text", "UTF-8", 2500, "similar single"],
    ["kipling_kim.txt", "kipling", "text", "UTF-16LE", 2500, "duplicate"],
    ["kipling_note.txt", "kipling", "text", "UTF-8", 3, "short"],
    ["kipling_reprint.txt", "kipling", "text", "UTF-8", 2503, "duplicate"],
    ["unsigned.txt", null, "text", "UTF-8", 2500, "unlabelled"],
    ["kipling_blank.txt", null, "text", "UTF-8", 0, "empty"],
  ]);
});

test("the summary lists the warnings", async () => {
  const summary = await formatResult("inspect", await inspect(createTempDirectory(files)), "table");
  expect(summary).toContain("austen_copy and austen_emma have the same words.");
  expect(summary).toContain("kipling_kim and kipling_reprint have almost the same words.");
  expect(summary).toContain('"austen" and "austin" may be one author');
});

test("a single text and a table can be inspected", async () => {
  expect((await inspect([{ name: "a", text: emma }])).warnings).toEqual([]);
  const table = {
    texts: [{ name: "a" }, { name: "b" }],
    features: ["x", "y"],
    counts: [
      [0.5, 0.1],
      [0.2, 0.3],
    ],
  };
  expect(await inspect(table)).toMatchObject({
    texts: [{ format: "table", words: null }, { name: "b" }],
    warnings: [],
  });
});

test.each([
  ["Brontë, Anne", "Anne Bronte", true],
  ["Dickens", "Dikcens", true],
  ["Trollope", "Trolope", true],
  ["Austen, Jane", "austen", true],
  ["Brontë, Anne", "Brontë, Emily", false],
  ["author01", "author02", false],
  ["Jay", "May", false],
])("%s and %s are similar: %s", (a, b, isSimilar) => {
  expect(findSimilarLabels([a, b])).toHaveLength(Number(isSimilar));
});
