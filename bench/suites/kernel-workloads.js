// The functions that kernels.js times. No other file in bench/ imports from src/.
import { createScorer } from "../../src/clustering/scores.ts";
import { splitIntoChunks } from "../../src/corpus/documents/chunks.ts";
import { Workspace } from "../../src/engine/workspace.ts";
import { WORD_BLOCK } from "../../src/features/blocks.ts";
import { Counter } from "../../src/features/counting/counter.ts";
import { DistanceCalculator } from "../../src/measures/distance-calculator.ts";
import { toSparseRows } from "../../test/reference/measures.js";
import { createRandom } from "../../test/support/random.js";

/** Counts synthetic words whose frequencies follow Zipf's law. */
export function createCountingWorkload(wordCount, vocabularySize) {
  const random = createRandom(1);
  const formatWord = (rank) => (rank + 26).toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[digit]);
  const words = Array.from({ length: wordCount }, () => formatWord(Math.floor(vocabularySize ** random())));
  const text = Buffer.from(words.join(" "));
  const counter = new Counter(new Workspace(), {
    keepCase: false,
    hasSurface: false,
    keepsSequence: false,
    ngramSpecs: [WORD_BLOCK],
    keep: [],
    corpusBytes: text.length,
  });
  return () => {
    for (const chunk of splitIntoChunks(text, counter.tokenizer.getBuffer)) counter.tokenizer.addChunk(chunk);
    counter.finishDocument();
  };
}

/** `density` is the fraction of nonzero cells. */
function createRandomCalculator(workspace, { rowCount, featureCount, density = 1, measure = "cosine", norm = "none" }) {
  const random = createRandom(1);
  const rows = Array.from({ length: rowCount }, () =>
    Array.from({ length: featureCount }, () => (random() < density ? random() : 0)),
  );
  return DistanceCalculator.fromRows(workspace, workspace.copyInRows(toSparseRows(rows)), {
    measure,
    transform: "none",
    norm,
  });
}

/** Computes an off-diagonal block of `rowCount` × `rowCount` distances. */
export function createDistanceWorkload({ rowCount, ...options }) {
  const calculator = createRandomCalculator(new Workspace(), { rowCount: 2 * rowCount, ...options });
  return () => calculator.forEachTile([rowCount, 2 * rowCount, 0, rowCount], options.featureCount, () => {});
}

/** Scores one distance matrix. Each call restores it first, because a scorer may overwrite it. */
export function createScoringWorkload(scoreName, textCount, authorCount) {
  const featureCount = 20;
  const cellCount = textCount ** 2;
  const workspace = new Workspace();
  const works = new Uint32Array(textCount).map((_, i) => i);
  const scoreMatrix = createScorer(workspace, { authors: works.map((work) => work % authorCount), works }, [scoreName]);
  const matrix = workspace.allocate(Float64Array, cellCount);
  createRandomCalculator(workspace, { rowCount: textCount, featureCount }).writeSquare(featureCount, matrix);
  const originalCells = workspace.copyOut(Float64Array, matrix, cellCount);
  return () => {
    workspace.view(Float64Array, matrix, cellCount).set(originalCells);
    scoreMatrix(matrix);
  };
}
