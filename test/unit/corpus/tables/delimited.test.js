import { deepStrictEqual } from "node:assert";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import * as fc from "fast-check";
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { count } from "../../../../src/api/index.ts";
import { decodeTable } from "../../../../src/corpus/tables/decode.ts";
import { parseWordList } from "../../../../src/corpus/tables/lists.ts";
import { encodeCsv } from "../../../../src/formats/csv.ts";
import { formatResult } from "../../../support/encode-result.js";
import { createTempDirectory } from "../../../support/run.js";
import { readCorpus, readFile } from "../support.js";

const getValues = ({ counts }) => counts.map((row) => [...row]);

describe("a frequency table", () => {
  const percentages = [
    [5.5, 2, 0],
    [4.25, 3, 0.001],
  ];

  test.each([
    ["rows.csv", "text,the,of,and\nann_x,5.5,2,0\nbob_y,4.25,3,1e-3\n"],
    ["columns.csv", ",ann_x,bob_y\nthe,5.5,4.25\nof,2,3\nand,0,0.001\n"],
    [
      "german.csv",
      "\uFEFFHäufigkeiten, in Prozent;;;\r\n;;;\r\n;the;of;and\r\nann_x;5,5;2;0\r\n\r\nbob_y;4,25;3;0,001\r\n;;;\r\n",
    ],
    ["quoted.csv", 'word,ann_x,bob_y,\nthe,"5,5","4,25",\nof,2,3,\nand,,"0,001",\n'],
    ["signs.tsv", "\tthe\tof\tand\nann_x\t5.5%\t2%\t0%\nbob_y\t4.25%\t3%\t0.001%\n"],
    ["unicode.txt", Buffer.from("\uFEFF\tthe\tof\tand\r\nann_x\t5.5\t2\t0\r\nbob_y\t4.25\t3\t0.001\r\n", "utf16le")],
    ["stylo.txt", '"ann_x" "bob_y"\n"the" 5.5 4.25\n"of" 2 3\n"and" 0 1e-03\n'],
    ["stylo-spaced.txt", '"ann_x" "bob_y"  \n"the" 5.5 4.25  \n"of" 2 3  \n"and" 0 1e-03  \n'],
    ["stylo-spaced-header.txt", '"ann_x" "bob_y" \n"the" 5.5 4.25\n"of" 2 3\n"and" 0 1e-03\n'],
    ["stylo-spaced-rows.txt", '"ann_x" "bob_y"\n"the" 5.5 4.25 \n"of" 2 3 \n"and" 0 1e-03 \n'],
    ["pandas.csv", ",text,author,the,of,and\n0,ann_x,ann,5.5,2,0\n1,bob_y,bob,4.25,3,0.001\n"],
    ["padded.csv", "text, the, of, and, remark\nann_x, 5.5, 2, 0, seen\nbob_y, 4.25, 3, 0.001,\n"],
    [
      "totals.csv",
      "word,ann_x,bob_y,Sum\nthe,5.5,4.25,9.75\nof,2,3,5\nand,0,0.001,0.001\nTotal,7.5,7.25,14.75\nSource: ours\n",
    ],
    ["spaced-rows.csv", 'text,the,of,and\nann_x ,5.5,2,0\n"\u00A0bob_y",4.25,3,0.001\n'],
    ["spaced-columns.csv", "word, ann_x,bob_y\nthe,5.5,4.25\nof,2,3\nand,0,0.001\n"],
    ["spaced-count.csv", "_text,_author,the,of,and\n ann_x ,ann,5.5,2,0\nbob_y,bob,4.25,3,0.001\n"],
    ["compressed.csv.gz", gzipSync("text,the,of,and\nann_x,5.5,2,0\nbob_y,4.25,3,1e-3\n")],
  ])("reads from %s", async (name, content) => {
    const { table, texts } = await readFile(name, content);
    expect([table.features, getValues(table), table.unit]).toEqual([["the", "of", "and"], percentages, "percent"]);
    expect(texts.map(({ name, author }) => [name, author])).toEqual([
      ["ann_x", "ann"],
      ["bob_y", "bob"],
    ]);
  });

  test("has its unit inferred from its values", async () => {
    const countsCorpus = await readFile("t.csv", "name,a,b\nx,3,1\ny,0,2\n");
    expect([countsCorpus.table.unit, countsCorpus.table.texts.map(({ tokens }) => tokens)]).toEqual(["counts", [4, 2]]);
    expect(countsCorpus.notices[0]).toContain("sum of its counts");
    const sharesCsv = "name,a,b\nx,0.3,0.1\ny,0,0.2\n";
    expect((await readFile("t.csv", sharesCsv)).table.unit).toBe("shares");
    expect((await readFile("t.csv", sharesCsv, { tableValues: "percent" })).table.unit).toBe("percent");
  });

  test.each([
    ["Author,Text,Tokens,a,b,all\nAnn,x,1200,900,3,1\nBob,y,40,3,2,1\n"],
    ["_tokens;_author;_text;a;b;all\n1.200;Ann;x;900;3;1\n40;Bob;y;3;2;1\n"],
  ])("%j gives lengths", async (csv) => {
    const { table } = await readFile("t.csv", csv);
    expect(table).toMatchObject({
      features: ["a", "b", "all"],
      texts: [{ name: "x", author: "Ann", tokens: 1200 }, { tokens: 40 }],
    });
  });

  test("may have negative values only with numbered features, or if `tableValues` is shares", async () => {
    const table = { texts: [{ name: "x" }], features: ["a", "b"], counts: [[-1, 1]] };
    await expect(readCorpus(table)).rejects.toThrow('has -1 for "a" in x');
    expect((await readCorpus(table, { tableValues: "shares" })).table.counts).toEqual([[-1, 1]]);
    expect((await readCorpus({ ...table, features: ["1", "2"] })).table.unit).toBe("shares");
  });

  test("with an ambiguous orientation names the option that resolves it", async () => {
    const csv = ",emma,kim\nthe,3,1\nof,0,2\n";
    await expect(readFile("t.csv", csv)).rejects.toThrow('`textsIn: "rows"` or `textsIn: "columns"`');
    expect(getValues((await readFile("t.csv", csv, { textsIn: "columns" })).table)).toEqual([
      [3, 0],
      [1, 2],
    ]);
  });

  test("with an ambiguous thousands separator names the option that resolves it", async () => {
    const csv = "name;a;b\nx;1.234;90\ny;12.000;2\n";
    await expect(readFile("t.csv", csv)).rejects.toThrow("Set `tableValues` to counts");
    expect(getValues((await readFile("t.csv", csv, { tableValues: "counts" })).table)).toEqual([
      [1234, 90],
      [12000, 2],
    ]);
  });

  test.each([
    ["name,a,b\nx,1,2\ny,NA,2\n", '1 missing value, such as "a" in the row y'],
    ["name,a,b\nx,1,2\ny,1,2\nz,1\n", "row 4 has 2 cells, and the header has 3"],
    ["name,a,b\nx,1,2\ny,-1,2\n", "not counts, shares or percent. To use them unchanged"],
    ["text,a,b,c\nunit,-,-,-\nx,1,2,3\ny,1,2,3\n", 'row 2 has "-" under "a"'],
    ["name,a,a\nx,1,2\n", 'the feature "a" twice'],
    ["name,a,b\nx,1,2\nx,1,2\n", "More than one text is named x"],
    ['name,a,b\n"x,1,2\n', "row 2 has a quotation mark"],
    ["file,author,year\nx,Ann,1801\n", "neither columns of frequencies"],
    ["name,a,b\n", "needs a header and rows"],
  ])("%j is rejected", async (csv, message) => {
    await expect(readFile("t.csv", csv)).rejects.toThrow(message);
  });

  test.each([
    ["_text,_author,_tokens,the,of\na_x,a,90,5,2\nb_y,b,,4,3\n", "has no length for b_y"],
    ["_text,_author,_tokens,_of words,the\na_x,a,9,9,5\nb_y,b,9,,4\n", "needs a total of words for b_y"],
  ])("that lacks one text's total is rejected: %j", async (content, message) => {
    await expect(readFile("a.csv", content)).rejects.toThrow(message);
  });

  test.each(["// Counts", "/* Counts */", "# Counts", "```json"])(
    "in JSON is rejected for the line %s",
    async (line) => {
      const json = JSON.stringify({ texts: [{ name: "x" }], features: ["a"], counts: [[1]] }, null, 2);
      await expect(readFile("t.json", `${line}\n${json}`)).rejects.toThrow("a comment or a Markdown fence");
    },
  );

  test("from memory is validated too", async () => {
    const table = { texts: [{ name: "x" }], features: ["a", "b"] };
    await expect(readCorpus({ ...table, counts: [[1, NaN]] })).rejects.toThrow('NaN for "b" in x');
    const blockTable = { ...table, texts: [{ name: "x", totals: { words: 9 } }], counts: [[1, NaN]] };
    await expect(readCorpus(blockTable, { tableValues: "shares" })).rejects.toThrow('NaN for "b" in x');
    await expect(readCorpus({ ...table, counts: [[1]] })).rejects.toThrow("2 features, but 1 value for x");
  });
});

