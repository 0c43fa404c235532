// Tables as other programs write them. Polars wrote the Parquet fixtures.
import { readFileSync } from "node:fs";
import { tableFromArrays, tableToIPC } from "@uwdata/flechette";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseMetadata } from "../../../../src/corpus/tables/metadata.ts";
import { createXlsx } from "../../../support/file-formats.js";
import { readFile } from "../support.js";

const readFixture = (name) => readFileSync(new URL(`../../../fixtures/${name}`, import.meta.url));
const createArrow = (columns) => tableToIPC(tableFromArrays(columns), { format: "file" });
const getContent = ({ table }) => ({
  names: table.texts.map(({ name }) => name),
  features: table.features,
  counts: table.counts.map((row) => [...row]),
});

describe("the same counts", () => {
  const expectedContent = {
    names: ["ann_x", "bob_y"],
    features: ["the", "of"],
    counts: [
      [9, 4],
      [7, 5],
    ],
  };

  test.each([
    ["year.csv", "text,year,the,of\nann_x,1851,9,4\nbob_y,NA,7,5\n"],
    ["last-year.csv", "name,the,of,Jahr\nann_x,9,4,1851\nbob_y,7,5,1902\n"],
    ["year-row.csv", "word,ann_x,bob_y\nyear,1851,1902\nthe,9,7\nof,4,5\n"],
    ["statistics.csv", "text,the,of\nann_x,9,4\nbob_y,7,5\nMean,8,4.5\nSD,1.41,0.71\n"],
    // Lexos divides by one more than the number of texts.
    ["lexos.csv", "Terms,Total,Average,ann_x,bob_y\nthe,16,5.3333,9,7\nof,9,3,4,5\n"],
    ["lexos-rows.csv", "Documents,the,of\nTotal,16,9\nAverage,5.3333,3\nann_x,9,4\nbob_y,7,5\n"],
    ["superstyl.csv", ",author,lang,the,of\nann_x,ann,NA,9,4\nbob_y,bob,NA,7,5\n"],
    ["quanteda.csv", '"","doc_id","the","of"\n"1","ann_x",9,4\n"2","bob_y",7,5\n'],
    ["write-table.tsv", '"doc_id"\t"the"\t"of"\n"1"\t"ann_x"\t9\t4\n"2"\t"bob_y"\t7\t5\n'],
    ["long.csv", "text,word,count\nann_x,the,9\nann_x,of,4\nbob_y,of,5\nbob_y,the,7\n"],
    ["long-typed.csv", "text,word,count\nann_x,the,9\nann_x ,of,4\nbob_y,of,5\nbob_y, the,7\nTotal,,25\n"],
    ["stylo-mac.txt", '"ann_x" "bob_y"\r"the" 9 7\r"of" 4 5\r'],
    ["long-unusual.csv", "roman;wort;zahl\nann_x;the;9\nann_x;of;4\nbob_y;the;7\nbob_y;of;5\n"],
    [
      "textstat-frequency.csv",
      "feature,frequency,rank,docfreq,group\nthe,9,1,1,ann_x\nof,4,2,1,ann_x\nthe,7,1,1,bob_y\nof,5,2,1,bob_y\n",
    ],
    [
      "types.arrow",
      createArrow({
        name: ["ann_x", "bob_y"],
        published: [new Date(0), new Date(1e12)],
        disputed: [true, false],
        the: BigInt64Array.of(9n, 7n),
        of: [4, 5],
      }),
    ],
    [
      "long.arrow",
      createArrow({
        document: ["ann_x", "bob_y", "ann_x", "bob_y"],
        term: ["the", "the", "of", "of"],
        n: [9, 7, 4, 5],
      }),
    ],
    ["index.parquet", readFixture("polars-counts.parquet")],
    [
      "sheet.xlsx",
      createXlsx([
        ["text", "the", "of"],
        ["ann_x", 9, 4],
        ["bob_y", 7, 5],
      ]),
    ],
  ])("are read from %s", async (name, content) => {
    expect(getContent(await readFile(name, content))).toEqual(expectedContent);
  });
});

test("dates, Booleans and years are labels, and a total is the length", async () => {
  const { table } = await readFile("t.parquet", readFixture("polars-counts.parquet"));
  expect(table.texts[0]).toMatchObject({ tokens: 100, metadata: { published: "1851-03-01", disputed: "true" } });
  const { texts } = await readFile("t.csv", "text,the,of,year\na_x,9,4,1851\nb_y,7,5,1902\n", { label: "year" });
  expect(texts.map(({ author }) => author)).toEqual(["1851", "1902"]);
});

test("words that are spelled like margins or missing values stay features", async () => {
  const csv = "text,the,of,year,total,mean,all,NA,null\na_x,900,400,12,3,7,80,1,2\nb_y,700,500,9,1,5,60,3,1\n";
  expect((await readFile("t.csv", csv)).table.features).toEqual(csv.split("\n")[0].split(",").slice(1));
  const { table } = await readFile("t.csv", "text,word,n\na_x,the,9\na_x,null,3\na_x,nan,2\nb_y,NA,1\n");
  expect(table.features).toEqual(["the", "null", "nan", "NA"]);
});

