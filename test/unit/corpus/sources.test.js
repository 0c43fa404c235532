import { mkdirSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { openCorpus, openReusableCorpus } from "../../../src/corpus/sources/open.ts";
import { walkPaths, walkPathsInParallel } from "../../../src/corpus/sources/walk.ts";
import { Engine } from "../../../src/engine/engine.ts";
import { Job } from "../../../src/engine/job.ts";
import { createTei, createZip } from "../../support/file-formats.js";
import { createTempDirectory } from "../../support/run.js";
import { readCorpus, readFile, readWords } from "./support.js";

const getNames = ({ texts }) => texts.map(({ name }) => name);

describe("files that are not texts", () => {
  test("ignored files are skipped silently, and auxiliary files, results and empty files with a notice", async () => {
    const ignoredNames = [".DS_Store", "._a_x.txt", "Thumbs.db", "__MACOSX/a", ".git/HEAD", "~$a.docx"];
    const corpus = await readCorpus(
      createTempDirectory({
        "a_x.txt": "word",
        ...Object.fromEntries(ignoredNames.map((name) => [name, "\0"])),
        "README.md": "About",
        "result.json": "{}",
        "guesses.csv": "text,author,predicted\na_x,a,a\n",
        "report.html": '<!doctype html><meta name="generator" content="burrows 1"><p>Report',
        "table.txt": '"a_x" "b_x" "c_x"\n"the" 1 2 3\n',
        "empty.txt": "",
        "empty.docx": "",
        "figures.txt": "1 2 3",
      }),
    );
    expect(getNames(corpus)).toEqual(["a_x"]);
    expect(corpus.notices).toEqual([
      "Not read as texts: README.md and result.json.",
      "Not read as texts: guesses.csv, report.html and table.txt.",
      "Excluded for having no words: empty.docx, empty.txt and figures.txt.",
    ]);
  });

  test("backups are skipped silently, and catalogs, answers and stylo's files with a notice", async () => {
    const backupNames =
      "#a_x.txt# a_x.bak a_x.txt.orig a_x.txt.~1~ a_x.txt:Zone.Identifier a_x.txt\uF03AZone.Identifier a.tmp";
    const auxiliaryNames = `a/__cts__.xml CONTRIBUTING.md text_questionnaire.md ground-truth.txt classify_config.txt
      freq_table_secondary_set.txt distance_table_100mfw_0c.txt features_analyzed_100mfw_0c.txt words_avoided.txt
      sample_dump/a_x_1.txt a_CA_100_MFWs_Culled_0__Delta_001.pdf`;
    const corpus = await readCorpus(
      createTempDirectory({
        ...Object.fromEntries(`${backupNames} ${auxiliaryNames}`.split(/\s+/).map((name) => [name, "word"])),
        "a/work.xml": '<ti:work xmlns:ti="http://chs.harvard.edu/xmlns/cts">Title</ti:work>',
        "config.txt": '# Settings\nmfw.min = 100\ncorpus.lang = "English"\n',
        "truth.txt": "\uFEFFEN001 Y\r\nEN002 N\r\n",
        "a/truth.txt": "What is truth? said jesting Pilate,\nand would not stay for an answer.",
        "a/saga.old": "word",
      }),
    );
    expect(getNames(corpus)).toEqual(["a/saga", "a/truth"]);
    expect(corpus.notices).toHaveLength(2);
    for (const name of auxiliaryNames.split(/\s+/)) expect(corpus.notices[0]).toContain(name);
    expect(corpus.notices[1]).toBe("Not read as texts: a/work.xml, config.txt and truth.txt.");
  });

  test("a word at the offset of tar's magic string does not make a text an archive", async () => {
    expect(await readWords("a.txt", `${" ".repeat(256)}gustar mucho`)).toBe("gustar mucho");
    await expect(readFile("a.txt", `${"a".repeat(257)}ustar\x0000`)).rejects.toThrow("not supported");
  });

  test.each([
    "_well,_ said he,\nand left",
    "(a,b) is a pair;\nso is (c,d);",
    "Yes,sir\nhe said, and left",
    "{ Chorus: }\nsing on",
  ])("prose that starts like a result is still a text: %j", async (text) => {
    const { words } = await readCorpus(createTempDirectory({ "a.txt": text }));
    expect(words).toEqual([text.match(/[a-z]+/gi).join(" ")]);
  });
});

test.each([['id,text\none,"The first, and the last."\n'], ['{"id":"one","text":"The first, and the last."}\n']])(
  "rows of texts in a .txt file are read as rows: %j",
  async (rows) => {
    expect((await readCorpus(createTempDirectory({ "a.txt": rows }))).words).toEqual(["The first and the last"]);
    expect(await readWords("a.txt", rows)).toBe("The first and the last");
  },
);

describe("files in memory", () => {
  const files = {
    "a_x.html": "<!-- saved -->\n<html><title>No</title><p>one</p></html>",
    "all.zip": createZip({ "top/b_x.txt": "two", "top/c_x.txt": "three", "top/README": "no" }),
    "d_x.xml": `<!-- edition -->${createTei("<p>four</p>").replace(/<\?.*\?>/, "")}`,
    "rows.tsv": "id\tauthor\ttext\nr\te\tThe fifth, and the last.\n",
    "table.csv": "_text,the,of\na_x,1,2\nb_x,3,4\n",
  };
  const otherFiles = { "README.md": "no", "a_x.html.bak": "no" };
  const toInput = ([name, content]) => ({ name, text: Buffer.from(content) });
  const summarizeCorpus = ({ table, ...corpus }) => ({ ...corpus, features: table?.features });

  test.each(Object.entries(files))("%s alone is read as on disk", async (name, content) => {
    expect(summarizeCorpus(await readCorpus([toInput([name, content])]))).toEqual(
      summarizeCorpus(await readFile(name, content)),
    );
  });

  test("several are read as their directory is", async () => {
    const allFiles = { ...files, ...otherFiles };
    expect(await readCorpus(Object.entries(allFiles).map(toInput), { label: "name" })).toEqual(
      await readCorpus(createTempDirectory(allFiles), { label: "name" }),
    );
  });
});

test("symbolic links are followed, except those that form a cycle", async () => {
  const directory = createTempDirectory({ "corpus/a/x.txt": "word", "beside/y.txt": "word", "unrelated.txt": "word" });
  const links = { "a/self": ".", "a/up": "..", above: "..", b: "../beside" };
  for (const [link, target] of Object.entries(links)) symlinkSync(target, join(directory, "corpus", link));
  expect(getNames(await readCorpus(join(directory, "corpus")))).toEqual(["a/x", "b/y"]);
});

test.each([
  ["missing", /^Cannot read .*missing: there is no such file or directory\.$/, "UNREADABLE_FILE"],
  ["empty", /^There are no texts in .*empty\. .*$/, "INVALID_INPUT"],
  ["notes", /^There are no texts in .*notes, only README\. .*$/, "INVALID_INPUT"],
  ["blank", /^.*there are no words in a\.txt\.$/, "INVALID_INPUT"],
])("the path %s gives a one-line InputError", async (path, pattern, code) => {
  const directory = createTempDirectory({ "notes/README": "About", "blank/a.txt": " " });
  mkdirSync(join(directory, "empty"));
  const expectedError = { name: "InputError", code, message: expect.stringMatching(pattern) };
  await expect(readCorpus(join(directory, path))).rejects.toMatchObject(expectedError);
});

test("each file gets its own size when the threads divide the listing", async () => {
  const files = Object.fromEntries(Array.from({ length: 530 }, (_, size) => [`a_${size}.txt`, "x".repeat(size)]));
  const path = createTempDirectory({ ...files, "README.md": "about" });
  const roots = [{ path, stats: statSync(path) }];
  const engine = new Engine({ threads: 2, inlineBelowMs: 0 });
  const listing = await walkPathsInParallel(roots, new Job(engine)).finally(() => engine.close());
  expect(Object.fromEntries(listing.sources.map(({ file, size }) => [file, "x".repeat(size)]))).toEqual(files);
  expect(listing.skippedFiles).toEqual(["README.md"]);
  expect(listing).toEqual(walkPaths(roots));
});

test("a reusable corpus is opened once, and its JSON is not a corpus", async () => {
  const job = new Job(new Engine({ threads: 1, useCallingThread: true }));
  const input = await openReusableCorpus(createTempDirectory({ "a.txt": "word" }), {}, job);
  expect(await openCorpus(input, {}, job)).toBe(await openCorpus(input, {}, job));
  await expect(openCorpus(JSON.parse(JSON.stringify(input)), {}, job)).rejects.toThrow("A corpus is a path");
});