test.each([
  ["2.000", 2000],
  ["1 234 567", 1234567],
  ["2000.000", 2000],
  ["2,000.00", 2000],
])("the length %j is %i", async (cell, tokens) => {
  const { texts } = await decodeTable(Buffer.from(`_text;_author;_tokens;a;b\nx;;${cell};3;1\n`), "t.csv", {});
  expect(texts[0].tokens).toBe(tokens);
});

describe("a table that is longer than its sample", () => {
  const arbitraryName = fc.oneof(
    { weight: 40, arbitrary: fc.constantFrom("a", "é", '"b;c,d"', '"e""f"') },
    { weight: 1, arbitrary: fc.constantFrom('"g\n1,2"', '5"') },
  );
  const arbitraryCount = fc.oneof(
    { weight: 9, arbitrary: fc.nat(9) },
    { weight: 1, arbitrary: fc.constantFrom(10, 255, 256, 65535, 65536, 2 ** 40, "007", "") },
  );
  const arbitraryFloat = fc.oneof(
    arbitraryCount,
    fc.double({ min: 0, max: 9, noNaN: true }),
    fc.constantFrom("1.234", "1e-30", "2E+0", ".5", "-1.5"),
  );

  test("reads every cell as JavaScript would", async () => {
    const generateRows = (width, cell) =>
      fc.array(fc.tuple(arbitraryName, fc.array(cell, { minLength: width, maxLength: width })), {
        minLength: 45,
        maxLength: 70,
      });
    const tables = fc
      .tuple(fc.integer({ min: 2, max: 40 }), fc.constantFrom(arbitraryCount, arbitraryFloat))
      .chain(([width, cell]) => generateRows(width, cell));
    await fc.assert(
      fc.property(
        tables,
        fc.constantFrom(",", ";", "\t"),
        fc.constantFrom("\n", "\r\n", "\n\n"),
        async (rows, delimiter, lineEnding) => {
          const header = ["text", "author", ...rows[0][1].map((_, column) => `w${column}`)];
          const lines = [header, ...rows.map(([label, cells]) => [label, "x", ...cells])];
          const csv = lines.map((cells) => cells.join(delimiter) + lineEnding).join("");
          const table = await decodeTable(Buffer.from(csv), "t.csv", { tableValues: "shares" });
          deepStrictEqual(
            getValues(table),
            rows.map(([, cells]) => cells.map(Number)),
          );
          expect(table.texts.map((text) => text.name)).toEqual(
            rows.map(([label]) => label.replace(/^"(.*)"$/s, "$1").replace('""', '"')),
          );
        },
      ),
    );
  });

  test.each([
    ["counts", "x;1;2;3", "y;;7;300", [0, 7, 300]],
    ["counts", "x;1;2;3", "y;7;70000;", [7, 70000, 0]],
    ["counts", "x;1;2;3", "y;;;7", [0, 0, 7]],
    ["percent", "x;0,5;2;3", "y;1,234;;2,5E-1", [1.234, 0, 0.25]],
  ])("of %s like %j reads the late row %j, and no notes", async (_, earlyRow, lateRow, values) => {
    const csv = `text;a;b;c\n${`${earlyRow}\n`.repeat(50)};;;\nA note;;;\n;;2026;\n${lateRow}\n`;
    expect(getValues(await decodeTable(Buffer.from(csv), "t.csv", {})).slice(50)).toEqual([values]);
  });

  test.each([
    ["y,1,NA", '1 missing value, such as "b" in the row y'],
    ["y,1,none", 'row 52 has "none" under "b"'],
    ["y,1", "row 52 has 2 cells"],
    ["y,1,2,3", "row 52 has 4 cells"],
    ["y,1,1.234", "1.234 may be a count or a decimal"],
    ["y,900,2\nw,0.5,0.25", "not counts, shares or percent"],
    ["y,1,-2", "not counts, shares or percent"],
  ])("is rejected for the late row %j", async (row, message) => {
    await expect(readFile("t.csv", `name,a,b\n${"x,1,2\n".repeat(50)}${row}\nz,1,2\n`)).rejects.toThrow(message);
  });
});

