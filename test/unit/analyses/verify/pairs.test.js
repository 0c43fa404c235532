import { join } from "node:path";
import { expect, test } from "vitest";
import { verify } from "../../../../src/api/index.ts";
import { createSuiteDirectory, createTempDirectory } from "../../../support/run.js";
import { generateTexts } from "../../../support/synthetic.js";

const texts = generateTexts({ authorCount: 24, wordCount: 700 }).map(({ text }) => text);
/** In every other problem, the unknown text is by an author who is in no other. */
const problems = Array.from({ length: 12 }, (_, index) => ({
  id: `P${index + 10}`,
  known: texts[3 * index],
  unknown: texts[3 * (index % 2 ? index : index + 12) + 1],
  same: index % 2 === 1,
}));

const verifyPairs = (pairs, options) => verify(undefined, undefined, { pairs, ...options });
const toJsonLines = (objects) => objects.map((object) => `${JSON.stringify(object)}\n`).join("");
const toTexts = (someProblems) =>
  someProblems.flatMap(({ id, known, unknown }) => [
    ...[known].flat().map((text, index) => ({ name: `${id}/known0${index + 1}.txt`, text })),
    { name: `${id}/unknown.txt`, text: unknown },
  ]);
const truthText = problems.map(({ id, same }) => `${id} ${same ? "Y" : "N"}\r\n`).join("");
const problemFiles = Object.fromEntries(toTexts(problems).map(({ name, text }) => [name, text]));
const expected = await verifyPairs(createSuiteDirectory({ ...problemFiles, "truth.txt": `\uFEFF${truthText}` }));
const listCorrelations = ({ verifications }) => verifications.map(({ correlation }) => correlation);

test("a PAN directory gives a row per problem, and metrics from its truth file", () => {
  expect(expected.verifications).toMatchObject(
    problems.map(({ id, same }) => ({ text: `${id}/unknown`, candidate: id, truth: same })),
  );
  expect(expected.metrics).toMatchObject({ problems: 12, auc: 1, eer: 0 });
});

test.each(
  Object.entries({
    "PAN's JSON Lines": {
      "pairs.jsonl": toJsonLines(problems.map(({ id, known, unknown }) => ({ id, pair: [known, unknown] }))),
      "truth.jsonl": toJsonLines(problems.map(({ id, same }) => ({ id, same, authors: ["1", "2"] }))),
    },
    "CSV with the answers": {
      "data.csv": `ID,Known,Unknown,Same\n${problems.map((problem) => Object.values(problem).join()).join("\n")}`,
    },
    "CSV with semicolons and a truth file": {
      "data.csv": `id;text1;text2\n${problems.map(({ id, known, unknown }) => `${id};"${known}";"${unknown}"`).join("\n")}`,
      "data-truth.csv": `id;same\n${problems.map(({ id, same }) => `${id};${Number(same)}`).join("\n")}`,
    },
  }),
)("%s gives the same result as a directory", async (_, files) => {
  const { verifications, metrics } = await verifyPairs(join(createTempDirectory(files), Object.keys(files)[0]));
  expect({ verifications, metrics }).toEqual({ verifications: expected.verifications, metrics: expected.metrics });
});

test("in-memory texts are named like the files of a directory, and `truth` may be PAN's truth.json", async () => {
  const text = JSON.stringify({ problems: problems.map(({ id, same }) => ({ name: id, answer: same ? "Y" : "N" })) });
  expect((await verifyPairs(toTexts(problems), { truth: [{ name: "truth.json", text }] })).metrics).toEqual(
    expected.metrics,
  );
  expect(await verifyPairs(toTexts(problems))).not.toHaveProperty("metrics");
});

test("a known text that two problems share counts once, and is in the reference of neither", async () => {
  const result = await verifyPairs(toTexts([...problems, { ...problems[1], id: "repeat" }]));
  expect(listCorrelations(result)).toEqual([...listCorrelations(expected), expected.verifications[1].correlation]);
});

test("with `impostors`, a problem is verified as its texts alone would be", async () => {
  const impostors = texts
    .slice(36, 60)
    .map((text, index) => ({ name: `i${index}`, author: `a${Math.floor(index / 3)}`, work: `w${index}`, text }));
  const { known, unknown } = problems[1];
  const single = await verify([{ name: "k", author: "k", text: known }], [{ name: "u", text: unknown }], { impostors });
  expect(listCorrelations(await verifyPairs(toTexts(problems.slice(1, 2)), { impostors }))).toEqual(
    listCorrelations(single),
  );
  expect(
    await verifyPairs(toTexts(problems), { impostors, truth: [{ name: "truth.txt", text: truthText }] }),
  ).toMatchObject({
    referenceAuthors: 8,
    metrics: { auc: 1 },
  });
});

test("General Impostors has metrics, but no Cllr", async () => {
  const { metrics } = await verifyPairs(toTexts(problems), {
    method: "impostors",
    truth: [{ name: "truth.txt", text: truthText }],
  });
  expect(metrics).toMatchObject({ cllr: null, auc: expect.toSatisfy((auc) => auc > 0.9) });
});

test.each([
  [toTexts(problems).slice(1), {}, /one unknown\.txt\. These differ: P10/],
  [toTexts([{ ...problems[0], unknown: " " }, problems[1]]), {}, /P10\/unknown\.txt is not/],
  [
    [
      { name: "a.txt", text: "a" },
      { name: "b.txt", text: "b" },
    ],
    {},
    /There are no problems/,
  ],
  [[{ name: "p.csv", text: "id,text\n1,some words" }], {}, /p\.csv: pair 1 needs two texts/],
  [[{ name: "p.jsonl", text: '{"pair":["a","b"]}\n{' }], {}, /line 2 is not a JSON object/],
  [[{ name: "p.jsonl", text: toJsonLines([problems[0], problems[0]]) }], {}, /are named P10/],
  [toTexts(problems), { truth: [{ name: "t", text: "P10 Y\nP11 maybe" }] }, /answer for P11 is "maybe"/],
  [toTexts(problems), { truth: [{ name: "t", text: "Q Y" }] }, /names none of the problems/],
  [toTexts(problems), { candidate: "P10" }, /Omit the two corpora and `candidate`/],
])("invalid problems %# are rejected", async (pairs, options, message) => {
  await expect(verifyPairs(pairs, options)).rejects.toThrow(message);
});
