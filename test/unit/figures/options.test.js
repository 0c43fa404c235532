import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createTextLeaves } from "../../../src/analyses/shared/reports/texts.ts";
import { cluster, consensus, listFigures, project, sweep, toSvg } from "../../../src/api/index.ts";
import { placeLabels } from "../../../src/figures/drawing/label-placement.ts";
import { generateTexts } from "../../support/synthetic.js";

const createTexts = (authorCount) =>
  generateTexts({ authorCount, textsPerAuthor: 4, wordCount: 200, vocabularySize: 80 });
const texts = createTexts(3);

function measureFigure(svg) {
  const [width, height, viewWidth] = /width="([\d.]+)" height="([\d.]+)" viewBox="0 0 ([\d.]+)/.exec(svg).slice(1);
  return { width: (width / 96) * 25.4, height: (height / 96) * 25.4, fontSize: (9 * width) / viewWidth };
}

const listLabels = (svg) => Array.from(svg.matchAll(/<text[^>]*>([^<]+)/g), ([, label]) => label);

describe("the texts of a figure", () => {
  const novels = [
    { name: "eliot_mill", author: "Eliot", work: "a", metadata: { title: "Mill, The", Year: "1860", sex: "1" } },
    { name: "eliot_romola", author: "Eliot", work: "b", metadata: { title: "Romola", Year: "1863,5", sex: "1" } },
    { name: "hardy_jude", author: "Hardy", work: "c", metadata: { title: "Jude", Year: " 1895", sex: "0" } },
    { name: "anonymous", author: null, work: "d", metadata: { title: "", Year: "NA" } },
  ];
  const getField = (field, options) => createTextLeaves(novels, options).map((leaf) => leaf[field]);

  test("a column of three or more numbers is continuous", () => {
    expect(getField("group", { colorBy: "year" })).toEqual([1860, 1863.5, 1895, null]);
    expect(getField("group", { colorBy: "sex" })).toEqual(["1", "1", "0", null]);
  });

  test("a display name is a column or a template", () => {
    expect(getField("label", { displayName: "title" })).toEqual(["Mill, The", "Romola", "Jude", "anonymous"]);
    expect(getField("label", { displayName: "{author}: {title}" })[2]).toBe("Hardy: Jude");
    expect(() => getField("label", { displayName: "genre" })).toThrow(/`displayName` expects .*title/);
  });

  test.each([
    ["eliot", [0, 1]],
    ["hardy_jude.txt", [2]],
    ["*_*o*", [1]],
    ["year=186*", [0, 1]],
    ["title=Mill, The", [0]],
    ["anonymous,Hardy", [2, 3]],
    [
      ["anonymous", "sex=0"],
      [2, 3],
    ],
  ])("highlight %j selects the texts %j", (highlight, expectedRows) => {
    expect(getField("isHighlighted", { highlight })).toEqual(novels.map((_, row) => expectedRows.includes(row)));
  });

  test("a highlight that matches no text is an error", () => {
    expect(() => getField("label", { highlight: "eliot,dickens" })).toThrow('no text matches "dickens"');
  });
});

test("a figure has the requested size and font size", async () => {
  const svg = await toSvg("cluster", await cluster(texts), { width: 85, height: 100, fontSize: 7 });
  expect(measureFigure(svg)).toEqual({
    width: expect.closeTo(85),
    height: expect.closeTo(100),
    fontSize: expect.closeTo(7),
  });
  await expect(toSvg("cluster", {}, { width: 0 })).rejects.toMatchObject({ option: "width" });
});

test("a dendrogram of 100 texts fits 190 × 230 mm unscaled, and has a cut line only if `k` is set", async () => {
  const svg = await toSvg("cluster", await cluster(createTexts(25)));
  expect(measureFigure(svg).height).toBeLessThanOrEqual(230);
  expect(measureFigure(svg).fontSize).toBeCloseTo(9);
  expect(listLabels(svg).join()).toMatch(/Cosine Delta/);
  expect(listLabels(svg).join()).not.toMatch(/clusters/);
  expect(listLabels(await toSvg("cluster", await cluster(texts, { k: 2 })))).toContain("2 clusters");
});

test("placed labels overlap neither each other nor any marker", async () => {
  const coordinate = fc.integer({ min: 10, max: 390 });
  const request = fc.record({ x: coordinate, y: coordinate, halfWidth: fc.integer({ min: 5, max: 40 }) });
  const isDisjoint = (a, b) =>
    Math.abs(a.x - b.x) >= a.halfWidth + b.halfWidth || Math.abs(a.y - b.y) >= a.halfHeight + b.halfHeight;
  await fc.assert(
    fc.property(fc.array(request, { maxLength: 20 }), (points) => {
      const requests = points.map((point) => ({ ...point, halfHeight: 5, markerRadius: 4 }));
      const labels = placeLabels(requests, { width: 400, height: 400 });
      const markers = points.map((point) => ({ ...point, halfWidth: 4, halfHeight: 4 }));
      for (const [index, label] of labels.entries())
        expect([...labels.slice(0, index), ...markers].every((box) => isDisjoint(label, box))).toBe(true);
    }),
    { numRuns: 30 },
  );
});

test("a map labels every text, and its biplot shows the spaces of n-grams", async () => {
  const result = await project(texts, { features: "words:2" });
  expect(listLabels(await toSvg("project", result))).toEqual(expect.arrayContaining(texts.map(({ name }) => name)));
  expect(listLabels(await toSvg("project", result, { figure: "biplot" })).join()).toMatch(/w\w+␣w\w+/);
});

test.each(["pca", "mds"])(
  "`scree` adds the variances of further axes to %s, and changes nothing else",
  async (method) => {
    const [defaultResult, { scree, ...result }, fullResult] = await Promise.all(
      [{}, { scree: 6 }, { components: 6 }].map((options) => project(texts, { method, ...options })),
    );
    expect(result.coordinates).toEqual(defaultResult.coordinates);
    expect(scree).toEqual(fullResult.axes.map(({ share }) => expect.closeTo(share, 10)));
  },
);

test("the layout of a consensus network depends on the seed alone", async () => {
  const result = await consensus(texts, { mfw: [20, 40, 60] });
  const drawNetwork = (seed) => toSvg("consensus", { ...result, seed }, { figure: "network" });
  expect(await drawNetwork(1)).toBe(await drawNetwork(1));
  expect(await drawNetwork(1)).not.toBe(await drawNetwork(2));
});

test("a sweep of several corpora has one leaderboard, and a named panel per corpus", async () => {
  const result = await sweep([texts, createTexts(4)], { mfw: [20, 40] });
  expect((await listFigures("sweep", result)).map(({ name }) => name)).toEqual([
    "leaderboard",
    "scores",
    "differences",
  ]);
  const labels = listLabels(await toSvg("sweep", result, { figure: "scores" }));
  for (const { corpus } of result.methods) expect(labels).toContain(`${corpus}: PAM (ARI)`);
});
