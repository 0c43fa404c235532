import { defineCorpusPair } from "../harness/corpus-pair.js";

export default defineCorpusPair({
  command: "noise",
  program: "noise.py",
  // The peer uses another random generator, so only the scores without outliers are compared.
  extractAnswer: ({ points }) => points.filter((point) => point.share === 0).map(({ mean }) => mean),
  // PAM can choose between medoids of equal cost.
  tolerance: 0.05,
});