describe("the tables that count writes", () => {
  const formatCounts = async (corpus, options, format) => formatResult("count", await count(corpus, options), format);

  test.each([
    ["segments", { segment: 100 }, ["a_x", "a_x", "a_y", "a_y", "b_x", "b_x"]],
    ["a pattern", { names: "{work}_{title}" }, ["a", "a", "b"]],
  ])("keep the works that came from %s", async (_, options, works) => {
    const text = "one two ".repeat(100);
    const csv = await formatCounts(createTempDirectory({ "a_x.txt": text, "a_y.txt": text, "b_x.txt": text }), options);
    expect((await readFile("t.csv", csv)).texts.map(({ work }) => work)).toEqual(works);
  });

  test("in stylo's formats are read back, and are not read as texts", async () => {
    const files = { "a_x.txt": 'one " \\ "', "b_x.txt": "one one one two" };
    const result = await count(createTempDirectory(files), { keep: "punctuation" });
    for (const format of ["stylo", "wordlist"]) files[`my-${format}.txt`] = await formatResult("count", result, format);
    const directory = createTempDirectory(files);
    const { table } = await readCorpus(join(directory, "my-stylo.txt"));
    expect([table.features, getValues(table)]).toEqual([
      ["one", '"', "\\", "two"],
      [
        [25, 50, 25, 0],
        [75, 0, 0, 25],
      ],
    ]);
    expect((await readCorpus(directory)).notices).toEqual(["Not read as texts: my-stylo.txt and my-wordlist.txt."]);
  });

  test("escape names and words that a spreadsheet would run as formulas, and are read back", async () => {
    const names = ["=1+1", "+a", "-b", "@c", 'say "d"', "e\nf", "g\r\nh", "'=i", "'j", "k;l", "\tm"];
    const table = {
      texts: names.map((name) => ({ name, author: name.trim(), tokens: 100 })),
      features: names,
      counts: names.map((_, row) => names.map((_, column) => 20 - column + (row % 2))),
    };
    const csv = await formatCounts(join(createTempDirectory({ "t.json": JSON.stringify(table) }), "t.json"));
    const cells = Papa.parse(csv, { delimiter: ",", newline: "\n" }).data.flat();
    expect(cells.filter((cell) => /^[=+\-@\t\r]/.test(cell))).toEqual([]);
    const json = await formatCounts(join(createTempDirectory({ "t.csv": csv }), "t.csv"), {}, "json");
    expect(JSON.parse(json)).toMatchObject(table);
  });

  test("are read back whatever the names and words", async () => {
    const label = fc.string({ unit: fc.constantFrom(..."=+-@'\",;\t\r\n a1é_".split("")), minLength: 1, maxLength: 5 });
    const labels = fc.uniqueArray(label, { minLength: 1, maxLength: 6 });
    await fc.assert(
      fc.property(labels, labels, async (names, features) => {
        const rows = names.map((name) => [name, null, 9, Uint32Array.from(features.keys())]);
        const [csv] = encodeCsv({ header: ["_text", "_author", "_tokens", ...features], rows });
        const table = await decodeTable(Buffer.from(csv), "t.csv", {});
        expect([table.texts.map(({ name }) => name), table.features]).toEqual([names, features]);
      }),
      { numRuns: 500 },
    );
  });
});

test.each([
  "the\nof\nand\n",
  "\uFEFF# from stylo, edited\r\n\r\nthe \r\n#not\r\nof\r\nand",
  "the, of, and",
  "the;;\nof;;\n;;\nand;;\n",
  '"the"\n"of"\n"and"\n',
  "Function words;;\nrank;word;class\n1;the;DET\n2;of;ADP\n3;and;CONJ\n",
  "the\t120\nof\t80\nand\t75\n",
])("the word list %j has three words", async (list) => {
  expect(await parseWordList(Buffer.from(list))).toEqual(["the", "of", "and"]);
});

test("a word list may contain punctuation marks and n-grams", async () => {
  expect(await parseWordList(Buffer.from(',\n"\nof the\n;\n'))).toEqual([",", '"', "of the", ";"]);
});
