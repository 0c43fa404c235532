import { describe, expect, test } from "vitest";
import { count, encodeIndex, evaluate, loadIndex, tabulate } from "../../../src/api/index.ts";
import { computeSum } from "../../reference/statistics.js";
import { omitProvenance } from "../../support/results.js";
import { generateTexts, runOnEachThreadCount } from "../../support/synthetic.js";
import { MAX_MFW } from "./support.js";

const texts = generateTexts({ authorCount: 3, wordCount: 250, vocabularySize: 60 });

/** Returns each row's nonzero counts by feature. */
async function countRows(corpus, options) {
  const { features, counts } = await count(corpus, { mfw: MAX_MFW, ...options });
  return counts.map((row) => Object.fromEntries(features.flatMap((name, i) => (row[i] ? [[name, row[i]]] : []))));
}

/** Every word of this text is different, and encodes its position. */
const encodePosition = (position) => String(position).replace(/\d/g, (digit) => "abcdefghij"[digit]);
const decodePosition = (word) => Number(word.replace(/./g, (letter) => "abcdefghij".indexOf(letter)));
const createNumberedText = (length) => [
  { name: "numbered", text: Array.from({ length }, (_, position) => encodePosition(position)).join(" ") },
];
const listPositions = (row) =>
  Object.keys(row)
    .map(decodePosition)
    .sort((a, b) => a - b);

describe("overlapping segments", () => {
  test("start every `segment` − `overlap` words, in a text of many slices", async () => {
    const rows = await countRows(createNumberedText(30_000), { segment: 12_000, overlap: 3000 });
    const ranges = rows.map(listPositions).map((positions) => [positions[0], positions.at(-1), positions.length]);
    expect(ranges).toEqual([0, 9000, 18_000].map((start) => [start, start + 11_999, 12_000]));
  });

  test.for(["words", "words:2+chars:3", "shapes:2+surface"])("have the %s of plain segments", async (features) => {
    const corpus = [{ name: "text", text: texts[0].text.replace(/(wb|wc) /g, "$1, ").repeat(100) }];
    const options = { features, segment: 5000 };
    const [rows, expectedRows] = [
      await countRows(corpus, { ...options, overlap: 2500 }),
      await countRows(corpus, options),
    ];
    expect(rows.filter((_, index) => index % 2 === 0)).toEqual(expectedRows);
  });
});

test("passages are runs of words that start anywhere in the text", async () => {
  const passages = (await countRows(createNumberedText(14), { segment: 10, samples: 100 })).map(listPositions);
  expect(passages).toHaveLength(100);
  expect(new Set(passages.map((positions) => positions.at(-1) - positions[0]))).toEqual(new Set([9]));
  expect([...new Set(passages.map(([start]) => start))]).toEqual([0, 1, 2, 3, 4]);
});

describe("bags", () => {
  test("are drawn uniformly and without replacement", async () => {
    const rows = await countRows(createNumberedText(20), { segment: 10, samples: 1000, sample: "bag" });
    expect(new Set(rows.map((row) => Object.keys(row).length))).toEqual(new Set([10]));
    const totals = Array.from({ length: 20 }, (_, i) => computeSum(rows.map((row) => row[encodePosition(i)] ?? 0)));
    // The standard deviation is 16.
    expect(totals.filter((total) => Math.abs(total - 500) > 64)).toEqual([]);
  });

  test("of the length of the text have all its n-grams", async () => {
    const features = "words+words:2+chars:3";
    const rows = await countRows(texts, { features, segment: 250, samples: 1, sample: "bag" });
    expect(rows).toEqual(await countRows(texts, { features }));
  });
});

describe.for(["passage", "bag"])("samples of the kind %s", (sample) => {
  const options = { features: "words+chars:2", segment: 100, samples: 3, sample, seed: 5 };

  test("depend on the seed, and not on the threads or the other texts", async () => {
    const [rows, ...otherResults] = await runOnEachThreadCount((engine) => countRows(texts, { ...options, engine }));
    for (const otherRows of otherResults) expect(otherRows).toEqual(rows);
    expect(await countRows(texts.slice(2, 3), options)).toEqual(rows.slice(6, 9));
    expect(await countRows(texts, { ...options, seed: 6 })).not.toEqual(rows);
  });

  test("have the work of their text, and exclude a text that is too short", async () => {
    const corpus = [...texts, { name: "short", author: "other", text: "too few words" }];
    const table = await tabulate(corpus, options);
    expect(table.texts.map(({ name }) => name)).toEqual(
      texts.flatMap(({ name }) => [1, 2, 3].map((i) => `${name}#${i}`)),
    );
    expect(new Set(table.texts.map(({ work }) => work)).size).toBe(texts.length);
    const { evaluations } = await evaluate(corpus, { ...options, classifier: "delta" });
    expect(evaluations[0].total).toBe(3 * texts.length);
  });

  test("are stored in an index, which rejects other settings", async () => {
    const index = loadIndex(encodeIndex(await tabulate(texts, options)));
    const expected = omitProvenance(await count(texts, options));
    expect(omitProvenance(await count(index))).toEqual(expected);
    expect(omitProvenance(await count(index, options))).toEqual(expected);
    await expect(count(index, { ...options, samples: 4 })).rejects.toThrow("counted with `samples: 3`");
    await expect(count(index, { ...options, seed: 6 })).rejects.toThrow("counted with `seed: 5`");
  });
});

test.for([
  [{ samples: 3 }, "`samples` needs `segment`"],
  [{ overlap: 3 }, "`overlap` needs `segment`"],
  [{ segment: 10, sample: "bag" }, "`sample` needs `samples`"],
  [{ segment: 10, overlap: 10 }, "must be less than"],
  [{ segment: 10, overlap: 5, samples: 2 }, "Omit one"],
  [{ segment: 10, samples: 2, sample: "bag", features: "surface" }, "need running text"],
])("rejects %j", async ([options, message]) => {
  await expect(count(texts, options)).rejects.toThrow(message);
});
