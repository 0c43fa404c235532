// The clustering curve. Every text is replaced by a fragment, and ranks and z-scores come from the fragments alone.
import { createScorer, encodeTextLabels } from "../../../clustering/scores.ts";
import { offsetPointer } from "../../../engine/pointers.ts";
import { defineTask } from "../../../engine/task.ts";
import { loadFrequencies } from "../../../features/frequencies.ts";
import { selectColumns } from "../../../features/select.ts";
import { tabulateSpans } from "../../../features/tables/tokens.ts";
import { DistanceCalculator } from "../../../measures/distance-calculator.ts";
import { Random } from "../../../utils/random.ts";
import { type CurveExperiment, FragmentSampler, getTextLength, SILENT_JOB } from "./fragments.ts";

interface ClusteringCurveInput extends CurveExperiment {
  evals: string[];
  /** Output, indexed by length, repeat and eval. */
  scores: Float64Array;
}

export default defineTask("curve-clustering", async (input: ClusteringCurveInput, { workspace, items }) => {
  const { stream, method, lengths, repeatCount, seed, evals, scores } = input;
  const { texts } = stream;
  const scoreMatrix = createScorer(workspace, encodeTextLabels(texts), evals);
  const matrix = workspace.allocate(Float64Array, texts.length ** 2);

  function scoreTrial(length: number, repeatIndex: number): number[] {
    let tokenCount = 0;
    const spans = texts.flatMap((_, text) => [
      tokenCount,
      (tokenCount += Math.min(length, getTextLength(stream, text))),
    ]);
    const tokens = workspace.allocate(Uint32Array, tokenCount);
    for (const text of texts.keys()) {
      const [start, end] = [spans[2 * text], spans[2 * text + 1]];
      const random = new Random(seed, length, repeatIndex, text);
      const output = offsetPointer(Uint32Array, tokens, start);
      workspace.withScope(() =>
        new FragmentSampler(workspace, input, text).drawFragments(end - start, 1, random, output),
      );
    }
    const table = tabulateSpans({ ...stream, tokens: workspace.view(Uint32Array, tokens, tokenCount) }, spans, texts);
    const selection = selectColumns(table, input.selectionSettings, [input.mfw], SILENT_JOB);
    const calculator = DistanceCalculator.fromRows(workspace, loadFrequencies(workspace, selection), method);
    calculator.writeSquare(selection.widths[0], matrix);
    return scoreMatrix(matrix);
  }

  for await (const item of items) {
    // The longest fragments come first, so that the threads finish at about the same time.
    const trialIndex = lengths.length * repeatCount - 1 - item;
    const length = lengths[Math.floor(trialIndex / repeatCount)];
    const trialScores = workspace.withScope(() => scoreTrial(length, trialIndex % repeatCount));
    scores.set(trialScores, trialIndex * evals.length);
  }
});
