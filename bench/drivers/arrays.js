// arrays.js CHECKOUT OPERATION PARAMETER MATRIX.npy
// Makes one call of burrows/arrays. Prints an evenly spaced sample of the result as JSON, or for `nearest` every index.
import { pathToFileURL } from "node:url";
import { readNpy } from "../harness/npy.js";

const SAMPLE_SIZE = 1000;
const MEASURES_BY_SCIPY_NAME = { cosine: "cosine", euclidean: "minkowski:2", cityblock: "minkowski:1" };

const [checkout, operation, parameter, matrixPath] = process.argv.slice(2);
const { linkage, nearestRows, pairwiseDistances, pam } = await import(pathToFileURL(`${checkout}/dist/arrays.js`).href);
const matrix = readNpy(matrixPath);

/** The stride is odd, so that the sample includes every column of a linkage matrix. */
function sampleEvenly(values) {
  const stride = 2 * Math.floor(values.length / (2 * SAMPLE_SIZE)) + 1;
  return Array.from({ length: Math.ceil(values.length / stride) }, (_, i) => values[i * stride]);
}

const OPERATIONS = {
  async pairwise() {
    const { data } = await pairwiseDistances(matrix, { measure: MEASURES_BY_SCIPY_NAME[parameter], scaling: "none" });
    return sampleEvenly(data);
  },
  linkage: async () => sampleEvenly((await linkage(matrix.data, { method: parameter })).data),
  pam: async () => sampleEvenly((await pam(matrix, Number(parameter))).medoids.sort((a, b) => a - b)),
  async nearest() {
    const { indices } = await nearestRows(matrix, { measure: "cosine", scaling: "none", k: Number(parameter) });
    return Array.from(indices);
  },
};
console.log(JSON.stringify(await OPERATIONS[operation]()));
