import { defineCorpusPair } from "../harness/corpus-pair.js";

export default defineCorpusPair({
  command: "explain",
  program: "explain.py",
  extractAnswer: ({ separators }) => separators[0].share,
  tolerance: 1e-6,
});
