import { ascending, pairs, pointRadial, range } from "d3";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { buildConsensusTree } from "../../../src/analyses/consensus/tree.ts";
import { consensus, toSvg } from "../../../src/api/index.ts";
import { layOutRadialTree, traceBranches } from "../../../src/figures/charts/radial-layout.ts";
import { Random } from "../../../src/utils/random.ts";
import { generateTexts } from "../../support/synthetic.js";

const createStarTree = (leafCount) => [
  { parent: null, text: null, support: null },
  ...range(leafCount).map((text) => ({ parent: 0, text, support: null })),
];

/** Returns the consensus of two random trees that have their first `sharedMergeCount` merges in common. */
function createRandomTree(textCount, sharedMergeCount, seed) {
  const mergePairs = [0, 1].flatMap((tree) => {
    const clusters = range(textCount);
    return range(textCount - 1).flatMap((merge) => {
      const random = new Random(seed, merge, merge < sharedMergeCount ? 0 : tree);
      const [first, second] = random.shuffle(clusters, 2).splice(0, 2).sort(ascending);
      clusters.push(first);
      return [first, second];
    });
  });
  return buildConsensusTree(Uint32Array.from(mergePairs), textCount, 0.5);
}

function hasCrossing([a, b], [c, d]) {
  const getSide = (p, q, r) => (q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0]);
  return getSide(a, b, c) * getSide(a, b, d) < -1e-12 && getSide(c, d, a) * getSide(c, d, b) < -1e-12;
}

test("the leaves of an unresolved node are not in the order of their names, and the seed determines their order", () => {
  const getLeafOrder = (seed) => Array.from(layOutRadialTree(createStarTree(60), seed).leaves(), ({ data }) => data);
  expect(pairs(getLeafOrder(1)).filter(([a, b]) => Math.abs(a - b) === 1).length).toBeLessThan(8);
  expect(getLeafOrder(1)).toEqual(getLeafOrder(1));
  expect(getLeafOrder(2)).not.toEqual(getLeafOrder(1));
});

test("no two branches cross", async () => {
  await fc.assert(
    fc.property(fc.integer({ min: 3, max: 25 }), fc.nat(24), fc.nat(), (textCount, sharedMergeCount, seed) => {
      const root = layOutRadialTree(createRandomTree(textCount, sharedMergeCount, seed), seed);
      const paths = root.descendants().flatMap(traceBranches);
      const segments = paths.flatMap((path) => pairs(path.map((point) => pointRadial(...point))));
      expect(segments.filter((a, index) => segments.slice(0, index).some((b) => hasCrossing(a, b)))).toEqual([]);
    }),
    { numRuns: 30 },
  );
});

test("the branches of an unresolved node are dashed rays, and those of a resolved node are solid", async () => {
  const result = await consensus(generateTexts({ authorCount: 2 }));
  const countDashedBranches = async (tree) => {
    const [markup = ""] = /<g [^>]*dasharray.*?<\/g>/.exec(await toSvg("consensus", { ...result, tree })) ?? [];
    return markup.split("<path").length - 1;
  };
  expect(await countDashedBranches(createStarTree(6))).toBe(6);
  expect(await countDashedBranches(createRandomTree(6, 5, 1))).toBe(0);
});
