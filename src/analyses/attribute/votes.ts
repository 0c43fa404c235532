// How the settings of a grid vote on each text.
import { groupBy } from "../../utils/lists.ts";
import { findVaryingAxes } from "../shared/grid/classifier-view.ts";
import type { AttributeGrid, GridRun, Stability, Vote } from "./grid-types.ts";

interface RunPrediction {
  runIndex: number;
  name: string;
  predicted: string;
}

function countVotes(runs: GridRun[], predictions: RunPrediction[]): Vote[] {
  const votes = groupBy(predictions, ({ predicted }) => predicted).map((authorPredictions): Vote => {
    const voters = authorPredictions.map(({ runIndex }) => runs[runIndex]);
    const accuracies = voters.flatMap(({ heldOut }) => heldOut?.accuracy ?? []);
    return {
      author: authorPredictions[0].predicted,
      count: voters.length,
      goodCount: voters.filter(({ isGood }) => isGood).length,
      maxAccuracy: accuracies.length > 0 ? accuracies.reduce((a, b) => Math.max(a, b)) : null,
    };
  });
  return votes.sort((a, b) => b.goodCount - a.goodCount || b.count - a.count);
}

export function summarizeVotes(results: Omit<GridRun, "isGood">[]): AttributeGrid {
  const getAccuracy = (index: number): number => results[index].heldOut?.accuracy ?? -1;
  const best = results.keys().reduce((a, b) => (getAccuracy(b) > getAccuracy(a) ? b : a));
  const minAccuracy = results[best].heldOut?.interval[0] ?? -1;
  const runs = results.map((result, index) => ({ ...result, isGood: getAccuracy(index) >= minAccuracy }));
  const hasSegmentAxis = findVaryingAxes(runs.map(({ settings }) => settings)).includes("segment");
  const predictions = runs.flatMap(({ texts }, runIndex) =>
    texts.map(({ name, predicted }) => ({ runIndex, name, predicted })),
  );
  const getSegment = ({ runIndex }: RunPrediction): number => runs[runIndex].settings.segment as number;
  const texts = groupBy(predictions, (prediction) => `${getSegment(prediction)} ${prediction.name}`).map(
    (textPredictions): Stability => {
      const votes = countVotes(runs, textPredictions);
      const goodCount = textPredictions.filter(({ runIndex }) => runs[runIndex].isGood).length;
      return {
        name: textPredictions[0].name,
        ...(hasSegmentAxis && { segment: getSegment(textPredictions[0]) }),
        votes,
        agreement: goodCount > 0 ? votes[0].goodCount / goodCount : null,
        dissent: textPredictions
          .filter(({ predicted }) => predicted !== votes[0].author)
          .map(({ runIndex }) => runIndex),
      };
    },
  );
  return { runs, best, texts };
}

/** Returns a function that finds the votes on a text of a run. */
export function createStabilityLookup({ texts }: AttributeGrid): (run: GridRun, name: string) => Stability {
  const textsByName = Map.groupBy(texts, ({ name }) => name);
  return ({ settings }, name) =>
    textsByName.get(name)!.find(({ segment }) => segment === undefined || segment === settings.segment)!;
}
