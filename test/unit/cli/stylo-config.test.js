import { describe, expect, it } from "vitest";
import { loadAnalysis } from "../../../src/analyses/registry.ts";
import { parseStyloConfig } from "../../../src/cli/stylo-config/parse.ts";
import { resolveStyloSettings } from "../../../src/cli/stylo-config/settings.ts";
import { translateStyloSettings } from "../../../src/cli/stylo-config/translate.ts";
import { resolveOptions } from "../../../src/options/options.ts";
import { createTempDirectory, runBurrows } from "../../support/run.js";
import { generateTexts } from "../../support/synthetic.js";

async function translateConfig(analysisName, statements, flagValues = {}) {
  const { options } = await loadAnalysis(analysisName);
  const settings = resolveStyloSettings(parseStyloConfig(statements.replaceAll("; ", "\n")));
  const values = await translateStyloSettings({
    settings,
    analysisName,
    options,
    flagValues,
    readWordList: () => ["a"],
  });
  resolveOptions(options, { ...values, ...flagValues });
  return values;
}

it("the syntax is R's assignment of constants", () => {
  const text = `# Comment\r\na = "x # y" # z\r\n\r\nb<-1e+05\rc = T;\nd = c("p", 'q')\ne = 3L\ne = NULL\nf =\n`;
  expect(Object.fromEntries(parseStyloConfig(text))).toEqual({ a: "x # y", b: 100_000, c: true, d: ["p", "q"] });
  expect(() => parseStyloConfig('a = 1\nb = system("ls")')).toThrow("line 2 is not a setting");
});

describe("settings", () => {
  const grid = "mfw.min = 100; mfw.max = 350; culling.max = 20; culling.incr = 10";

  it.each([
    ["consensus", grid, { mfw: [100, 200, 300], culling: [0, 10, 20], measure: "stylo:delta", method: "ward.D" }],
    ["cluster", `${grid}; linkage = "ward.D2"; start.at = 11`, { mfw: 300, culling: 20, method: "ward", skip: 10 }],
    ["distances", 'distance.measure = "dist.wurzburg"; mfw.max = 9000', { measure: "stylo:wurzburg", mfw: 5000 }],
    [
      "count",
      'analyzed.features = "c"; ngram.size = 3; preserve.case = TRUE',
      { features: "chars:3", keepCase: true, mfw: 5000 },
    ],
    ["cluster", 'sampling = "normal.sampling"; sample.size = 2000', { segment: 2000 }],
    ["cluster", 'sampling = "normal.sampling"; sample.overlap = 500', { segment: 10_000, overlap: 500 }],
    ["cluster", 'sampling = "random.sampling"; number.of.samples = 4', { segment: 10_000, samples: 4, sample: "bag" }],
    [
      "cluster",
      'corpus.lang = "German"; delete.pronouns = TRUE',
      { tokenizer: "stylo:Other", stopwords: expect.arrayContaining(["ich"]) },
    ],
    ["cluster", "use.existing.wordlist = TRUE; write.png.file = TRUE", { words: ["a"] }],
    ["project", 'analysis.type = "PCV"', { method: "pca", covariance: true }],
    ["project", 'analysis.type = "MDS"', { method: "mds", measure: "stylo:delta" }],
    ["attribute", 'classification.method = "knn"', { classifier: "delta", measure: "stylo:euclidean" }],
    ["rolling", "slice.size = 2000; slice.overlap = 1500", { window: 2000, step: 500, measure: "stylo:delta" }],
    ["zeta", 'oppose.method = "eder.zeta"; text.slice.length = 1000', { method: "eder", slice: 1000, minCount: 3 }],
  ])("for %s: %s", async (analysisName, statements, expected) => {
    expect(await translateConfig(analysisName, statements)).toMatchObject(expected);
  });

  it.each([
    ["cluster", 'linkage = "nj"'],
    ["cluster", 'distance.measure = "chebyshev"'],
    ["cluster", "relative.frequencies = FALSE"],
    ["cluster", "use.custom.list.of.files = TRUE"],
    ["cluster", 'mfw.max = "many"'],
    ["cluster", 'delete.pronouns = TRUE; corpus.lang = "Other"'],
    ["consensus", "mfw.incr = 0; mfw.max = 200"],
    ["project", 'analysis.type = "tSNE"'],
    ["attribute", 'classification.method = "naivebayes"'],
    ["attribute", "z.scores.of.all.samples = TRUE"],
  ])("for %s, %s is rejected by name", async (analysisName, statements) => {
    await expect(translateConfig(analysisName, statements)).rejects.toThrow(statements.split("; ")[0]);
  });

  it("are rejected if they are unknown", async () => {
    await expect(translateConfig("cluster", 'splitting.rule = "[ ]"')).rejects.toThrow("splitting.rule");
  });

  it("give way to flags, even if they are not supported", async () => {
    expect(await translateConfig("cluster", 'linkage = "nj"', { method: "single" })).not.toHaveProperty("method");
    expect(await translateConfig("attribute", "mfw.max = 100", { classifier: "ridge" })).not.toHaveProperty("measure");
  });
});

it("the command gives the result of the flags that it prints", () => {
  const texts = generateTexts({ wordCount: 300 }).map(({ name, text }) => [`corpus/${name}.txt`, text]);
  const config = '\ufeffmfw.min = 20\nmfw.max = 20\nculling.min = 50\nculling.max = 50\ndistance.measure = "eder"\n';
  const cwd = createTempDirectory({ ...Object.fromEntries(texts), "stylo_config.txt": config });
  const { stdout, stderr } = runBurrows("distances", "corpus", "--stylo-config", "stylo_config.txt", { cwd });
  const flags = /^From stylo_config.txt: (.*)/.exec(stderr)[1].split(" ");
  expect(flags).toContain("stylo:eder");
  expect(runBurrows("distances", "corpus", ...flags, { cwd })).toMatchObject({ status: 0, stdout });
});
