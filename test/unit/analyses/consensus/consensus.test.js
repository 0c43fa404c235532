import * as fc from "fast-check";
import { expect, test } from "vitest";
import { buildConsensusTree } from "../../../../src/analyses/consensus/tree.ts";
import view from "../../../../src/analyses/consensus/view.ts";
import { consensus } from "../../../../src/api/index.ts";
import { Random } from "../../../../src/utils/random.ts";
import { findNearestColumns } from "../../../reference/clustering.js";
import { MEASURES } from "../../../reference/measures.js";
import { formatSplit, listSplits } from "../../../reference/methods.js";
import { fitZScores, splitWords } from "../../../reference/z-scores.js";
import { generateTexts, runOnEachThreadCount } from "../../../support/synthetic.js";

const texts = generateTexts();
const tokenLists = texts.map(splitWords);

/** Returns the merges of a random tree, each as a dendrogram's `pair` and the `members` of the new cluster. */
function generateTree(random, textCount) {
  const clusters = Array.from({ length: textCount }, (_, text) => [text]);
  return Array.from({ length: textCount - 1 }, () => {
    const [target, source] = random.sample([...clusters.keys()], 2).sort((a, b) => a - b);
    const pair = [clusters[target][0], clusters[source][0]];
    clusters[target] = [...clusters[target], ...clusters.splice(source, 1)[0]];
    return { pair, members: clusters[target] };
  });
}

test("the tree has exactly the splits that enough trees contain, with their support", async () => {
  const property = fc.property(
    fc.integer({ min: 3, max: 9 }),
    fc.array(fc.nat(3), { minLength: 1, maxLength: 12 }),
    fc.nat(),
    fc.constantFrom(0.5, 0.7, 1),
    (textCount, treeIds, seed, strength) => {
      const leaves = Array.from({ length: textCount }, (_, text) => ({ name: String(text) }));
      const trees = treeIds.map((treeId) => generateTree(new Random(seed, treeId), textCount));
      const splitSets = trees.map((merges) => {
        const nontrivialMerges = merges.filter(({ members }) => members.length < textCount - 1);
        return new Set(nontrivialMerges.map(({ members }) => formatSplit(members, leaves)));
      });
      const expectedSupports = splitSets
        .flatMap((splits) => [...splits])
        .map((split) => [split, splitSets.filter((splits) => splits.has(split)).length / trees.length])
        .filter(([, support]) => support > 0.5 && support >= strength);

      const tree = buildConsensusTree(Uint32Array.from(trees.flat().flatMap(({ pair }) => pair)), textCount, strength);
      expect(listSplits({ tree, texts: leaves })).toEqual(Object.fromEntries(expectedSupports));
      expect(tree).toHaveLength(1 + textCount + new Map(expectedSupports).size);
      expect(tree.flatMap(({ text }) => text ?? []).sort((a, b) => a - b)).toEqual([...leaves.keys()]);
    },
  );
  await fc.assert(property, { numRuns: 400 });
});

test.each([
  ["linear", (reverseRank) => reverseRank],
  ["quadratic", (reverseRank) => reverseRank ** 2],
  ["log", (reverseRank) => Math.log(1 + reverseRank)],
])("the network sums %s weights over settings and directions", async (weights, computeWeight) => {
  const expectedWeights = {};
  for (const mfw of [30, 80]) {
    const vectors = tokenLists.map(fitZScores(tokenLists, mfw).computeZScores);
    for (const [text, a] of vectors.entries()) {
      const distances = vectors.map((b) => MEASURES.cosine(a, b));
      for (const [rank, neighbor] of findNearestColumns(distances, 4, (column) => column !== text).entries()) {
        const pairKey = `${Math.min(text, neighbor)} ${Math.max(text, neighbor)}`;
        expectedWeights[pairKey] = (expectedWeights[pairKey] ?? 0) + computeWeight(4 - rank);
      }
    }
  }
  const { edges } = await consensus(texts, { mfw: [80, 30], neighbours: 4, weights });
  expect(
    Object.fromEntries(edges.map(({ source, target, weight }) => [`${source} ${target}`, expect.closeTo(weight, 12)])),
  ).toEqual(expectedWeights);
  expect(edges).toHaveLength(Object.keys(expectedWeights).length);
});

test("MFW sizes that exceed the vocabulary are one setting, and a culling level affects only its settings", async () => {
  const { grid } = await consensus(texts, { mfw: "10,1000,2000", culling: "100,0" });
  const commonWords = tokenLists.map((tokens) => new Set(tokens)).reduce((a, b) => a.intersection(b));
  expect(grid).toEqual([
    { culling: 0, mfw: 10 },
    { culling: 0, mfw: new Set(tokenLists.flat()).size },
    { culling: 100, mfw: 10 },
    { culling: 100, mfw: commonWords.size },
  ]);
});

test("otherWorks prevents links between the segments of one work", async () => {
  const hasLinkWithinWork = async (otherWorks) => {
    const { texts: segments, edges } = await consensus(texts, { segment: 500, mfw: "20:100:20", otherWorks });
    return edges.some(({ source, target }) => segments[source].work === segments[target].work);
  };
  expect([await hasLinkWithinWork(false), await hasLinkWithinWork(true)]).toEqual([true, false]);
});

test("three identical texts give a star tree and three edges", async () => {
  const { tree, edges } = await consensus(["a", "b", "c"].map((name) => ({ name, text: "one two two" })));
  expect(tree.map(({ parent }) => parent)).toEqual([null, 0, 0, 0]);
  expect(edges).toHaveLength(3);
});

test("the result does not depend on the thread count", async () => {
  const options = { segment: 300, mfw: "20:200:20", culling: "0,20,40" };
  const [result, ...remainingResults] = await runOnEachThreadCount((engine) =>
    consensus(texts, { ...options, engine }),
  );
  expect(remainingResults).toEqual([result, result]);
});

test("the view gives Newick with support, a tree for a terminal, and the edges for Gephi", async () => {
  const textIndices = { "a_it's (two)": 1, a_one: 0, b_one: 3, b_two: 4 };
  const corpus = Object.entries(textIndices).map(([name, index]) => ({ ...texts[index], name }));
  const result = await consensus(corpus, { mfw: "50:150:50" });
  expect(view.formats.newick.encode(result)).toEqual(["('a_it''s (two)',a_one,(b_one,b_two)1);\n"]);
  expect(view.toSummary(result)).toContain("├─ a_it's (two)\n├─ a_one\n└─┐ 100.0%\n  ├─ b_one\n  └─ b_two\n");
  const { header, rows } = view.toTable(result);
  expect(header).toEqual(["Source", "Target", "Weight", "Type"]);
  expect(rows).toContainEqual(["b_one", "b_two", 18, "undirected"]);
});

test("too few texts, and too many, are rejected with a hint", async () => {
  await expect(consensus(texts.slice(0, 2))).rejects.toMatchObject({
    code: "INVALID_INPUT",
    message: expect.stringMatching(/needs 3 texts.*`segment`/),
  });
  await expect(consensus(texts, { segment: 1 })).rejects.toMatchObject({
    code: "LIMIT_EXCEEDED",
    message: expect.stringMatching(/limit of 15,000 texts.*`segment`/),
  });
});
