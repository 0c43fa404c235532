// Nested cross-validation. The works are divided into outer folds. For each, the best setting is chosen by inner fits
// that never see its works, and only that setting's predictions for it are scored.
//
// Choosing by the other folds' ordinary predictions would need no further fits, but it leaks: if a text of one fold is
// nearest to a text of another, the converse is likely too, so both are right or wrong together.
import { assignFolds } from "../../classifiers/cross-validation.ts";
import { computeAccuracy, type Outcome } from "../../classifiers/metrics.ts";
import { listTableRows, MIN_TRAINING_ROWS } from "../../classifiers/pipeline.ts";
import { getSampleGroup, type Sample } from "../../classifiers/samples.ts";
import { Random } from "../../utils/random.ts";
import type { InnerSplit } from "./evaluate.task.ts";
import type { NestedEstimate } from "./types.ts";

/** The random stream of the choice among tied settings. */
const TIE_STREAM = 2;

/** Gives a fold to each group that has none in `foldByGroup` yet, so that all tables of a grid have the same folds. */
export function extendOuterFolds(
  foldByGroup: Map<string, number>,
  samples: Sample[],
  foldCount: number,
  seed: number,
): void {
  for (const [fold, groups] of assignFolds(samples, foldCount, seed).entries())
    for (const group of groups) foldByGroup.getOrInsert(group, fold);
}

/**
 * One fit without folds a and b scores the texts of a for the outer fold b, and those of b for a. With a test corpus,
 * that is the only outer fold, and the inner fits are an ordinary cross-validation of `samples`.
 */
export function planInnerSplits(
  samples: Sample[],
  foldByGroup: ReadonlyMap<string, number>,
  foldCount: number,
  hasTestCorpus: boolean,
): InnerSplit[] {
  const getFold = (sample: Sample): number => foldByGroup.get(getSampleGroup(sample)) ?? -1;
  const folds = [...Array(foldCount).keys()];
  const foldSets = folds.flatMap((a) => (hasTestCorpus ? [[a]] : folds.slice(0, a).map((b) => [a, b])));
  return foldSets.flatMap((heldOutFolds) => {
    const trainingSamples = samples.filter((sample) => !heldOutFolds.includes(getFold(sample)));
    const testSamples = samples.filter((sample) => heldOutFolds.includes(getFold(sample)));
    const canFit =
      new Set(trainingSamples.map(({ info }) => info.author)).size >= 2 &&
      listTableRows(trainingSamples).length >= MIN_TRAINING_ROWS;
    const outerFolds = testSamples.map((sample) => heldOutFolds.find((fold) => fold !== getFold(sample)) ?? 0);
    return canFit && testSamples.length > 0 ? { trainingSamples, testSamples, outerFolds } : [];
  });
}

export interface NestedCandidate {
  /** By outer fold. NaN if no inner fit was possible. */
  innerAccuracies: number[];
  outcomes: (Outcome & { outerFold: number })[];
}

/** Returns null if some outer fold has no inner fit. */
export function computeNestedEstimate(candidates: NestedCandidate[], seed: number): NestedEstimate | null {
  const outerFolds = new Set<number>();
  for (const { outcomes } of candidates) for (const { outerFold } of outcomes) outerFolds.add(outerFold);
  const random = new Random(seed, TIE_STREAM);
  const choices: number[] = [];
  const outcomesByFold: Outcome[][] = [];
  for (const fold of [...outerFolds].sort((a, b) => a - b)) {
    const accuracies = candidates.map(({ innerAccuracies }) => innerAccuracies[fold]);
    const maxAccuracy = accuracies.reduce((max, accuracy) => (accuracy > max ? accuracy : max), 0);
    const bestIndices = [...accuracies.keys()].filter((index) => accuracies[index] === maxAccuracy);
    if (bestIndices.length === 0) return null;
    const choice = bestIndices[random.nextInteger(bestIndices.length)];
    choices.push(choice);
    outcomesByFold.push(candidates[choice].outcomes.filter(({ outerFold }) => outerFold === fold));
  }
  const outcomes = outcomesByFold.flat();
  return outcomes.length > 0 ? { ...computeAccuracy(outcomes), choices } : null;
}
