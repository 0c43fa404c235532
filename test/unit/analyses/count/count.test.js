import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { count, distances, tabulate } from "../../../../src/api/index.ts";
import { parseWordList } from "../../../../src/corpus/tables/lists.ts";
import { formatResult } from "../../../support/encode-result.js";
import { omitProvenance } from "../../../support/results.js";
import { createTempDirectory } from "../../../support/run.js";
import { generateTexts } from "../../../support/synthetic.js";

const FILES = { "ann_one.txt": "The cat and the dog.", "bob_two.txt": "A dog, the dog" };
const sampleTexts = generateTexts({ wordCount: 500 });

const formatCounts = async (corpus, options, format) => formatResult("count", await count(corpus, options), format);
const writeFile = (name, content) => join(createTempDirectory({ [name]: content }), name);

async function collectNotices(corpus, options) {
  const notices = [];
  await count(corpus, { ...options, onNotice: (notice) => notices.push(notice) });
  return notices;
}

describe("count", () => {
  it("keeps a word that is in exactly the percentage of texts that `culling` requires", async () => {
    const texts = Array.from({ length: 1000 }, (_, index) => ({
      name: `t${index}`,
      text: `all ${index < 11 ? "eleven" : ""} ${index < 10 ? "ten" : ""}`,
    }));
    expect((await count(texts, { culling: 1.1 })).features).toEqual(["all", "eleven"]);
  });

  it("states when the reported size includes punctuation", async () => {
    expect(await collectNotices(createTempDirectory(FILES), { keep: "punctuation", mfw: 2 })).toEqual([
      "2 texts, 2 authors (from file names), 11 words and punctuation marks, 2 works",
      "Using 2 features.",
    ]);
  });

  it("writes JSON", async () => {
    expect(JSON.parse(await formatCounts(createTempDirectory(FILES), { mfw: 2 }, "json"))).toMatchObject({
      texts: [
        { name: "ann_one", author: "ann", tokens: 5 },
        { name: "bob_two", author: "bob", tokens: 4 },
      ],
      features: ["dog", "the"],
      counts: [
        [1, 2],
        [2, 1],
      ],
    });
  });

  it("names the texts that it excludes for having no words, or too few for a segment", async () => {
    const directory = createTempDirectory({ ...FILES, "cy_empty.txt": "", "cy_numbers.txt": "1 2 3" });
    const options = { segment: 5, mfw: 1 };
    expect(await formatCounts(directory, options)).toBe("_text,_author,_tokens,the\nann_one#1,ann,5,2\n");
    expect((await collectNotices(directory, options)).slice(0, 2)).toEqual([
      "Excluded for having no words: cy_empty.txt and cy_numbers.txt.",
      "Excluded 1 text of under 5 words: bob_two.txt.",
    ]);
  });

  it("rejects a segment that is longer than every text", async () => {
    await expect(count(createTempDirectory(FILES), { segment: 6 })).rejects.toMatchObject({
      name: "InputError",
      option: "segment",
      message: "`segment: 6` is longer than every text. The longest has 5 words.",
    });
  });

  it("writes stylo's table and word list, and reads both back", async () => {
    const directory = createTempDirectory(FILES);
    const styloTable = await formatCounts(directory, { mfw: 2 }, "stylo");
    const words = await parseWordList(Buffer.from(await formatCounts(directory, { mfw: 2, skip: 1 }, "wordlist")));
    expect(styloTable).toBe('"ann_one" "bob_two"\n"dog" 20 50\n"the" 40 25\n');
    const tablePath = writeFile("table_with_frequencies.txt", styloTable);
    expect(await formatCounts(tablePath, { tableValues: "percent" }, "stylo")).toBe(styloTable);
    expect((await count(directory, { words })).features).toEqual(["the", "a"]);
    expect((await count(directory, { stopwords: words })).features).toEqual(["dog", "and", "cat"]);
  });

  it.each(["words", "chars:3", "words:2", "surface", "words+chars:2+collocations:1+surface"])(
    "reads its own CSV and JSON of %s back",
    async (features) => {
      const result = await count(sampleTexts.slice(0, 4), { features, segment: 200, mfw: 20 });
      const expectedCsv = await formatResult("count", result);
      for (const format of ["csv", "json"])
        expect(await formatCounts(writeFile(`a.${format}`, await formatResult("count", result, format)))).toBe(
          expectedCsv,
        );
    },
  );

  it("gives each of several blocks its own total", async () => {
    const result = await count([{ name: "a_b", text: "ab ab" }], { features: "words+chars:2@1" });
    expect(await formatResult("count", result)).toBe(
      "_text,_author,_tokens,_of words,_of chars:2,ab,chars:2=ab\na_b,a,2,2,4,2,2\n",
    );
    expect(await formatResult("count", result, "stylo")).toBe('"a_b"\n"ab" 100\n"chars:2=ab" 50\n');
  });

  it("writes the works if they cannot be inferred from the names", async () => {
    const directory = createTempDirectory({ "a_x_k.txt": "b", "a_y_k.txt": "b" });
    expect(await formatCounts(directory, { names: "{author}_{title}_{work}" })).toBe(
      "_text,_author,_tokens,_work,b\na_x_k,a,1,k,1\na_y_k,a,1,k,1\n",
    );
  });
});

describe("the CSV and JSON of count, as a corpus", () => {
  it.each(["csv", "json"])("in %s give the same distances as the texts", async (format) => {
    const path = writeFile(`table.${format}`, await formatCounts(sampleTexts, { mfw: 60 }, format));
    const expectedCsv = await formatResult("distances", await distances(sampleTexts, { mfw: 50 }));
    expect(expectedCsv).toContain("awa_twa");
    expect(await formatResult("distances", await distances(path, { mfw: 50 }))).toBe(expectedCsv);
  });

  it("lose a text without words, and keep the counts of the others", async () => {
    const csv = "_text,_author,_tokens,a,b\nx,,9,3,1\ny,,0,5,5\nz,,8,0,2\n";
    expect(await formatCounts(writeFile("t.csv", csv))).toBe(csv.replace("y,,0,5,5\n", ""));
  });
});

describe("counting once", () => {
  it("gives an analysis the same input as the texts do, from tabulate or from count", async () => {
    const options = { mfw: 60, skip: 3, culling: 50 };
    const expected = (await distances(sampleTexts, options)).distances;
    expect((await distances(await tabulate(sampleTexts), options)).distances).toEqual(expected);
    expect((await distances(await count(sampleTexts), options)).distances).toEqual(expected);
  });

  it("lets a later call choose among the blocks, but not change the tokenization", async () => {
    const table = await tabulate(sampleTexts, { features: "words+chars:2", keepCase: true });
    const options = { features: "chars:2@9", keepCase: true };
    expect(omitProvenance(await count(table, options))).toEqual(omitProvenance(await count(sampleTexts, options)));
    await expect(count(table, { features: "chars:3" })).rejects.toThrow('counted with `features: "words+chars:2"`.');
    await expect(count(table, { segment: 100 })).rejects.toThrow("counted without `segment`.");
    await expect(count(await count(table), { segment: 100 })).rejects.toThrow("`segment` needs the texts");
  });

  it("ranks a table of raw counts or relative frequencies", async () => {
    const table = { features: ["b", "c", "a"], counts: [[0.1, 0.5, 0.1]] };
    expect((await count({ ...table, texts: [{ name: "x" }] })).features).toEqual(["c", "a", "b"]);
    const rawTable = { ...table, counts: [[1, 5, 1]], texts: [{ name: "x", tokens: 9 }] };
    expect((await count(rawTable)).features).toEqual(["c", "a", "b"]);
  });
});
