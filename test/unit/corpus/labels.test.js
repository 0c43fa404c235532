import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { openCorpus } from "../../../src/corpus/sources/open.ts";
import { parseMetadata } from "../../../src/corpus/tables/metadata.ts";
import { LabelSource } from "../../../src/corpus/types.ts";
import { Engine } from "../../../src/engine/engine.ts";
import { Job } from "../../../src/engine/job.ts";
import { createTei, createXlsx, createZip } from "../../support/file-formats.js";
import { createTempDirectory } from "../../support/run.js";
import { readCorpus, readFile, readNames } from "./support.js";

const getAuthors = ({ texts }) => texts.map(({ author }) => author);

describe("the layout", () => {
  test.each([
    [["austen_emma.txt", "dickens_bleak_house.txt"], ["austen", "dickens"], [LabelSource.FileName]],
    [["all/austen/emma.txt", "all/dickens/late/bleak.txt"], ["austen", "dickens"], [LabelSource.Directory]],
    [["ann/text_1.txt", "bob/text_1.txt"], ["ann", "bob"], [LabelSource.Directory]],
    [["A/austen_emma.txt", "D/dickens_bleak.txt"], ["austen", "dickens"], [LabelSource.FileName]],
    [["austen_emma.txt", "austen_susan.txt"], ["austen", "austen"], [LabelSource.FileName]],
    [
      ["AUSTEN_a.txt", "Austen _b.txt", "Bronte\u0308_a.txt", "brontë_b.txt"],
      ["AUSTEN", "AUSTEN", "Brontë", "Brontë"],
      [LabelSource.FileName],
    ],
    [["one.txt", "two.txt"], [null, null], []],
  ])("%j gives %j", async (names, authors, sources) => {
    const corpus = await readNames(names);
    expect([getAuthors(corpus), corpus.sources]).toEqual([authors, sources]);
  });

  test("file names and directories that disagree are an error, unless `label` chooses", async () => {
    const names = ["test/a_x.txt", "test/b_x.txt", "train/a_y.txt"];
    await expect(readNames(names)).rejects.toThrow('`label: "name"` or `label: "folder"`');
    expect(getAuthors(await readNames(names, { label: "name" }))).toEqual(["a", "b", "a"]);
    expect(getAuthors(await readNames(names, { label: "folder" }))).toEqual(["test", "test", "train"]);
  });

  test.each([
    [["austen_emma_1", "austen_emma_2", "austen_susan_1"], 2],
    [["Arnim_Kronen 1", "Arnim_Kronen 2"], 1],
    [["Jay_02", "Jay_03"], 2],
    [["a_novel1", "a_novel2"], 2],
    [["a_1850_1", "a_1850_2"], 2],
    [["ann/text_1", "ann/text_2", "bob/text_1", "bob/text_2"], 4],
    [["ann/ann_1", "ann/ann_2", "bob/bob_1"], 3],
    [["ann/emma 1", "ann/emma 2", "bob/kim 1"], 2],
    [["ann/my_diary", "bob/my_diary"], 2],
  ])("%j are %i works", async (names, workCount) => {
    const { texts } = await readNames(names.map((name) => `${name}.txt`));
    expect(new Set(texts.map(({ work }) => work)).size).toBe(workCount);
  });

  test("names are paths without the extension, in code-point order, and stay distinct", async () => {
    const { texts } = await readNames(["𐐀.txt", "ﬀ.txt", "b/Mrs.Dalloway", "a.txt", "a.md", "Z.TXT"]);
    expect(texts.map(({ name }) => name)).toEqual(["Z", "a.md", "a.txt", "b/Mrs.Dalloway", "ﬀ", "𐐀"]);
  });

  test("a zip archive and a list of files are named like their directory", async () => {
    const files = { "novels/a/one.txt": "x", "novels/b/two.txt": "y" };
    const directory = createTempDirectory(files);
    const { texts } = await readCorpus(join(directory, "novels"));
    expect((await readFile("novels.zip", createZip(files))).texts).toEqual(texts);
    expect((await readCorpus(Object.keys(files).map((file) => join(directory, file)))).texts).toEqual(texts);
  });
});