test("the missing values of a pivoted table are 0, unless it also has zeros", async () => {
  const csv = "text,a,b,c\na_x,3,NA,1\nb_y,2,4,NA\n";
  const corpus = await readFile("t.csv", csv);
  expect([getContent(corpus).counts.flat(), corpus.notices[0]]).toEqual([
    [3, 0, 1, 2, 4, 0],
    "Read 2 missing values as 0.",
  ]);
  await expect(readFile("t.csv", csv.replace("4", "0"))).rejects.toThrow(
    '2 missing values, such as "b" in the row a_x',
  );
});

test("stylo's layout has a column per text, whatever the names", async () => {
  const corpus = await readFile("t.txt", '"Emma" "Kim"\n"DET_NOUN" 5.5 4.25\n"ADP_DET" 2 3\n"ADJ_NOUN" 0.5 1\n');
  expect(getContent(corpus).names).toEqual(["Emma", "Kim"]);
});

test("a long table in any row order has the counts of the wide one", async () => {
  const cells = ["a_x", "b_y", "c_z"].flatMap((text, row) =>
    ["the", "of", "and"].map((word, column) => `${text},${word},${1 + 3 * row + column}`),
  );
  await fc.assert(
    fc.property(fc.shuffledSubarray(cells, { minLength: 2 }), async (lines) => {
      const { names, features, counts } = getContent(await readFile("t.csv", `text,word,n\n${lines.join("\n")}`));
      const actualLines = counts.flatMap((values, row) =>
        values.flatMap((value, column) => (value ? [`${names[row]},${features[column]},${value}`] : [])),
      );
      expect(actualLines.toSorted()).toEqual(lines.toSorted());
    }),
    { numRuns: 25 },
  );
});

test("a long table keeps the spaces of character n-grams, and unifies Unicode forms", async () => {
  const { table } = await readFile("t.csv", "text,ngram,n\na_x, é,3\na_x,é ,2\nb_y, e\u0301,1\nb_y,ab,1\n");
  expect(table.features).toEqual([" é", "é ", "ab"]);
});

test("a long table with two rows for one text and word is rejected", async () => {
  await expect(readFile("t.csv", "text,word,n\na_x,the,1\na_x,the,2\n")).rejects.toThrow('one row for "the" in a_x');
});

test("NA in metadata is an empty cell", async () => {
  expect(await parseMetadata(Buffer.from('"file","author"\n"x","Nan"\n"y",NA\n'))).toEqual([
    { file: "x", author: "Nan" },
    { file: "y", author: "" },
  ]);
});

describe("a text per row", () => {
  test.each([
    ["unbalanced", '"Come in, he said', "Yes", ["Come in he said", "Yes"]],
    ["closed in a later row", '"Come in', 'and go"', ["Come in", "and go"]],
    ["closed within the cell", '"Come," he said', "Yes", ["Come he said", "Yes"]],
    ["valid around a line break", '"Come\nin"', "Yes", ["Come in", "Yes"]],
  ])("in TSV has quotation marks that are %s", async (_, firstText, secondText, words) => {
    expect((await readFile("t.tsv", `id\ttext\na\t${firstText}\nb\t${secondText}\n`)).words).toEqual(words);
  });

  test.each([
    ["t.csv", "id,text\n007,a\nv1.10,b\nv1.1,c\n", ["007", "v1.10", "v1.1"]],
    [
      "t.jsonl",
      '{"id":1234567890123456789,"text":"a"}\n{"id":1234567890123456788,"text":"b"}\n{"id":1.10,"text":"c"}',
      ["1234567890123456789", "1234567890123456788", "1.10"],
    ],
    ["t.arrow", createArrow({ id: BigInt64Array.of(2n ** 60n + 1n), text: ["a"] }), ["1152921504606846977"]],
  ])("in %s keeps the spelling of identifiers", async (name, content, names) => {
    expect((await readFile(name, content)).texts.map((text) => text.name)).toEqual(names);
  });

  test("in Parquet is read from all row groups, with its nested fields", async () => {
    const { texts, words } = await readFile("t.parquet", readFixture("polars-texts.parquet"));
    expect(words).toEqual(["One two", "Three", "Four five"]);
    expect(texts.map(({ name, author, metadata }) => [name, author, metadata["user.name"]])).toEqual([
      ["1152921504606846977", "Ann", "a"],
      ["1152921504606846978", null, "b"],
      ["1152921504606846979", "Bob", "c"],
    ]);
  });

  test("in JSON Lines has nested fields under their paths, and no arrays as texts", async () => {
    const line = '{"post":{"body":"one"},"user":{"name":"Ann"},"pair":["a","b"]}';
    const { texts, words } = await readFile("t.jsonl", line, { textColumn: "post.body", label: "user.name" });
    expect([words, texts[0].author]).toEqual([["one"], "Ann"]);
    await expect(readFile("t.jsonl", line, { textColumn: "pair" })).rejects.toThrow('"pair" contains arrays');
  });

  test("is not taken from a column of names", async () => {
    expect((await readFile("t.csv", "text,texts\na_x,It rained.\nb_y,It snowed.\n")).words).toEqual([
      "It rained",
      "It snowed",
    ]);
    await expect(readFile("t.csv", "text,story\na_x,It rained.\nb_y,It snowed.\n")).rejects.toThrow(
      "seems to contain names, not texts. Set `textColumn` to story",
    );
  });
});
