import { expect, test } from "vitest";
import view from "../../../../src/analyses/project/view.ts";
import { project } from "../../../../src/api/index.ts";
import { computeErrorUpToSign } from "../../../reference/measures.js";
import { generateTexts, runOnEachThreadCount } from "../../../support/synthetic.js";

const texts = generateTexts();

test.each(["none", "clamp:1", "ternary"])(
  "MDS of Euclidean distances is PCA, under the transform %s",
  async (transform) => {
    const options = { mfw: 150, components: 4, transform };
    const [pca, mds] = [await project(texts, options), await project(texts, { ...options, measure: "quadratic" })];
    expect([pca.method, mds.method]).toEqual(["pca", "mds"]);
    expect(computeErrorUpToSign(mds.coordinates, pca.coordinates)).toBeLessThan(1e-10);
    expect(mds.axes.map(({ share }) => share)).toEqual(pca.axes.map(({ share }) => expect.closeTo(share, 10)));
  },
);

test("covariance PCA of points on a line has one axis, along that line", async () => {
  const table = {
    texts: ["a_x", "b_x", "c_x"].map((name) => ({ name, tokens: 100 })),
    features: ["p", "q", "r"],
    counts: [
      [10, 30, 60],
      [13, 34, 53],
      [19, 42, 39],
    ],
  };
  const notices = [];
  const { axes, coordinates, loadings } = await project(table, {
    covariance: true,
    onNotice: (notice) => notices.push(notice),
  });
  const stepLength = Math.hypot(3, 4, 7);
  expect(axes).toMatchObject([{ name: "PC1", share: expect.closeTo(1, 12) }]);
  expect(coordinates).toEqual(
    [4 / 3, 1 / 3, -5 / 3].map((offset) => [expect.closeTo((offset * stepLength) / 100, 12)]),
  );
  expect(Object.fromEntries(loadings.map(({ feature, values }) => [feature, values[0] * stepLength]))).toEqual({
    p: expect.closeTo(-3, 10),
    q: expect.closeTo(-4, 10),
    r: expect.closeTo(7, 10),
  });
  expect(notices).toContain("`components` requests 2 axes, but the texts span only 1.");
});

test("PCA and MDS are bit-identical on any number of threads", async () => {
  const [results, ...remainingRuns] = await runOnEachThreadCount((engine) =>
    Promise.all(["pca", "mds"].map((method) => project(texts, { method, engine }))),
  );
  expect(remainingRuns).toEqual([results, results]);
});

test.each([{}, { covariance: true }, { measure: "burrows" }, { measure: "cosine" }])(
  "identical texts are rejected with %j",
  async (options) => {
    const copies = ["a_x", "b_x", "c_x"].map((name) => ({ name, text: texts[0].text }));
    await expect(project(copies, options)).rejects.toThrow("The texts do not differ");
  },
);

test("the view has a row of coordinates per text, and a summary of each axis", async () => {
  const result = await project(texts, { mfw: 50 });
  const { header, rows } = view.toTable(result);
  expect(header).toEqual(["text", "author", "PC1", "PC2"]);
  expect(rows).toHaveLength(texts.length);
  expect(await view.toSummary(result, 80)).toMatch(/PC1: [\d.]+% of the variance\n {2}high {2}w/);
});

test.each([
  [{ method: "pca", measure: "burrows" }, "CONFLICTING_OPTIONS", "measure", 'Use `method: "mds"`'],
  [{ method: "pca", norm: "l2" }, "CONFLICTING_OPTIONS", "norm", 'Use `method: "mds"`'],
  [{ covariance: true, transform: "ternary" }, "CONFLICTING_OPTIONS", "covariance", "takes no `transform`"],
  [{ components: 201 }, "INVALID_OPTION", "components", "from 1 to 200"],
])("%j is rejected", async (options, code, option, message) => {
  await expect(project(texts, options)).rejects.toMatchObject({
    name: "UsageError",
    code,
    option,
    message: expect.stringContaining(message),
  });
});
