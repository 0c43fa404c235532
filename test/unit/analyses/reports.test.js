import { expect, test } from "vitest";
import {
  attribute,
  cluster,
  curve,
  distances,
  project,
  sweep,
  toHtml,
  toSvg,
  verify,
  zeta,
} from "../../../src/api/index.ts";
import { generateTexts } from "../../support/synthetic.js";

const texts = generateTexts({ authorCount: 4, textsPerAuthor: 4, wordCount: 2400, vocabularySize: 500 });

async function renderSummary(analysis, result) {
  const [, summary] = /<div class="summary">(.*?)<\/div>/s.exec(await toHtml(analysis, result));
  return summary.replace(/<\/?p>/g, "");
}

const countLabels = (svg, text) => svg.split(`>${text}</text>`).length - 1;

/** Returns a sweep's result with these means, by corpus and measure. */
async function createSweepResult(means) {
  const result = await sweep(texts, { mfw: [100, 200], eval: ["pam"] });
  const repeatPerCorpus = (items) => Object.keys(means).flatMap((corpus) => items.map((item) => ({ ...item, corpus })));
  const methods = repeatPerCorpus(result.methods).map((method) => ({
    ...method,
    mean: means[method.corpus][method.measure],
  }));
  return { ...result, rows: repeatPerCorpus(result.rows), methods };
}

test("a sweep's summary names every method that ties for the best, and no weakest if all do", async () => {
  const summary = await renderSummary("sweep", await createSweepResult({ a: { burrows: 1, quadratic: 1, cosine: 1 } }));
  expect(summary).toContain("“burrows”, “quadratic” and “cosine” share the best mean, 1.");
  expect(summary).not.toContain("weakest");
});

test("a sweep's summary reports each corpus separately", async () => {
  const means = { a: { burrows: 0.9, quadratic: 0.7, cosine: 0.8 }, b: { burrows: 0.2, quadratic: 0.3, cosine: 0.4 } };
  const [, a, b] = (await renderSummary("sweep", await createSweepResult(means))).split("\n");
  expect(a).toMatch(/^a\..*burrows has the best mean, 0.900.*quadratic, with 0.700/);
  expect(b).toMatch(/^b\..*cosine has the best mean, 0.400.*burrows, with 0.200/);
});

test("a leaderboard has a summary for each evaluation", async () => {
  const summary = await renderSummary("sweep", await sweep(texts, { mfw: [100, 200], leaderboard: true }));
  expect(summary).toMatch(/\(PAM\): \w+ leads.*\(Ward\): \w+ leads.*neighbor accuracy: \w+ leads/s);
});

test("an attribution's summary says when verification rejects it", async () => {
  const result = await attribute(texts.slice(2), texts.slice(0, 2));
  const verifiedTexts = result.texts.map((text, index) => ({ ...text, verdict: ["different", "undecided"][index] }));
  expect(await renderSummary("attribute", { ...result, texts: verifiedTexts })).toContain(
    "confirms the author of 0 of 2 texts, and rejects that of 1 of 2 texts",
  );
});

test("panels share one label for their horizontal axis", async () => {
  const svg = await toSvg("sweep", await sweep(texts, { mfw: [100, 200] }));
  expect(["PAM (ARI)", "Ward (ARI)", "Most frequent features (MFW)"].map((text) => countLabels(svg, text))).toEqual([
    1, 1, 1,
  ]);
});

test("two coincident texts are both labeled, and a small loading is shown if no other has its direction", async () => {
  const result = await project(texts.slice(0, 3));
  const coordinates = [-1, -1, 1].map((x) => [x, 0]);
  const parallelLoadings = Array.from({ length: 600 }, (_, index) => ({ feature: `f${index}`, values: [1, 1] }));
  const modifiedResult = {
    ...result,
    coordinates,
    loadings: [...parallelLoadings, { feature: "alone", values: [-0.5, 0] }],
  };
  const svg = await toSvg("project", modifiedResult);
  for (const { name } of result.texts) expect(svg).toContain(`>${name}<title>`);
  expect(await toSvg("project", modifiedResult, { figure: "loadings" })).toContain(">alone<title>");
});

test("both figures of Zeta give the primary group the first color", async () => {
  const { author } = texts.at(-1);
  const result = await zeta(texts, { contrast: [author], slice: 400 });
  for (const figure of ["words", "slices"]) {
    expect(await toSvg("zeta", result, { figure })).toMatch(new RegExp(`>${author}</text><text[^>]*>the rest<`));
  }
});

test("candidates are all drawn by their scores if one text has no probability", async () => {
  const result = await attribute(texts.slice(2), texts.slice(0, 2));
  const withProbabilities = (...values) => ({
    ...result,
    texts: result.texts.map((text, index) => {
      const probability = values[index];
      return { ...text, probability, candidates: text.candidates.map((candidate) => ({ ...candidate, probability })) };
    }),
  });
  expect(await toSvg("attribute", withProbabilities(0.25, null))).toBe(
    await toSvg("attribute", withProbabilities(null, null)),
  );
});

test("a clustering's heat map is in the clustering's order, and its pairs are those of `distances`", async () => {
  const result = await cluster(texts, { method: "pam" });
  const svg = await toSvg("cluster", result, { figure: "heat-map" });
  const offsets = result.order.map((text) => svg.indexOf(`>${result.texts[text].name}</text>`));
  expect(offsets).toEqual(offsets.filter((offset) => offset > 0).sort((a, b) => a - b));
  const figure = { figure: "pairs" };
  expect(await toSvg("cluster", result, figure)).toBe(await toSvg("distances", await distances(texts), figure));
});

test("lengths are not called words where n-grams are counted", async () => {
  const features = "chars:3";
  expect(await toSvg("curve", await curve(texts, { features, repeats: 1 }))).toContain("Length in n-grams");
  const result = await verify(texts.slice(1), texts.slice(0, 1), { features });
  expect(await renderSummary("verify", result)).toMatch(/passages of [\d,]+ n-grams/);
});
