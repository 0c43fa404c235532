import { describe, expect, test } from "vitest";
import { attribute, evaluate, listFigures, toSvg, verify } from "../../../src/api/index.ts";
import { buildScale } from "../../../src/figures/drawing/axes.ts";
import { generateTexts } from "../../support/synthetic.js";

const texts = generateTexts({ authorCount: 4, textsPerAuthor: 8, wordCount: 200, vocabularySize: 80 });
const known = texts.filter((_, index) => index % 8 < 4);
/** All of these have the same title. */
const unknown = texts
  .filter((_, index) => index % 8 >= 4)
  .map(({ text }, index) => ({ name: `letter${index}`, text, metadata: { title: "Untitled" } }));
const twoUnknown = unknown.slice(0, 2);

const listLabels = (svg) => Array.from(svg.matchAll(/<text[^>]*>([^<]+)/g), ([, label]) => label);
const listBoldLabels = (svg) => listLabels((svg.match(/<g[^>]*font-weight="bold".*?<\/g>/gs) ?? []).join(""));

describe("the unknown texts of a figure", () => {
  const runs = {
    panels: ["attribute", () => attribute(known, twoUnknown, { classifier: "delta" })],
    rows: ["attribute", () => attribute(known, unknown, { classifier: "delta" })],
    grid: ["attribute", () => attribute(known, twoUnknown, { classifier: "delta", mfw: [20, 40] })],
    classifiers: ["attribute", () => attribute(known, twoUnknown, { classifier: ["delta", "ridge"] })],
    ridge: ["verify", () => verify(known, twoUnknown)],
    impostors: ["verify", () => verify(known, twoUnknown, { method: "impostors" })],
  };
  const results = new Map();
  const drawFigure = async (run, options) => {
    const [command, compute] = runs[run];
    return toSvg(command, await results.getOrInsertComputed(run, compute), options);
  };

  test.each([
    ["panels", "candidates", 2],
    ["panels", "features", 2],
    ["rows", "verdicts", 16],
    ["rows", "none", 16],
    ["grid", "stability", 2],
    ["classifiers", "stability", 2],
    ["ridge", "scores", 2],
    ["ridge", "features", 2],
    ["impostors", "scores", 2],
  ])("%s, %s: equal display names keep their own rows or panels", async (run, figure, textCount) => {
    const labels = listLabels(await drawFigure(run, { figure, displayName: "title" }));
    expect(labels.filter((label) => label.startsWith("Untitled"))).toHaveLength(textCount);
    expect(labels.filter((label) => label.startsWith("letter"))).toEqual([]);
  });

  test.each([
    ["rows", "verdicts"],
    ["rows", "none"],
    ["grid", "stability"],
    ["ridge", "scores"],
  ])("%s, %s: only the highlighted text is bold", async (run, figure) => {
    const labels = listBoldLabels(await drawFigure(run, { figure, highlight: "letter1" }));
    expect(labels.flatMap((label) => label.match(/^letter\d+/) ?? [])).toEqual(["letter1"]);
  });

  test("the default sizes of different classifiers are not an MFW axis", async () => {
    expect(listLabels(await drawFigure("grid", {})).join()).toContain("MFW");
    expect(listLabels(await drawFigure("classifiers", {})).join()).not.toContain("MFW");
  });

  test("a heat map with few columns does not shorten a long row label", async () => {
    const displayName = "{name}, from the second volume of the collected correspondence";
    expect(listLabels(await drawFigure("grid", { displayName })).join()).toContain(displayName.slice(6));
  });

  test("a highlighted panel has a key", async () => {
    expect(listLabels(await drawFigure("panels", { highlight: "letter1" }))).toContain("highlighted");
    expect(listLabels(await drawFigure("panels", {}))).not.toContain("highlighted");
  });

  test.each(["panels", "ridge"])("%s: an unknown column or text is an error", async (run) => {
    await expect(drawFigure(run, { displayName: "year" })).rejects.toThrow('but got "year"');
    await expect(drawFigure(run, { highlight: "diary" })).rejects.toThrow('no text matches "diary"');
  });
});

test("the figures of a large grid say how many methods and settings they omit", async () => {
  const skip = [0, 1, 2, 3, 4, 5, 6, 7, 8];
  const result = await evaluate(known, { classifier: "delta", mfw: [10, 20, 30, 40], skip, nestedFolds: 0 });
  expect(listLabels(await toSvg("evaluate", result))).toContain("The 8 most accurate of 9 methods");
  const { caption } = (await listFigures("evaluate", result)).find(({ name }) => name === "accuracy");
  expect(caption).toContain("Of 36 settings, the most accurate 30 are shown.");
});

test.each([
  { domain: [100, 500], expectedTicks: [100, 200, 300, 400, 500] },
  { domain: [100, 1000], expectedTicks: [100, 200, 500, 1000] },
])("a logarithmic axis over $domain has every round tick only if they fit", ({ domain, expectedTicks }) => {
  expect(buildScale({ label: "MFW", isLogarithmic: true }, domain, 8).ticks).toEqual(expectedTicks);
});
