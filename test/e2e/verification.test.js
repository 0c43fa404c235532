import { join } from "node:path";
import { expect, test } from "vitest";
import { rolling } from "../../src/api/index.ts";
import { createTempDirectory, parseCsv, runBurrows } from "../support/run.js";
import { generateTexts, toFiles } from "../support/synthetic.js";

const texts = generateTexts({ authorCount: 12, wordCount: 4000 });
const knownTexts = texts.filter((_, index) => index % 3 < 2);
const [firstText, secondText] = [texts[2], texts[8]];
const createCorpus = (corpusTexts) => createTempDirectory(toFiles(corpusTexts));

test("verify writes text, candidate, score, verdict and likelihood ratio, and reports AUC and Cllr", () => {
  const corpora = [knownTexts.slice(0, 4), [{ name: "by-awa", text: firstText.text }], knownTexts.slice(4)];
  const [knownDirectory, unknownDirectory, impostorDirectory] = corpora.map(createCorpus);
  const runVerify = (...flags) =>
    runBurrows("verify", knownDirectory, unknownDirectory, "--impostors", impostorDirectory, ...flags);
  const { stdout, stderr } = runVerify();
  expect(stdout).toMatch(/^text,candidate,score,verdict,log10_likelihood_ratio\n/);
  expect(parseCsv(stdout)).toMatchObject([
    { candidate: "awa", verdict: "same" },
    { candidate: "awb", verdict: "different" },
  ]);
  expect(stderr).toMatch(/Calibrated on 24 passages of 4,000 tokens: AUC \d\.\d\d, Cllr \d\.\d\d/);
  expect(runVerify("--method", "impostors").stderr).toMatch(/24 passages of 4,000 words: c@1 \d\.\d\d, AUC \d\.\d\d/);
  expect(runVerify("--format", "table").stdout).toMatch(/by-awa +awa +[\d.]+ +same/);
});

test("verify --pairs needs no operands, writes a row per problem, and reports the metrics", () => {
  const files = { "truth.txt": "" };
  for (let index = 0; index < 12; index++) {
    files[`p${index}/known01.txt`] = texts[3 * index].text;
    files[`p${index}/unknown.txt`] = texts[(3 * index + (index % 2 ? 1 : 5)) % 36].text;
    files["truth.txt"] += `p${index} ${index % 2 ? "Y" : "N"}\r\n`;
  }
  const { stdout, stderr } = runBurrows("verify", "--pairs", createTempDirectory(files));
  expect(parseCsv(stdout)).toHaveLength(12);
  expect(parseCsv(stdout)[1]).toMatchObject({ text: "p1/unknown", candidate: "p1", verdict: "same" });
  expect(stderr).toMatch(/On 12 problems with a known answer: AUC 1.000, c@1 1.000, Cllr 0.\d+, EER 0.000/);
  expect(runBurrows("verify").stderr).toContain("KNOWN is missing");
});

test("rolling marks chapters at the lines that start with a heading", async () => {
  const content = `CHAPTER 1\r\n${firstText.text} a CHAPTER\r\n\r\n  CHAPTER 2. The end\r\n${secondText.text}`;
  const inputs = [createCorpus(knownTexts.slice(0, 8)), join(createTempDirectory({ "book.txt": content }), "book.txt")];
  const runRolling = (...flags) =>
    runBurrows("rolling", ...inputs, "--window", 1000, "--chapters", "CHAPTER", ...flags).stdout;
  expect((await rolling(...inputs, { window: 1000, chapters: "CHAPTER" })).chapters).toEqual([
    { at: 0, label: "CHAPTER 1" },
    { at: 4003, label: "CHAPTER 2. The end" },
  ]);
  const rows = parseCsv(runRolling());
  const { author } = firstText;
  expect(rows[0]).toMatchObject({
    start: 0,
    end: 1000,
    centre: 500,
    first: author,
    hand: author,
    chapter: "CHAPTER 1",
  });
  expect(rows.at(-1)).toMatchObject({ start: 7000, hand: secondText.author, chapter: "CHAPTER 2. The end" });
  expect(runRolling("--format", "table")).toContain("1 change of author proposed");
});

test("rolling --chapters changes no window, even for a piped text", () => {
  const knownDirectory = createCorpus(knownTexts.slice(0, 8));
  const input = `I\n${firstText.text}\n* * *\n* * *\n${secondText.text}`;
  const runRolling = (...flags) =>
    JSON.parse(runBurrows("rolling", knownDirectory, "-", "--format", "json", ...flags, { input }).stdout);
  const chapters = [4001, 4001].map((offset) => ({ at: offset, label: "* * *" }));
  expect(runRolling("--chapters", "*")).toEqual({ ...runRolling(), chapters, provenance: expect.anything() });
});
