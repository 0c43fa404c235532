import { defineCorpusPair } from "../harness/corpus-pair.js";
import { computeMean } from "../harness/statistics.js";

export default defineCorpusPair({
  command: "curve",
  program: "curve.py",
  extractAnswer: ({ points }) =>
    ["clustering", "classification"].map((curve) =>
      computeMean(points.filter((point) => point.curve === curve).map(({ mean }) => mean)),
    ),
  // The peer samples its passages with another random generator.
  tolerance: 0.05,
});