test("metadata comes before the pattern, the pattern before a header, and a header before the layout", async () => {
  const header = createTei("<p>word</p>", { author: "<author>header</author>" });
  const directory = createTempDirectory({
    "a-pattern.xml": header,
    "b-pattern.xml": header,
    "c_title.xml": header,
    "layout_title.txt": "word",
  });
  const corpus = await readCorpus(directory, {
    metadata: [{ file: "a-pattern", author: "metadata" }],
    names: "{id}-{author}",
  });
  expect(getAuthors(corpus)).toEqual(["metadata", "pattern", "header", "layout"]);
  expect(corpus.notices).toContain('`names: "{id}-{author}"` does not match c_title.xml and layout_title.txt.');
});

test("a pattern's fields can be the class and the work", async () => {
  const { texts } = await readNames(["1815_ann_emma_i.txt", "1850_bob_kim_ii_b.txt"], {
    names: "{year}_{author}_{work}_{part}.txt",
    label: "year",
  });
  expect(texts[1]).toEqual({
    name: "1850_bob_kim_ii_b",
    author: "1850",
    work: "kim",
    metadata: { year: "1850", author: "bob", part: "ii_b" },
  });
  await expect(readNames(["a.txt"], { names: "{a}{b}" })).rejects.toThrow("`names` expects fields in braces");
  await expect(readNames(["a_b.txt"], { names: "{author}_{title}", label: "genre" })).rejects.toThrow(
    'name, folder, author or title, but got "genre"',
  );
});

test("texts from memory keep their order and their labels", async () => {
  const inputs = [
    { name: "z_1", text: "a" },
    { name: "y_1", author: null, tokens: ["b"] },
    { name: "x_1", author: "Ann", text: Buffer.from("c") },
  ];
  expect(getAuthors(await readCorpus(inputs))).toEqual(["z", null, "Ann"]);
  await expect(readCorpus([inputs[0], inputs[0]])).rejects.toThrow("More than one text is named z_1");
  await expect(readCorpus([{ name: "a" }])).rejects.toThrow("a needs a text");
});

describe("metadata", () => {
  test("joins by name, not by order, and lists the unmatched rows and files", async () => {
    const metadata = [
      { Datei: "gone.txt", author: "G" },
      { Datei: "sub\\B.TXT", author: "Bob" },
      { Datei: "Mr. A", author: "Ann" },
      { Datei: "c", author: "" },
    ];
    const corpus = await readNames(["Mr. A.txt", "sub/b.txt", "sub/c.md", "z.txt"], { metadata });
    expect(getAuthors(corpus)).toEqual(["Ann", "Bob", null, null]);
    expect(corpus.notices).toEqual([
      "`metadata` has 1 row without a text: gone.txt.",
      "`metadata` has no row for z.txt.",
    ]);
  });

  test("rejects two different rows for one file", async () => {
    const metadata = [
      { file: "a", author: "Ann" },
      { file: "a.txt", author: "Bob" },
    ];
    await expect(readNames(["a.txt"], { metadata })).rejects.toThrow("2 different rows for a.txt");
  });

  const rows = [
    ["file", "author", "genre"],
    ["b.txt", "Müller, B.", "play"],
    ["a.txt", "Ann", "novel"],
  ];
  const formatRows = (delimiter) =>
    rows.map((row) => row.map((cell) => (cell.includes(delimiter) ? `"${cell}"` : cell)).join(delimiter)).join("\r\n");
  test.each([
    ["commas.csv", formatRows(",")],
    ["semicolons.csv", `\uFEFFMy corpus, 2nd draft;;\r\n;;\r\n${formatRows(";")}\r\n;;\r\n`],
    ["unicode.txt", Buffer.from(`\uFEFF${formatRows("\t")}`, "utf16le")],
    ["sheet.xlsx", createXlsx([["My corpus", 2], [], ...rows])],
  ])("is read from %s, which is not a text even inside the corpus", async (name, content) => {
    const directory = createTempDirectory({ "a.txt": "one", "b.txt": "two", [name]: content });
    const metadataPath = join(directory, name);
    const metadata = await parseMetadata(readFileSync(metadataPath));
    const job = new Job(new Engine({ threads: 1, useCallingThread: true }), {}, { excludedPaths: [metadataPath] });
    const paths = (await openCorpus(directory, {}, job)).sources.map(({ path }) => path);
    expect(getAuthors(await readCorpus(paths, { metadata }))).toEqual(["Ann", "Müller, B."]);
    expect(getAuthors(await readCorpus(paths, { metadata, label: "Genre" }))).toEqual(["novel", "play"]);
  });
});
