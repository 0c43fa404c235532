import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  cluster,
  count,
  distances,
  encodeIndex,
  loadIndex,
  neighbours,
  project,
  rolling,
  sweep,
  tabulate,
} from "../../../src/api/index.ts";
import { LabelSource } from "../../../src/corpus/types.ts";
import { hasInferredLabels } from "../../../src/features/works/scoring.ts";
import { getStoredKind } from "../../../src/storage/container.ts";
import { formatResult } from "../../support/encode-result.js";
import { omitProvenance } from "../../support/results.js";
import { createTempDirectory, PROJECT_ROOT } from "../../support/run.js";
import { generateTexts } from "../../support/synthetic.js";

const texts = generateTexts();
const getFixturePath = (name) => join(PROJECT_ROOT, "test/fixtures/stored", name);

const writeIndexFile = (bytes) => join(createTempDirectory({ "corpus.burrows": bytes }), "corpus.burrows");
const saveIndex = async (options) => writeIndexFile(encodeIndex(await tabulate(texts, options)));
const toJson = async (pendingResult) => JSON.stringify(omitProvenance(await pendingResult));

const expectError = (pendingResult, details, message) =>
  expect(pendingResult).rejects.toMatchObject({ ...details, message: expect.stringContaining(message) });

test("every analysis that needs only counts gives the same result from an index as from the texts", async () => {
  const indexPath = await saveIndex();
  for (const [runAnalysis, options] of [
    [count],
    [distances, { culling: 80 }],
    [neighbours],
    [cluster],
    [project],
    [sweep, { skip: [0, 3] }],
  ])
    expect(await toJson(runAnalysis(indexPath, options))).toBe(await toJson(runAnalysis(texts, options)));
});

test("an index keeps its tokenization, and rejects another", async () => {
  const options = { segment: 500, keepCase: true, features: "words+chars:2" };
  const indexPath = await saveIndex(options);
  const expectedJson = await toJson(distances(texts, options));
  expect(await toJson(distances(indexPath))).toBe(expectedJson);
  expect(await toJson(distances(indexPath, options))).toBe(expectedJson);
  await expectError(
    distances(indexPath, { segment: 100 }),
    { name: "UsageError", option: "segment" },
    "counted with `segment: 500`",
  );
  await expectError(
    distances(indexPath, { layer: "lemma" }),
    { name: "UsageError", option: "layer" },
    "`layer` needs the texts",
  );
});

test("an index can be relabeled", async () => {
  const metadata = texts.map(({ name }, index) => ({ file: `${name}.txt`, genre: index % 2 ? "verse" : "prose" }));
  const options = { metadata, label: "genre" };
  const result = await count(await saveIndex({ segment: 700 }), options);
  expect(await formatResult("count", result)).toBe(
    await formatResult("count", await count(texts, { ...options, segment: 700 })),
  );
  expect(result.texts[2].author).toBe("verse");
});

test("an analysis that needs the texts rejects an index", async () => {
  await expectError(rolling(texts, await saveIndex()), { name: "InputError" }, "needs the words in their order");
});

test("a corrupt, truncated, newer or foreign file is rejected with its path", async () => {
  const bytes = encodeIndex(await tabulate(texts));
  for (const [content, code, reason] of [
    [bytes.with(-200, 255), "CORRUPT_FILE", "is corrupt"],
    [bytes.subarray(0, -1), "CORRUPT_FILE", "is truncated"],
    [bytes.with(24, 3), "UNSUPPORTED_VERSION", "is a saved index of version 3"],
    ["Call me Ishmael.", "INVALID_INPUT", "is not a saved index"],
    [readFileSync(getFixturePath("version-1.part")), "INVALID_INPUT", "is a part, not a saved index"],
  ]) {
    const indexPath = writeIndexFile(content);
    await expectError(sweep(indexPath), { name: "InputError", code }, `${indexPath} ${String(reason)}`);
  }
});

test("an index of version 1 is read, and keeps its content and its tokenizer when it is written again", async () => {
  const indexPath = getFixturePath("version-1.burrows");
  expect(await formatResult("count", await count(indexPath))).toBe(
    "_text,_author,_tokens,the,cat,dog,a\nann_one,ann,3,2,1,0,0\nann_two,ann,2,1,1,0,0\nbob_three,bob,3,0,0,2,1\n",
  );
  expect(loadIndex(encodeIndex(loadIndex(indexPath)))).toEqual(loadIndex(indexPath));
  expect(loadIndex(indexPath).tokenization.tokenizer).toBe("legacy");
});

test("the library writes and reads an index", async () => {
  const bytes = encodeIndex(await tabulate(texts));
  expect(getStoredKind(bytes)).toBe("saved index");
  expect(await toJson(count(loadIndex(bytes)))).toBe(await toJson(count(texts)));
});

test.each([
  [[], "", false],
  [[LabelSource.FileName], "from file names", true],
  [[LabelSource.Directory], "from folders", true],
  [[LabelSource.Metadata, LabelSource.FileName], "from metadata and file names", false],
  [
    [
      LabelSource.NamePattern,
      LabelSource.TeiHeader,
      LabelSource.TextRow,
      LabelSource.FrequencyTable,
      LabelSource.Caller,
    ],
    "from the name pattern, TEI headers, the rows, the table and the labels given",
    false,
  ],
])("the label sources %j are stored as %j", async (sources, storedText, isInferred) => {
  const table = await tabulate(texts.slice(0, 1));
  table.labelSources = sources;
  const bytes = Buffer.from(encodeIndex(table));
  const loadedTable = loadIndex(bytes);
  expect(bytes.includes(`"origin":"${storedText}"`)).toBe(true);
  expect([loadedTable.labelSources, hasInferredLabels(loadedTable)]).toEqual([sources, isInferred]);
});
