import { defineCorpusPair } from "../harness/corpus-pair.js";
import { computeMean } from "../harness/statistics.js";

const MFW_SIZE_COUNT = 30;

/** Returns the mean score of Ward's method in each series. */
function computeWardMeans({ scores }) {
  const wardScores = scores.filter((row) => row.eval === "ward").map(({ score }) => score);
  return Array.from({ length: wardScores.length / MFW_SIZE_COUNT }, (_, i) =>
    computeMean(wardScores.slice(i * MFW_SIZE_COUNT, (i + 1) * MFW_SIZE_COUNT)),
  );
}

export default defineCorpusPair({
  command: "reproduce evert",
  program: "reproduce_evert.py",
  extractAnswer: computeWardMeans,
  // Distances between quantized vectors tie, and the peer breaks ties differently.
  tolerance: 0.03,
});
