// Dense matrices through burrows/arrays, against NumPy, SciPy, fastcluster, kmedoids and Faiss.
import { pairwiseDistances } from "../../dist/arrays.js";
import { createRandom } from "../../test/support/random.js";
import { createJsonMatcher, parseCsvBody, readJson } from "../harness/answers.js";
import { expandPath } from "../harness/commands.js";
import { ensureInput } from "../harness/inputs.js";
import { readNpy, writeNpy } from "../harness/npy.js";
import { computeSum } from "../harness/statistics.js";

const CLUSTER_COUNT = 25;
const CLUSTERING_COLUMN_COUNT = 20;
const NEIGHBOR_COUNT = 10;
/** Faiss computes in float32, so it may reorder neighbors whose cosines differ by less than this. */
const FLOAT32_TOLERANCE = 1e-6;

/** Rows around `CLUSTER_COUNT` centers, with no zeros for a sparse kernel to skip. */
function generateClusteredRows(rowCount, columnCount) {
  const random = createRandom(1);
  const centers = Float64Array.from({ length: CLUSTER_COUNT * columnCount }, random);
  const data = new Float64Array(rowCount * columnCount).map((_, i) => centers[i % centers.length] + 2 * random() - 1.5);
  return { shape: [rowCount, columnCount], data };
}

/** Standard normal values, by the Box–Muller transform. */
function generateNormalRows(rowCount, columnCount) {
  const random = createRandom(1);
  const sampleNormal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  return { shape: [rowCount, columnCount], data: new Float64Array(rowCount * columnCount).map(sampleNormal) };
}

function generateSquareDistances(rowCount, columnCount) {
  return pairwiseDistances(generateClusteredRows(rowCount, columnCount), { measure: "minkowski:2", scaling: "none" });
}

/** The upper triangle, in the order of SciPy's `pdist`. */
async function generateCondensedDistances(rowCount, columnCount) {
  const square = await generateSquareDistances(rowCount, columnCount);
  const data = new Float64Array((rowCount * (rowCount - 1)) / 2);
  for (let row = 0, offset = 0; row < rowCount; row++, offset += rowCount - row)
    data.set(square.data.subarray(row * rowCount + row + 1, (row + 1) * rowCount), offset);
  return { shape: [data.length], data };
}

const INPUT_GENERATORS = {
  pairwise: generateClusteredRows,
  linkage: generateCondensedDistances,
  pam: generateSquareDistances,
  nearest: generateNormalRows,
};

function defineOperation(operation, parameter, rowCount, columnCount) {
  const matrixPath = `$SCRATCH/${operation}-${rowCount}-${columnCount ?? "distances"}.npy`;
  const generateInput = () => INPUT_GENERATORS[operation](rowCount, columnCount ?? CLUSTERING_COLUMN_COUNT);
  const args = `${operation} ${parameter} ${matrixPath}`;
  return {
    name: `${operation} ${parameter}, ${rowCount.toLocaleString("en")} ${columnCount ? `× ${columnCount.toLocaleString("en")}` : "rows"}`,
    matrixPath,
    prepare: (context) => ensureInput(context, matrixPath, async (path) => writeNpy(path, await generateInput())),
    driver: "arrays.js",
    args,
    readAnswer: readJson,
    peer: { program: "arrays.py", args, matches: createJsonMatcher() },
  };
}

function computeCosine({ shape: [, columnCount], data }, rowA, rowB) {
  const [a, b] = [rowA, rowB].map((row) => data.subarray(row * columnCount, (row + 1) * columnCount));
  return computeSum(a.map((value, i) => value * b[i])) / (Math.hypot(...a) * Math.hypot(...b));
}

function defineFaissComparison(rowCount, columnCount) {
  const searchCase = defineOperation("nearest", NEIGHBOR_COUNT, rowCount, columnCount);
  const { matrixPath } = searchCase;

  /** Faiss prints `row,rank,neighbour`. Where its neighbor differs, the two must be tied within float32 precision. */
  function matches(indices, peerRun) {
    const matrix = readNpy(expandPath(peerRun, matrixPath));
    const peerRows = parseCsvBody(peerRun.stdout).map((cells) => cells.map(Number));
    const isTied = (row, a, b) =>
      a === b || Math.abs(computeCosine(matrix, row, a) - computeCosine(matrix, row, b)) < FLOAT32_TOLERANCE;
    return (
      indices.length === peerRows.length && peerRows.every(([row, , neighbor], i) => isTied(row, neighbor, indices[i]))
    );
  }

  const peer = {
    program: "neighbours.py",
    isExternal: true,
    args: `${matrixPath} ${NEIGHBOR_COUNT}`,
    matches,
    target: "2×, exact",
  };
  return { ...searchCase, peer };
}

export default [
  { job: "N", ...defineFaissComparison(50_000, 100) },
  ...["cosine", "euclidean", "cityblock"].flatMap((metric) => [
    defineOperation("pairwise", metric, 200, 300),
    defineOperation("pairwise", metric, 4000, 1000),
  ]),
  defineOperation("linkage", "ward", 200),
  ...["ward", "average", "single"].map((method) => defineOperation("linkage", method, 6000)),
  defineOperation("pam", CLUSTER_COUNT, 200),
  defineOperation("pam", CLUSTER_COUNT, 4000),
];
